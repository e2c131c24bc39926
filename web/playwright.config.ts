import { defineConfig } from "@playwright/test";
import { LAUNCH } from "./scripts/browser.js";

const PORT = 47_031;

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  // Only a hang is to reach these, however busy the machine is.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  use: {
    baseURL: `http://127.0.0.1:${PORT}/`,
    launchOptions: LAUNCH,
    serviceWorkers: "block",
    actionTimeout: 90_000,
  },
  webServer: { command: `node scripts/serve.js ${PORT}`, port: PORT, stderr: "ignore" },
});
