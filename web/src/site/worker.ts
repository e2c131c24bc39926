// The engine's thread. It does one job at a time, and is stopped by being ended.

import { Core, Refusal } from "./core";
import type { Job, Message } from "./protocol";

class Missing extends Error {}

const builtIn = new Map<string, ArrayBuffer>();
let core: Core | undefined;

function send(message: Message): void {
  postMessage(message);
}

async function work(job: Job): Promise<unknown> {
  for (const [name, file] of job.builtIn) builtIn.set(name, file);
  if (job.module) {
    core = await Core.start(job.module, {
      builtIn(name) {
        const file = builtIn.get(name);
        if (!file) throw new Missing(name);
        return file;
      },
      onProgress: (progress) => send({ progress }),
    });
  }
  if (job.opened) core?.call("useNetwork", null, job.opened);
  return core?.call(job.name, job.argument, job.attachment);
}

addEventListener("message", ({ data }: MessageEvent<Job>) => {
  work(data).then(
    (reply) => send({ reply }),
    (error: Error) => {
      if (error instanceof Missing) send({ missing: error.message });
      else send(error instanceof Refusal ? { refusal: error.message } : { crash: error.message });
    },
  );
});
