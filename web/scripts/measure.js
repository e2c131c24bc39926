// node scripts/measure.js ADDRESS [NETWORK]: the processor time of a move on the site that is served
// there, and in the native program. For Linux.

import { chromium } from "@playwright/test";
import { readFileSync } from "node:fs";
import { buttonNamed, clickPoints, LAUNCH, startGame } from "./browser.js";
import { startEngine } from "./native.js";

const [address, network] = process.argv.slice(2);
/** The person's moves. The answer to the first is not timed, since it compiles and unpacks. */
const MOVES = { 9: ["E5", "B1", "H9", "A8", "J2"], 19: ["Q16", "B1", "S19", "A18", "T2"] };
const TICKS_A_SECOND = 100;

/** @type {{ name: string, side: 9 | 19, opponent: string, visits?: number, file?: string }[]} */
const CASES = [
  { name: "small network, 9×9", side: 9, opponent: "max", visits: 3000 },
  { name: "large network, 19×19", side: 19, opponent: "max", visits: 200 },
  { name: "playouts, 9×9", side: 9, opponent: "hard", visits: 15_000 },
  { name: "10k, 19×19", side: 19, opponent: "10k" },
  { name: "3d, 19×19", side: 19, opponent: "3d" },
  ...(network
    ? [{ name: network, side: /** @type {19} */ (19), opponent: "max", visits: 80, file: network }]
    : []),
];

/**
 * @param {string[]} moves
 * @param {(move: string, answered: number) => Promise<unknown>} play
 * @param {() => Promise<number>} clock
 */
async function secondsAMove([first = "", ...timed], play, clock) {
  await play(first, 2);
  const began = await clock();
  for (const [index, move] of timed.entries()) await play(move, 2 * index + 4);
  return ((await clock()) - began) / timed.length;
}

const browser = await chromium.launch(LAUNCH);
const devtools = await browser.newBrowserCDPSession();

/** The page's own thread is counted too. */
async function siteClock() {
  const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, it) => sum + (it.type === "renderer" ? it.cpuTime : 0), 0);
}

for (const { name, side, opponent, visits, file } of CASES) {
  const page = await browser.newPage({ reducedMotion: "reduce", serviceWorkers: "block" });
  page.setDefaultTimeout(300_000);
  // A seed would leave the opened network unused.
  await page.goto(`${address}?playouts=${visits}&seed=${file ? "" : 1}#review`);
  if (file) {
    await page.locator('input[aria-label="Open a KataGo network"]').setInputFiles(file);
    await buttonNamed(page, "Forget it").waitFor();
  }
  await page.getByRole("link", { name: "Play" }).click();
  await startGame(page, { Opponent: opponent, Board: `${side}` });
  const onSite = async (/** @type {string} */ move, /** @type {number} */ answered) => {
    await clickPoints(page, move, side);
    const isAnswered = (/** @type {string} */ words) =>
      document.querySelector(".terms")?.textContent?.endsWith(words);
    await page.waitForFunction(isAnswered, `Move ${answered}.`, { polling: 500 });
  };
  const site = await secondsAMove(MOVES[side], onSite, siteClock);
  await page.close();

  const strength = visits ? ["--level", opponent, "--playouts", `${visits}`] : ["--rank", opponent];
  const engine = startEngine([
    ...strength,
    "--threads",
    "1",
    "--seed",
    "1",
    ...(file ? ["--network", file] : []),
  ]);
  await engine.ask(`boardsize ${side}`);
  const natively = (/** @type {string} */ move) =>
    engine.ask(`play b ${move}`).then(() => engine.ask("genmove w"));
  const nativeClock = async () => {
    const fields = readFileSync(`/proc/${engine.pid}/stat`, "utf8").split(" ");
    return (Number(fields[13]) + Number(fields[14])) / TICKS_A_SECOND;
  };
  const native = await secondsAMove(MOVES[side], natively, nativeClock);
  engine.quit();

  const speed = (/** @type {number} */ seconds) =>
    visits ? `${Math.round(visits / seconds)} visits a second` : `${seconds.toFixed(3)} s`;
  console.log(
    `${name}: site ${speed(site)}, native ${speed(native)}, ratio ${(native / site).toFixed(2)}`,
  );
}
await browser.close();
