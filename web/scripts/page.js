// node scripts/page.js [--check]: builds the script and the style that the one-file review holds.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle, WEB } from "./bundle.js";

const SOURCES = { "script.js": "src/review/page.ts", "style.css": "src/review/review.css" };
const BANNER = "/* Built from web/src by `npm run page`. Do not edit. */";

for (const [name, source] of Object.entries(SOURCES)) {
  const path = join(WEB, "../src/report/review/page", name);
  const text =
    bundle(source, { banner: { js: BANNER, css: BANNER }, lineLimit: 500 })[0]?.text ?? "";
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date. Run: npm --prefix web run page`);
    process.exitCode = 1;
  }
}
