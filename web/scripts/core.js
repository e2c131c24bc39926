// node scripts/core.js [standard|relaxed]: builds `wasm/` into `built/`.
//
// A browser without relaxed vector instructions refuses any module that holds one, so there are two
// kinds of core. Where one is named, it alone is built, with less optimisation, and stands in for
// both: that is for the tests.

import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { WEB } from "./bundle.js";

const FEATURES = { play: "", review: "review" };
const VECTORS = { standard: "+simd128", relaxed: "+simd128,+relaxed-simd" };
/** The linker otherwise pads every address to five bytes. */
const SHORT_NUMBERS = "-Clink-arg=--compress-relocations";
const TARGET = "wasm32-unknown-unknown";

const only = process.argv[2];
if (only && !(only in VECTORS)) throw new Error("The kinds are standard and relaxed.");
const folder = join(resolve(process.env.CARGO_TARGET_DIR ?? join(WEB, "../target")), "site");
mkdirSync(join(WEB, "built"), { recursive: true });
// The same versions as the program has.
copyFileSync(join(WEB, "../Cargo.lock"), join(WEB, "wasm/Cargo.lock"));

/** @type {(vectors: string, features: string) => string} */
const build = (vectors, features) => {
  const flags = ["--release", "--features", features, "--target", TARGET, "--target-dir", folder];
  if (only) flags.push("--config", "profile.release.package.kosumi.opt-level=1");
  const { status } = spawnSync("cargo", ["rustc", ...flags, "--", SHORT_NUMBERS], {
    cwd: join(WEB, "wasm"),
    env: { ...process.env, RUSTFLAGS: `--cfg supplied_networks -C target-feature=${vectors}` },
    stdio: "inherit",
  });
  if (status === 0) return join(folder, TARGET, "release/kosumi_wasm.wasm");
  console.error(`The core was not built. It needs Rust, and: rustup target add ${TARGET}`);
  process.exit(1);
};

for (const [kind, vectors] of Object.entries(VECTORS)) {
  if (only && only !== kind) continue;
  for (const [purpose, features] of Object.entries(FEATURES)) {
    const built = build(vectors, features);
    for (const copy of only ? Object.keys(VECTORS) : [kind])
      copyFileSync(built, join(WEB, `built/${purpose}-${copy}.wasm`));
  }
}
