// The page's handle on a worker.

import { Refusal } from "./core";
import { arrived, compileCore, fetchNetwork, fetchNetworks, type Purpose } from "./downloads";
import type { Calls, Flags, Job, Message, Progress } from "./protocol";

function flag(name: string): number | null {
  const text = new URLSearchParams(location.search).get(name) ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : null;
}

/** `?seed=1&playouts=400` in the address does what those flags do. */
export const FLAGS: Flags = { seed: flag("seed"), playouts: flag("playouts") };

export interface Errand<Reply> {
  attachment?: ArrayBuffer;
  onReply(reply: Reply): void;
  onFailure(why: string, isRefusal: boolean): void;
  onProgress?(progress: Progress): void;
  /** Says that it waits for a download, or no longer does. */
  onWaiting?(isWaiting: boolean): void;
}

interface Thread {
  worker: Worker;
  builtIn: Set<string>;
  opened?: ArrayBuffer;
}

export class Engine {
  private thread?: Thread;
  private errand?: object;

  /** `opened` gives the file of the user's network, if there is one. */
  constructor(
    private readonly purpose: Purpose,
    private readonly opened: () => Promise<ArrayBuffer | undefined>,
  ) {}

  /** It takes the place of any errand in progress. */
  send<Name extends keyof Calls>(
    name: Name,
    argument: Calls[Name][0],
    errand: Errand<Calls[Name][1]>,
  ): void {
    this.cancel();
    this.errand = errand;
    const settle = (tell: () => void) => {
      if (this.errand !== errand) return;
      this.errand = undefined;
      tell();
    };
    this.run({ name, argument, attachment: errand.attachment }, errand).then(
      (reply) => settle(() => errand.onReply(reply as Calls[Name][1])),
      (error: Error) => settle(() => errand.onFailure(error.message, error instanceof Refusal)),
    );
  }

  /** Without shared memory, a search can only be stopped with its thread. */
  cancel(): void {
    if (this.errand) this.end();
    this.errand = undefined;
  }

  /** Frees the worker's memory. The next errand starts another. */
  end(): void {
    this.thread?.worker.terminate();
    this.thread = undefined;
  }

  private async run(call: Omit<Job, "builtIn">, errand: Errand<never>): Promise<unknown> {
    // Starting again in mid-game would lose the tree, and so change a seed's moves.
    if (FLAGS.seed !== null) await fetchNetworks();
    const [module, opened] = await Promise.all([compileCore(this.purpose), this.opened()]);
    if (this.errand !== errand) return undefined;
    const message = await this.post(call, { module, opened }, errand);
    if ("reply" in message) return message.reply;
    if ("refusal" in message) throw new Refusal(message.refusal);
    this.end();
    if (!("missing" in message)) throw new Error("crash" in message ? message.crash : "it stopped");
    errand.onWaiting?.(true);
    await fetchNetwork(message.missing);
    if (this.errand === errand) errand.onWaiting?.(false);
    return this.run(call, errand);
  }

  private post(
    call: Omit<Job, "builtIn">,
    { module, opened }: Pick<Job, "module" | "opened">,
    errand: Errand<never>,
  ): Promise<Message> {
    if (this.thread?.opened !== opened) this.end();
    const first = this.thread ? {} : { module, opened };
    const thread = (this.thread ??= {
      worker: new Worker(WORKER_ADDRESS),
      builtIn: new Set(),
      opened,
    });
    const builtIn = [...arrived].filter(([name]) => !thread.builtIn.has(name));
    for (const [name] of builtIn) thread.builtIn.add(name);
    const done = new AbortController();
    return new Promise<Message>((resolve) => {
      const hear = ({ data }: MessageEvent<Message>) => {
        if (this.thread !== thread) return;
        if ("progress" in data) errand.onProgress?.(data.progress);
        else resolve(data);
      };
      thread.worker.addEventListener("message", hear, done);
      thread.worker.addEventListener(
        "error",
        () => resolve({ crash: "its thread could not start" }),
        done,
      );
      thread.worker.postMessage({ ...call, ...first, builtIn } satisfies Job, []);
    }).finally(() => done.abort());
  }
}
