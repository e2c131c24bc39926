import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WEB } from "../scripts/bundle.js";
import { buttonNamed, choose, clickPoints, downloaded, expect, RECORD, test } from "./support";

test("the game just played is reviewed in one tap, with its quiz, and saved", async ({ page }) => {
  await page.goto("./?playouts=60&seed=1");
  await buttonNamed(page, "Friend").click();
  await clickPoints(page, "A1 E5 J1 C3 A9 G7");
  await buttonNamed(page, "Review").click();
  await expect(buttonNamed(page, "Open another")).toBeVisible();
  await buttonNamed(page, "Next mistake").click();
  await expect(page.locator(".caption")).toContainText("Move 1: Black played A1, losing");
  await expect(page).toHaveURL(/move=1/);
  await page.reload();
  await expect(page.locator(".caption")).toContainText("Move 1: Black played A1, losing");
  await buttonNamed(page, "Quiz me").click();
  await clickPoints(page, "J9");
  await expect(page.locator(".caption")).toContainText(/J9 costs .*points. Try again/);
  expect(await downloaded(page, "Save SGF")).toMatch(/B\[ai\][^;]*C\[/);
});

test("a pasted record fills in and can be cancelled, and its text stays text", async ({ page }) => {
  await page.goto("./?playouts=5000");
  await expect(page.locator(".board")).toBeVisible();
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, RECORD);
  await expect(page.locator(".review h1").first()).toContainText("<img src=x onerror=f()>");
  await buttonNamed(page, "Cancel").click();
  await expect(page.getByText("Stopped early")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(page.locator(".review img, .review b")).toHaveCount(0);
});

test("a bad file gets a plain message, and a network from the disk is remembered", async ({
  page,
}) => {
  await page.goto("./?playouts=10#review");
  const refused = {
    "move 2 is illegal": "(;SZ[9];B[cc];W[cc])",
    "no moves": "(;SZ[9])",
    "cannot be reviewed": "\0\u00ff",
  };
  for (const [cause, text] of Object.entries(refused)) {
    await choose(page, "Open an SGF", "game.sgf", text);
    await expect(page.getByRole("alert")).toContainText(cause);
    await page.keyboard.press("Escape");
  }
  await choose(page, "Open a KataGo network", "cut.bin.gz", "b6c96\n8\n22\n");
  await expect(page.locator(".network")).toContainText("cut.bin.gz cannot be used");
  await choose(
    page,
    "Open a KataGo network",
    "own.net",
    readFileSync(join(WEB, "../src/network/tests/version-1.net")),
  );
  await expect(buttonNamed(page, "Forget it")).toBeVisible();
  const name = (await page.locator(".network p").innerText()).split(" ")[0];
  await page.reload();
  await expect(buttonNamed(page, "Forget it")).toBeVisible();
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.sgf"));
    return transfer;
  }, RECORD);
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.locator(".bar")).toContainText("dropped.sgf");
  await expect(page.locator(".review footer")).toContainText(`Judged by ${name}`);
});
