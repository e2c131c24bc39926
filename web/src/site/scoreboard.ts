// The players with the live count, and the sums behind a result.

import { chip, colorName, COLORS, type Color } from "../board/picture";
import { html } from "../dom";
import type { View } from "./protocol";

function total({ sides, komi }: View, color: Color): string {
  return `${Number((sides[color].points + (color === "W" ? komi : 0)).toFixed(6))}`;
}

export function scoreboard(view: View): HTMLElement[] {
  const player = (color: Color) => {
    const { name, captures } = view.sides[color];
    const hasTurn = !view.isOver && view.toMove === color;
    return html(
      "div",
      { class: hasTurn ? "player card turn" : "player card", "data-color": color },
      chip(color),
      html("b", { class: "name" }, name),
      html("span", { class: "quiet" }, `${captures} captured`),
      html("b", { class: "points", title: `${colorName(color)}'s count` }, total(view, color)),
    );
  };
  return COLORS.map(player);
}

export function sums(view: View): HTMLElement {
  const row = (label: string, cell: (color: Color) => number | string) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      ...COLORS.map((color) => html("td", {}, `${cell(color)}`)),
    );
  const territory = (color: Color) => view.sides[color].territory.length;
  return html(
    "table",
    { class: "sums" },
    html(
      "tr",
      {},
      html("td"),
      ...COLORS.map((color) => html("th", { scope: "col" }, colorName(color))),
    ),
    row("Surrounded points", territory),
    row(
      view.countsArea ? "Stones" : "Prisoners, with dead stones",
      (it) => view.sides[it].points - territory(it),
    ),
    row("Komi", (color) => (color === "W" ? view.komi : "")),
    row("Total", (color) => total(view, color)),
  );
}
