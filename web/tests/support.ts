import { test as base, expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { buttonNamed } from "../scripts/browser.js";

export { expect };
export { buttonNamed, clickPoints, placeOf, startGame } from "../scripts/browser.js";
export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

/** Black leaves a stone to be captured. The names and the comment try to be markup. */
export const RECORD =
  "(;GM[1]SZ[7]KM[6.5]RU[Chinese]PB[<img src=x onerror=f()>]BR[9k]PW[</script><b>W]WR[8k]DT[2024-05-01]RE[W+R]" +
  "C[<script>f()</script>];B[dd];W[de];B[aa];W[cd];B[ga];W[dc];B[ag];W[ed];B[gg];W[cc])";

/** Every test fails on an error in its page, or on a request to another place. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const isOwn = [`${baseURL}`, "file:", "data:", "blob:"].some((start) =>
        request.url().startsWith(start),
      );
      if (!isOwn || request.method() !== "GET") faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** The stones that are drawn, as `B`, `W` or `.` for each point. */
export function drawn(page: Page, area: number): Promise<string> {
  return page.locator("[tabindex].board .stone").evaluateAll((stones, length) => {
    const board = Array.from({ length }, () => ".");
    for (const stone of stones)
      board[Number(stone.getAttribute("data-point"))] = stone.classList[1] ?? "?";
    return board.join("");
  }, area);
}

export async function downloaded(page: Page, button: string): Promise<string> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    buttonNamed(page, button).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

export async function choose(
  page: Page,
  label: string,
  name: string,
  contents: string | Buffer,
): Promise<void> {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) };
  await page.locator(`input[aria-label="${label}"]`).setInputFiles(file);
}
