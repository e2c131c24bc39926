// The list of mistakes, of which the one on the board is open.

import { chip, colorName, moveName } from "../board/picture";
import { button, html } from "../dom";
import { points, type Mistake, type Review, type Turn } from "./data";
import { CHOICE_LETTERS, type Spot } from "./spot";

type GoTo = (spot: Spot) => void;

export function mistakeCard(review: Review, mistake: Mistake, spot: Spot, goTo: GoTo): HTMLElement {
  const { place, color, point, lost } = mistake;
  const isOpen = spot.place === place;
  const heading = button(
    { class: "heading", "aria-expanded": isOpen, "data-key": `mistake${place}` },
    () => goTo({ place, quiz: spot.quiz }),
    chip(color, `${review.mistakes.indexOf(mistake) + 1}`),
    html(
      "span",
      {},
      `Move ${review.movesBefore + place}, ${colorName(color)} ${moveName(review.grid, point)}`,
    ),
    html("span", { class: "loss" }, `−${points(lost)}`),
  );
  return html(
    "li",
    { class: isOpen ? "mistake open" : "mistake" },
    heading,
    isOpen && details(review, mistake, spot, goTo),
  );
}

function details(review: Review, mistake: Mistake, spot: Spot, goTo: GoTo): HTMLElement {
  const line = (name: string, title: string, turns: Turn[]) => {
    const isShown = spot.line === name;
    const show = (step: number) =>
      goTo({ place: mistake.place, quiz: spot.quiz, line: name, step });
    const steps = turns.map(({ color, point }, index) =>
      button(
        { "aria-pressed": spot.step === index + 1, "data-key": `step${index}` },
        () => show(index + 1),
        chip(color, `${index + 1}`),
        moveName(review.grid, point),
      ),
    );
    const toggle = () => (isShown ? goTo({ place: mistake.place, quiz: spot.quiz }) : show(1));
    return [
      button({ "aria-pressed": isShown, "data-key": `line${name}` }, toggle, title),
      isShown && html("div", { class: "steps row" }, ...steps),
    ] as const;
  };
  const lines = [
    line("played", "What goes wrong", mistake.refutation),
    ...mistake.choices.map(({ cost, line: turns }, index) => {
      const [letter = "", name] = [
        CHOICE_LETTERS[index],
        moveName(review.grid, turns[0]?.point ?? null),
      ];
      return line(
        letter,
        `${letter}: ${name}${cost < 0.05 ? "" : ` (−${cost.toFixed(1)})`}`,
        turns,
      );
    }),
  ];
  return html(
    "div",
    { class: "details stack" },
    html("div", { class: "lines row" }, ...lines.map(([toggle]) => toggle)),
    ...lines.map(([, steps]) => steps),
    ...mistake.explanation.map((sentence) => html("p", {}, sentence)),
  );
}
