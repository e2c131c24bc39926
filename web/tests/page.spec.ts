// The one-file page, as the native program writes it.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { WEB } from "../scripts/bundle.js";
import { KOSUMI } from "../scripts/native.js";
import { moveName } from "../src/board/picture";
import type { Review, Turn } from "../src/review/data";
import { buttonNamed, clickPoints, drawn, expect, PHONE, RECORD, test } from "./support";

const FOLDER = join(WEB, "test-results/page");
const DATA = /(?<=id="data">).*(?=<\/script>)/;
const address = (name: string) => pathToFileURL(join(FOLDER, name)).href;

let markup: string;
let review: Review;

function firstMistake() {
  const [mistake] = review.mistakes;
  if (!mistake) throw new Error("The review lists no mistake.");
  return mistake;
}

test.beforeAll(() => {
  const [record, written] = [join(FOLDER, "game.sgf"), join(FOLDER, "game.html")];
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(record, RECORD);
  execFileSync(KOSUMI, [
    "review",
    record,
    "--html",
    written,
    "--overwrite",
    "--playouts",
    "60",
    "--seed",
    "1",
  ]);
  markup = readFileSync(written, "utf8");
  review = JSON.parse(DATA.exec(markup)?.[0] ?? "") as Review;
});

test("the header, the caption, the marks and the place", async ({ page }) => {
  await page.goto(address("game.html"));
  await expect(page.locator("header")).toContainText(
    /<img src=x onerror=f\(\)>.*9k.*<\/script><b>W.*8k.*2024-05-01/,
  );
  await expect(page.locator("header")).toContainText("by resignation");
  await expect(page.locator("body img, body b")).toHaveCount(0);
  for (let move = 0; move < 8; move++) await page.keyboard.press("ArrowRight");
  await expect(page.locator(".caption")).toContainText(/Move 8: White played E4.*Black to play/);
  expect((await drawn(page, 49))[24]).toBe(".");
  await expect(page.locator(".ring.on-W")).toHaveCount(1);
  await expect(page.locator(".key")).toContainText("move played");
  await expect(page).toHaveURL(/#move=8/);
  await page.reload();
  await expect(page.locator(".caption")).toContainText("Move 8:");
  await page.keyboard.press("End");
  await buttonNamed(page, "Ownership").click();
  expect(await page.locator(".board .owner").count()).toBeGreaterThan(20);
  await page.locator(".mistake .heading").first().click();
  await expect(page.locator(".board .owner")).toHaveCount(0);
  await expect(page.locator(".caption")).toContainText(`Move ${firstMistake().place}:`);
  await expect(page.locator(".chart").first().locator(".dot")).toHaveCount(review.mistakes.length);
});

test("a line with a capture, a ko and a pass is played on a real board", async ({ page }) => {
  const ko = JSON.parse(readFileSync(join(WEB, "../src/review/page/ko_line.json"), "utf8")) as {
    stones: string;
    line: Turn[];
  };
  const withKo: Review = {
    ...review,
    grid: { width: 5, height: 5, stars: [] },
    places: review.places.slice(0, 2).map((place) => ({ ...place, stones: ko.stones })),
    mistakes: [{ ...firstMistake(), place: 1, stake: [], choices: [{ cost: 0, line: ko.line }] }],
  };
  writeFileSync(
    join(FOLDER, "ko.html"),
    markup.replace(DATA, JSON.stringify(withKo).replaceAll("<", "\\u003c")),
  );
  await page.goto(`${address("ko.html")}#move=1`);
  await buttonNamed(page, "A: C3").click();
  const steps = [
    ["Black plays C3 and captures 1 stone. White to play", "......BW..B.BW..BW.......", "1"],
    ["White plays E5", "....W.BW..B.BW..BW.......", "12"],
    ["Black passes", "....W.BW..B.BW..BW.......", "12"],
    ["White plays B3 and captures 1 stone. The line ends", "....W.BW..BW.W..BW.......", "24"],
  ] as const;
  for (const [caption, stones, numbers] of steps) {
    await expect(page.locator(".caption")).toContainText(caption);
    expect(await drawn(page, 25)).toBe(stones);
    await expect(page.locator(".board .number")).toHaveText([...numbers]);
    await page.keyboard.press("ArrowRight");
  }
  await buttonNamed(page, "Back to the game").click();
  expect(await drawn(page, 25)).toBe(ko.stones);
});

test("the quiz hides the answer, and prices each try", async ({ page }) => {
  const { point, choices, place } = firstMistake();
  const [played, better] = [
    moveName(review.grid, point),
    moveName(review.grid, choices[0]?.line[0]?.point ?? null),
  ];
  await page.goto(address("game.html"));
  await buttonNamed(page, "Quiz me").click();
  expect(await drawn(page, 49)).toBe(review.places[place - 1]?.stones);
  expect(await page.locator("body").innerText()).not.toContain(better);
  await clickPoints(page, played, 7);
  await expect(page.locator(".caption")).toContainText(
    `${played} was played in the game. It costs`,
  );
  await clickPoints(page, better, 7);
  await expect(page.locator(".caption")).toContainText(`Right! ${better} costs`);
  await buttonNamed(page, "Show answer").click();
  await buttonNamed(page, "What goes wrong").click();
  await expect(page.locator(".caption")).toContainText(
    new RegExp(`What goes wrong, 1 of .* plays ${played}`),
  );
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the board stays in view, and a finger drags along a chart", async ({ page, context }) => {
    await page.goto(address("game.html"));
    await expect(buttonNamed(page, "Next mistake")).toBeInViewport({ ratio: 1 });
    await page.locator(".mistake .heading").last().tap();
    await expect(page.locator(".board")).toBeInViewport({ ratio: 1 });
    const chart = page.locator(".chart svg").first();
    await chart.scrollIntoViewIfNeeded();
    const { x, y, width, height } = (await chart.boundingBox()) ?? {
      x: 0,
      y: 0,
      width: 0,
      height: 0,
    };
    const devtools = await context.newCDPSession(page);
    const touch = (type: "touchStart" | "touchMove", share: number) =>
      devtools.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: [{ x: x + share * width, y: y + height - 8 }],
      });
    await touch("touchStart", 0.15);
    for (const share of [0.3, 0.6, 0.97]) await touch("touchMove", share);
    await expect(page.locator(".caption")).toContainText("Move 10:");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
