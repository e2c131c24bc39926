import type { Page } from "@playwright/test";
import {
  buttonNamed,
  choose,
  clickPoints,
  downloaded,
  drawn,
  expect,
  PHONE,
  placeOf,
  startGame,
  test,
} from "./support";

const news = (page: Page) => page.locator(".news");
const stones = (page: Page) => page.locator(".play .stone");

test("the home game: an answer, undo, a hint and the help", async ({ page }) => {
  await page.goto("./?playouts=100");
  await expect(news(page)).toContainText("Count: W+6.5");
  await clickPoints(page, "E5");
  await expect(stones(page)).toHaveCount(2);
  await expect(page.locator(".ring.on-W")).toHaveCount(1);
  await clickPoints(page, "E5");
  await expect(news(page)).toContainText("E5 is occupied");
  await buttonNamed(page, "Undo").click();
  await buttonNamed(page, "Hint").click();
  await expect(news(page)).toContainText("Hint: try");
  await expect(page.locator(".board .suggestion")).toHaveCount(1);
  await expect(stones(page)).toHaveCount(0);
  await buttonNamed(page, "Help").click();
  await expect(page.getByRole("dialog")).toContainText("Never fill your own eyes");
});

test("friends capture, are told of a ko and a suicide, and can use the keys", async ({ page }) => {
  await page.goto("./");
  await buttonNamed(page, "Friend").click();
  await clickPoints(page, "A2 B2 B3 C3 B1 C1 J9 D2 C2");
  await expect(news(page)).toContainText("Black played C2 and captured 1 stone");
  await clickPoints(page, "B2");
  await expect(news(page)).toContainText("B2 retakes the ko");
  await clickPoints(page, "A1");
  await expect(news(page)).toContainText("A1 is suicide");
  for (const key of ["ArrowUp", "ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect(news(page)).toContainText("White played F6");
});

test("a game ends with dead stones that can be changed, and the count explained", async ({
  page,
}) => {
  await page.goto("./?playouts=50");
  await startGame(page, {
    Opponent: "friend",
    Board: "other",
    Width: "7",
    Height: "5",
    Rules: "japanese",
    Komi: "0.5",
  });
  await clickPoints(page, "D1 E1 D2 E2 D3 E3 D4 E4 D5 E5 B3 A1", 5);
  await buttonNamed(page, "Pass").click();
  await buttonNamed(page, "Pass").click();
  await expect(news(page)).toContainText("Black wins by 4.5 points");
  await expect(page.locator(".stone.dead")).toHaveCount(1);
  await expect(page.locator(".sums")).toHaveText(
    /Surrounded points1410Prisoners.*10Komi0.5Total1510.5/,
  );
  await clickPoints(page, "A1", 5);
  await expect(page.locator(".stone.dead")).toHaveCount(0);
  await expect(news(page)).toContainText("White wins");
  await page.reload();
  await expect(news(page)).toContainText("White wins");
  await buttonNamed(page, "Play on").click();
  await expect(news(page)).toContainText("Black to play");
});

test("a rank follows the results, and impossible terms change nothing", async ({ page }) => {
  await page.goto("./");
  await startGame(page, { Board: "other", Width: "5", Height: "5", Handicap: "4" });
  await expect(page.getByRole("alert")).toContainText("takes a handicap of at most 1");
  await page.keyboard.press("Escape");
  await expect(page.locator(".terms")).toContainText("9×9");
  await startGame(page, { Opponent: "auto" });
  await expect(page.locator(".players")).toContainText("18k");
  for (let moves = 2; moves <= 10; moves += 2) {
    const free = (await drawn(page, 81)).indexOf(".", 27);
    await clickPoints(page, `${"ABCDEFGHJ"[free % 9]}${9 - Math.floor(free / 9)}`);
    await expect(page.locator(".terms")).toContainText(`Move ${moves}.`);
  }
  await buttonNamed(page, "Resign").click();
  await buttonNamed(page.getByRole("dialog"), "Resign").click();
  await expect(news(page)).toContainText("Next game: down to 19k");
  await startGame(page, {});
  await expect(page.locator(".players")).toContainText("19k");
});

test("undo works while the engine thinks without end", async ({ page }) => {
  await page.goto("./?playouts=1000000000");
  await buttonNamed(page, "Hard").click();
  await clickPoints(page, "E5");
  await expect(news(page)).toContainText("Thinking");
  await buttonNamed(page, "Undo").click();
  await expect(news(page)).toContainText("Your turn");
  await expect.poll(() => page.workers().length).toBe(0);
});

test("the first move needs no network, and one that fails to come is asked for again", async ({
  page,
}) => {
  await page.route("**/*.net", (route) => route.abort());
  await page.goto("./");
  await clickPoints(page, "E5");
  await expect(stones(page)).toHaveCount(2);
  await startGame(page, { Opponent: "10k", Board: "13", Handicap: "2" });
  await expect(news(page)).toContainText("could not be downloaded");
  await page.unroute("**/*.net");
  await buttonNamed(page, "Try again").click();
  await expect(stones(page)).toHaveCount(3);
});

test("a game outlives its tab, is shared with a second, and is listed, exported and imported", async ({
  page,
  context,
}) => {
  await page.goto("./");
  await buttonNamed(page, "Friend").click();
  await clickPoints(page, "C3");
  const second = await context.newPage();
  await second.goto("./");
  await clickPoints(second, "D4");
  await expect(stones(page)).toHaveCount(2);
  await second.close();
  await clickPoints(page, "E5");
  await startGame(page, {});
  await page.getByRole("link", { name: "Games" }).click();
  await expect(page.locator(".games li")).toHaveText([/Unfinished, at move 3/]);
  const backup = await downloaded(page, "Export");

  await page.evaluate(() => localStorage.clear());
  const refused = {
    "is not valid JSON": "{",
    "is not a file that Export": "[]",
    "format is 2": backup.replace('"format":1', '"format":2'),
    "is illegal": backup.replace("W[df]", "W[cg]"),
  };
  for (const [cause, text] of Object.entries(refused)) {
    await choose(page, "Import", "games.json", text);
    await expect(page.getByRole("alert")).toContainText(cause);
    await page.keyboard.press("Escape");
    await expect(page.locator(".games li")).toHaveCount(0);
  }
  await choose(page, "Import", "games.json", backup);
  await expect(page.getByRole("alert")).toContainText("New games: 1");
  await page.keyboard.press("Escape");
  await buttonNamed(page, "Resume").click();
  await expect(stones(page)).toHaveCount(3);
});

test.describe("on a phone", () => {
  test.use({ ...PHONE, serviceWorkers: "allow" });

  test("a finger aims before it plays on 19×19, and the site works offline", async ({
    page,
    context,
  }) => {
    await page.goto("./");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await page.reload();
    await startGame(page, { Opponent: "10k", Board: "19" });
    await page.touchscreen.tap(...(await placeOf(page, "E4", 19)));
    await page.touchscreen.tap(...(await placeOf(page, "D4", 19)));
    await expect(buttonNamed(page, "Play D4")).toBeInViewport();
    await expect(stones(page)).toHaveCount(0);
    await page.touchscreen.tap(...(await placeOf(page, "D4", 19)));
    await expect(stones(page)).toHaveCount(2);
    expect((await drawn(page, 361)).indexOf("B")).toBe(15 * 19 + 3);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});
