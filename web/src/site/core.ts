// One instance of the WebAssembly core.

import type { Calls, Message, Progress } from "./protocol";

/** The core has said no, in a sentence for the user, and can go on. */
export class Refusal extends Error {}

interface Exports {
  memory: WebAssembly.Memory;
  begin(): void;
  inbox(length: number): number;
  call(length: number): void;
}

export interface Surroundings {
  builtIn(name: string): ArrayBuffer;
  onProgress(progress: Progress): void;
}

export class Core {
  private exports!: Exports;
  private last?: Message;

  static async start(module: WebAssembly.Module, surroundings?: Surroundings): Promise<Core> {
    const core = new Core();
    const page = {
      milliseconds: () => performance.now(),
      random_word: () => crypto.getRandomValues(new Uint32Array(1))[0],
      emit: (address: number, length: number) => {
        const message = JSON.parse(core.read(address, length)) as Message;
        if ("progress" in message) surroundings?.onProgress(message.progress);
        else if ("crash" in message) throw new Error(message.crash);
        else core.last = message;
      },
      supply: (address: number, length: number) =>
        core.write(surroundings?.builtIn(core.read(address, length))),
    };
    const instance = await WebAssembly.instantiate(module, { page });
    core.exports = instance.exports as unknown as Exports;
    core.exports.begin();
    return core;
  }

  call<Name extends keyof Calls>(
    name: Name,
    argument: Calls[Name][0],
    attachment?: ArrayBuffer,
  ): Calls[Name][1] {
    const call = new TextEncoder().encode(JSON.stringify({ [name]: argument }));
    this.write(call.buffer, attachment);
    this.exports.call(call.length);
    const message = this.last;
    if (message && "reply" in message) return message.reply as Calls[Name][1];
    throw new Refusal(message && "refusal" in message ? message.refusal : "there is no reply");
  }

  private read(address: number, length: number): string {
    return new TextDecoder().decode(
      new Uint8Array(this.exports.memory.buffer, address >>> 0, length),
    );
  }

  private write(first = new ArrayBuffer(0), second = new ArrayBuffer(0)): void {
    const address = this.exports.inbox(first.byteLength + second.byteLength) >>> 0;
    const memory = new Uint8Array(this.exports.memory.buffer);
    memory.set(new Uint8Array(first), address);
    memory.set(new Uint8Array(second), address + first.byteLength);
  }
}
