// Chromium, and using the site in it, for the tests and the measurements.

/** @import { Locator, Page } from "@playwright/test" */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));

export const LAUNCH = {
  executablePath: process.env.CHROMIUM ?? onPath.find((path) => existsSync(path)),
  args: ["--disable-gpu", "--disable-quic"],
};

/** @type {(scope: Page | Locator, name: string) => Locator} */
export const buttonNamed = (scope, name) => scope.getByRole("button", { name, exact: true });

/**
 * Where a point such as `C3` is on the screen.
 * @type {(page: Page, name: string, height: number) => Promise<[number, number]>}
 */
export const placeOf = (page, name, height) =>
  page.locator("[tabindex].board > svg").evaluate(
    (/** @type {SVGSVGElement} */ drawing, [column = 0, row = 0]) => {
      const { x, y } = new DOMPoint(40 * column, 40 * row).matrixTransform(
        drawing.getScreenCTM() ?? undefined,
      );
      return /** @type {[number, number]} */ ([x, y]);
    },
    ["ABCDEFGHJKLMNOPQRST".indexOf(name.charAt(0)), height - Number(name.slice(1))],
  );

/** @type {(page: Page, names: string, height?: number) => Promise<void>} */
export const clickPoints = async (page, names, height = 9) => {
  for (const name of names.split(" "))
    await page.mouse.click(...(await placeOf(page, name, height)));
};

/** @type {(page: Page, fields: Record<string, string>) => Promise<void>} */
export const startGame = async (page, fields) => {
  await buttonNamed(page, "New game").click();
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) {
    const field = dialog
      .locator("label", { has: page.getByText(label, { exact: true }) })
      .locator("select, input");
    await (label === "Komi" ? field.fill(value) : field.selectOption(value));
  }
  await buttonNamed(dialog, "Start").click();
};
