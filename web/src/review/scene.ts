// What the board shows at a spot, with the caption and the key to its marks.

import { colorName, moveName, type Label, type Picture } from "../board/picture";
import {
  mistakeAt,
  placeAt,
  points,
  stonesAfter,
  type Mistake,
  type Place,
  type Review,
  type Turn,
} from "./data";
import { CHOICE_LETTERS, lineAt, type Spot } from "./spot";

/** A smaller loss is within the noise of a search. */
const LEAST_LOSS = 0.5;

export interface Scene {
  picture: Picture;
  caption: string;
  /** Each mark's style and meaning. */
  key: [mark: "ring" | "suggestion" | "triangle" | "number" | "owner", meaning: string][];
}

export function sceneAt(review: Review, spot: Spot): Scene {
  const [line, mistake] = [lineAt(review, spot), mistakeAt(review, spot.place)];
  if (line) return lineScene(review, spot, line);
  if (mistake && spot.quiz === "asked") return quizScene(review, spot, mistake);
  return gameScene(review, spot, mistake);
}

export function standing({ lead, winRate }: Place): string {
  const [ahead, percent] = [colorName(lead < 0 ? "W" : "B"), Math.round(100 * winRate)];
  const margin =
    Math.abs(lead) < LEAST_LOSS
      ? "The game is even"
      : `${ahead} leads by ${points(Math.abs(lead))}`;
  return `${margin}; Black's chance to win is ${percent}%.`;
}

function gameScene(review: Review, spot: Spot, mistake?: Mistake): Scene {
  const { grid } = review;
  const { stones, move, owners, toMove } = placeAt(review, spot.place);
  const picture: Picture = { grid, stones, ringed: move?.point };
  const key: Scene["key"] = typeof move?.point === "number" ? [["ring", "move played"]] : [];
  let caption = "The start.";
  if (move) {
    const did = move.point === null ? "passed" : `played ${moveName(grid, move.point)}`;
    const loss = move.lost >= LEAST_LOSS ? `, losing ${points(move.lost)}` : "";
    caption = `Move ${review.movesBefore + spot.place}: ${colorName(move.color)} ${did}${loss}.`;
  }
  caption +=
    spot.place < review.moves ? ` ${colorName(toMove)} to play.` : " The record ends here.";
  if (spot.showsOwners) {
    picture.owners = [...owners].map((digit) => (Number(digit) - 4) / 4);
    key.push(["owner", "likely owner; larger is surer"]);
  } else if (mistake) {
    picture.labels = mistake.choices.flatMap(({ line: [first] }, index): Label[] =>
      typeof first?.point === "number"
        ? [{ point: first.point, text: CHOICE_LETTERS[index] ?? "", kind: "suggestion" }]
        : [],
    );
    picture.triangles = mistake.stake.filter((point) => stones[point] !== ".");
    if (picture.labels.length > 0) key.push(["suggestion", "better move"]);
    if (picture.triangles.length > 0) key.push(["triangle", "stones at stake"]);
  }
  return { picture, caption, key };
}

function lineScene(review: Review, { place, line, step = 0 }: Spot, turns: Turn[]): Scene {
  const { grid } = review;
  const shown = turns.slice(0, step);
  const stones = stonesAfter(placeAt(review, place - 1).stones, shown);
  // Of two moves at one point, as in a ko, the later is the stone that stands there.
  const numbers = new Map(shown.map(({ point }, index) => [point, index + 1]));
  const labels = [...numbers].flatMap(([point, number]): Label[] =>
    point === null || stones[point] === "." ? [] : [{ point, text: `${number}`, kind: "number" }],
  );
  const [last, next] = [shown.at(-1), turns[step]];
  const name =
    line === "played" ? "What goes wrong" : line === "best" ? "Best line" : `Better line ${line}`;
  const sentences = [
    last
      ? `${name}, ${step} of ${turns.length}: ${describe(review, last)}.`
      : `${name}: before move ${review.movesBefore + place}.`,
    next ? `${colorName(next.color)} to play.` : "The line ends here.",
  ];
  return {
    picture: { grid, stones, labels, ringed: last?.point },
    caption: sentences.join(" "),
    key: [
      ["number", "the line's moves"],
      ["ring", "its latest"],
    ],
  };
}

function describe({ grid }: Review, { color, point, removed }: Turn): string {
  if (point === null) return `${colorName(color)} passes`;
  const verb = removed.includes(point) ? "loses" : "captures";
  const stones = `${removed.length} ${removed.length === 1 ? "stone" : "stones"}`;
  return `${colorName(color)} plays ${moveName(grid, point)}${removed.length > 0 ? ` and ${verb} ${stones}` : ""}`;
}

function quizScene(review: Review, { place, tried }: Spot, mistake: Mistake): Scene {
  const before = placeAt(review, place - 1);
  const price = mistake.prices.find(({ point }) => point === tried);
  const stones = stonesAfter(before.stones, price ? [price] : []);
  const ringed = price ? price.point : before.move?.point;
  return {
    picture: { grid: review.grid, stones, ringed, picks: mistake.color },
    caption: tried === undefined ? mistake.question : verdict(review, mistake, tried),
    key: typeof ringed === "number" ? [["ring", price ? "your move" : "last move"]] : [],
  };
}

function verdict({ grid }: Review, mistake: Mistake, tried: number | null): string {
  const price = mistake.prices.find(({ point }) => point === tried);
  const name = tried === null ? "A pass" : moveName(grid, tried);
  if (!price)
    return `Illegal move: ${mistake.refusals[tried ?? -1] ?? `${name} already has a stone`}.`;
  const cost =
    price.cost < 0.05 ? "nothing" : `${price.isSearched ? "" : "about "}${points(price.cost)}`;
  if (tried === mistake.point)
    return `${name} was played in the game. It costs ${cost}. Try again.`;
  return price.solves ? `Right! ${name} costs ${cost}.` : `${name} costs ${cost}. Try again.`;
}
