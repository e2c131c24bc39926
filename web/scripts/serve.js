// node scripts/serve.js [PORT]: serves `dist/` to this machine, as any static host would.

import { context } from "esbuild";
import { join } from "node:path";
import { WEB } from "./bundle.js";

const server = await context({});
const wanted = process.argv[2] ? { port: Number(process.argv[2]) } : {};
const { port } = await server.serve({ servedir: join(WEB, "dist"), host: "127.0.0.1", ...wanted });
console.log(`Open http://localhost:${port}/`);
