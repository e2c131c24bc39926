// The form for a new game.

import { html, type Child } from "../dom";
import { Refusal } from "./core";
import { sentence, showDialog } from "./dialog";
import type { Terms } from "./protocol";
import type { Table } from "./table";

type Options = (readonly [value: string, text: string])[];

const count = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index);

const SIZES: Options = [
  ["9", "9×9"],
  ["13", "13×13"],
  ["19", "19×19"],
  ["other", "Another size…"],
];
const OPPONENTS: Options = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["hard", "Hard"],
  ["max", "Max: three seconds a move"],
  ["friend", "A friend at this device"],
  ["auto", "A rank that follows my results"],
  ...count(1, 25)
    .toReversed()
    .map((kyu) => [`${kyu}k`, `${kyu} kyu`] as const),
  ...count(1, 3).map((dan) => [`${dan}d`, `${dan} dan`] as const),
];
const COLORS: Options = [
  ["black", "Black"],
  ["white", "White"],
];
const HANDICAPS: Options = [
  ["0", "None"],
  ["1", "No komi"],
  ...count(2, 9).map((it) => [`${it}`, `${it} stones`] as const),
];
const RULES: Options = [
  ["", "Usual for the size"],
  ["simple", "Simple"],
  ["chinese", "Chinese"],
  ["japanese", "Japanese"],
  ["aga", "AGA"],
  ["new-zealand", "New Zealand"],
  ["tromp-taylor", "Tromp-Taylor"],
];

/** What the last form of this visit asked for, beyond the size and the players. */
let last: Pick<Terms, "handicap" | "komi" | "rules"> = { handicap: 0, komi: null, rules: null };

function select(options: Options, chosen: string): HTMLSelectElement {
  return html(
    "select",
    {},
    ...options.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
  );
}

function field(label: string, control: Child, kind = ""): HTMLElement {
  return html("label", { class: kind }, html("span", { class: "quiet" }, label), control);
}

export function askForNewGame(table: Table): void {
  const [{ players }, { grid }] = [table.kept, table.view];
  const isUsual = grid.width === grid.height && SIZES.some(([side]) => side === `${grid.width}`);
  const size = select(SIZES, isUsual ? `${grid.width}` : "other");
  const sides: Options = count(2, 19).map((side) => [`${side}`, `${side}`]);
  const [width, height] = [select(sides, `${grid.width}`), select(sides, `${grid.height}`)];
  const opponent = select(OPPONENTS, players.followsResults ? "auto" : players.opponent);
  const [person, handicap] = [
    select(COLORS, players.person),
    select(HANDICAPS, `${last.handicap}`),
  ];
  const komi = html("input", {
    type: "number",
    step: "any",
    placeholder: "Usual",
    value: last.komi ?? undefined,
  });
  const rules = select(RULES, last.rules ?? "");
  const refusal = html("p", { class: "warning whole", role: "alert" });
  const sideFields = [field("Width", width), field("Height", height)];
  const form = html(
    "form",
    {},
    field("Opponent", opponent, "whole"),
    field("Board", size),
    field("Your stones", person),
    ...sideFields,
    field("Handicap", handicap),
    field("Komi", komi),
    field("Rules", rules, "whole"),
    html("p", { class: "quiet whole" }, "The game on the board stays under Games."),
    refusal,
    html("button", { class: "primary whole" }, "Start"),
  );
  const tidy = () => {
    for (const side of sideFields) side.hidden = size.value !== "other";
    person.disabled = opponent.value === "friend";
  };
  tidy();
  form.addEventListener("change", tidy);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const terms: Terms = {
      size: size.value === "other" ? `${width.value}x${height.value}` : size.value,
      handicap: Number(handicap.value),
      komi: komi.value === "" ? null : komi.valueAsNumber,
      rules: rules.value || null,
      players: {
        opponent: opponent.value,
        followsResults: opponent.value === "auto",
        person: person.value === "white" ? "white" : "black",
      },
    };
    try {
      table.start(terms);
      last = terms;
      dialog.close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal.textContent = sentence(error.message);
    }
  });
  const dialog = showDialog("New game", form);
}
