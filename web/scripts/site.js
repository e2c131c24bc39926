// Builds the site into `dist/`, around the cores in `built/`.
//
// Every file but the page and the service worker is named by its contents, so no cache can serve
// parts of two releases.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, parse } from "node:path";
import { bundle, WEB } from "./bundle.js";

/** @type {Map<string, string | Uint8Array>} */
const files = new Map();
/** @type {Map<string, string>} */
const renamed = new Map();

/** @param {string | Uint8Array} contents */
const digest = (contents) => createHash("sha256").update(contents).digest("hex").slice(0, 10);
/** @param {string} name */
const source = (name) => readFileSync(join(WEB, "src/site", name));
/** @param {string} name */
const linked = (name) =>
  source(name)
    .toString()
    .replaceAll(/(?<=")[\w.]+(?=")/g, (it) => renamed.get(it) ?? it);

/**
 * @param {string} plainName
 * @param {string | Uint8Array} contents
 */
function add(plainName, contents) {
  const { name, ext } = parse(plainName);
  renamed.set(plainName, `${name}-${digest(contents)}${ext}`);
  files.set(`${name}-${digest(contents)}${ext}`, contents);
}

/**
 * @param {string} entry
 * @param {Record<string, unknown>} constants
 */
function compile(entry, constants = {}) {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, it]) => [name, JSON.stringify(it)]),
  );
  const outputs = bundle(`src/site/${entry}`, { define });
  const own = outputs.pop();
  for (const asset of outputs) files.set(basename(asset.path), asset.contents);
  return own?.text ?? "";
}

add("worker.js", compile("worker.ts"));
const WORKER_ADDRESS = renamed.get("worker.js");
const SITE_VERSION = digest(compile("main.ts", { WORKER_ADDRESS }));
add("main.js", compile("main.ts", { WORKER_ADDRESS, SITE_VERSION }));
add("site.css", compile("site.css"));
for (const icon of ["icon.svg", "icon.png"]) add(icon, source(icon));
add("manifest.webmanifest", linked("manifest.webmanifest"));
const page = linked("index.html");
files.set(
  "service-worker.js",
  compile("offline/service-worker.ts", {
    SITE_FILES: [...files.keys()],
    SITE_VERSION: digest(page),
  }),
);
files.set("index.html", page);

rmSync(join(WEB, "dist"), { recursive: true, force: true });
mkdirSync(join(WEB, "dist"));
for (const [name, contents] of files) writeFileSync(join(WEB, "dist", name), contents);
console.log(`The site is in ${join(WEB, "dist")}`);
