// The parts of a review that stay the same wherever the reader is.

import { chip, COLORS } from "../board/picture";
import { html, type Child } from "../dom";
import type { Review } from "./data";

const KEYS =
  "Keys: ← → a move, ↑ ↓ ten, Home, End, N and P the next and previous mistake, B the better line, W what goes wrong, O ownership, Q the quiz, Esc back.";

/** The story of a part of the game would mislead. */
export function heading({ title, terms, result, story }: Review, isPartial: boolean): Child[] {
  const facts = html("p", { class: "quiet" }, `${terms}.${result ? ` ${result}.` : ""}`);
  return [
    html("div", {}, html("h1", {}, title), !isPartial && facts),
    !isPartial && html("p", {}, story.join(" ")),
  ];
}

export function closing({ players, judgedBy }: Review, isPartial: boolean): Child[] {
  const summaries = COLORS.map((color) => {
    const { name, summary } = players[color];
    const lines = summary.map((line) => html("p", {}, line));
    return html("section", { class: "card" }, html("h2", {}, chip(color), ` ${name}`), ...lines);
  });
  return [
    ...(isPartial ? [] : summaries),
    html("p", { class: "quiet" }, `${judgedBy}.`),
    html("p", { class: "quiet keys" }, KEYS),
  ];
}

export function legend(): HTMLElement {
  return html(
    "p",
    { class: "legend quiet" },
    html("span", {}, html("i", { class: "B" }), "Black ahead"),
    html("span", {}, html("i", { class: "W" }), "White ahead"),
    html("span", {}, chip("B", "1"), "a listed mistake"),
  );
}
