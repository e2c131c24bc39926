// The native program, which the tests and the measurements compare the site with.

import { spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { WEB } from "./bundle.js";

export const KOSUMI = resolve(process.env.KOSUMI ?? join(WEB, "../target/debug/kosumi"));

/** @param {string[]} flags */
export function startEngine(flags) {
  const child = spawn(KOSUMI, flags, { stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    pid: child.pid,
    /** @param {string} command */
    async ask(command) {
      child.stdin.write(`${command}\n`);
      const reply = String((await lines.next()).value);
      await lines.next();
      if (!reply.startsWith("=")) throw new Error(`${command}: ${reply}`);
      return reply.slice(2);
    },
    quit: () => child.stdin.end(),
  };
}
