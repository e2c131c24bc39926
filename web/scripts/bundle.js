import { buildSync } from "esbuild";
import { resolve } from "node:path";

export const WEB = resolve(import.meta.dirname, "..");

/**
 * The files that a script or a style sheet comes to. The last is its own.
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
export function bundle(entry, options = {}) {
  const { outputFiles = [] } = buildSync({
    absWorkingDir: WEB,
    entryPoints: [entry],
    outdir: "dist",
    bundle: true,
    minify: true,
    target: ["chrome111", "firefox115", "safari16.4"],
    loader: { ".jpg": "dataurl", ".net": "file", ".wasm": "file" },
    write: false,
    ...options,
  });
  return outputFiles;
}
