// The site's large files: the core that plays, and the networks and the reviewing core that follow it.

import large from "../../../src/network/built_in/large.net";
import small from "../../../src/network/built_in/small.net";
import playRelaxed from "../../built/play-relaxed.wasm";
import playStandard from "../../built/play-standard.wasm";
import reviewRelaxed from "../../built/review-relaxed.wasm";
import reviewStandard from "../../built/review-standard.wasm";

const NETWORKS: Record<string, string> = { "large.net": large, "small.net": small };
/** A module whose one function is a relaxed dot product of three vectors. */
const RELAXED_PROBE = [
  [0, 97, 115, 109, 1, 0, 0, 0],
  [1, 8, 1, 96, 3, 123, 123, 123, 1, 123],
  [3, 2, 1, 0],
  [10, 13, 1, 11, 0, 32, 0, 32, 1, 32, 2, 253, 147, 2, 11],
].flat();

const CORES = WebAssembly.validate(new Uint8Array(RELAXED_PROBE))
  ? { play: playRelaxed, review: reviewRelaxed }
  : { play: playStandard, review: reviewStandard };

export type Purpose = keyof typeof CORES;

const files = new Map<string, Promise<ArrayBuffer>>();
const modules = new Map<Purpose, WebAssembly.Module>();
/** The built-in networks that have come. */
export const arrived = new Map<string, ArrayBuffer>();

/** One that failed is tried again by the next call. */
function download(address: string, what: string): Promise<ArrayBuffer> {
  const begun =
    files.get(address) ??
    fetch(address)
      .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(response)))
      .catch(() => {
        files.delete(address);
        throw new Error(`${what} could not be downloaded. Check the connection`);
      });
  files.set(address, begun);
  return begun;
}

export async function compileCore(purpose: Purpose): Promise<WebAssembly.Module> {
  const module =
    modules.get(purpose) ??
    (await WebAssembly.compile(await download(CORES[purpose], "the program")));
  modules.set(purpose, module);
  return module;
}

export async function fetchNetwork(name: string): Promise<void> {
  arrived.set(name, await download(NETWORKS[name] ?? name, "its network"));
}

export async function fetchNetworks(): Promise<void> {
  await Promise.all(Object.keys(NETWORKS).map(fetchNetwork));
}
