// Where the reader is in a review. It is kept in the address, so that a reload finds it again.

import { mistakeAt, placeAt, type Review, type Turn } from "./data";

export const CHOICE_LETTERS = ["A", "B", "C"];

export interface Spot {
  place: number;
  /** A line in place of the move that led there: `played`, `best`, or a choice's letter. */
  line?: string;
  /** How many of the line's moves are on the board. */
  step?: number;
  quiz?: "asked" | "answered";
  /** The move that was tried in a quiz. None is a pass. */
  tried?: number | null;
  showsOwners?: boolean;
}

export function lineAt(review: Review, { place, line }: Spot): Turn[] | undefined {
  const mistake = mistakeAt(review, place);
  if (line === "played") return mistake?.refutation;
  if (line === "best") return placeAt(review, place).move?.best;
  return mistake?.choices[CHOICE_LETTERS.indexOf(line ?? "")]?.line;
}

/** The nearest spot that the review has. */
export function within(review: Review, spot: Spot): Spot {
  const place = Math.max(0, Math.min(spot.place, review.places.length - 1));
  const length = lineAt(review, { ...spot, place })?.length ?? 0;
  return {
    ...spot,
    place,
    line: length > 0 ? spot.line : undefined,
    step: length > 0 ? Math.max(0, Math.min(spot.step ?? 1, length)) : undefined,
    quiz: mistakeAt(review, place) && spot.quiz,
  };
}

export function toAddress(review: Review, { place, line, step, quiz }: Spot): string {
  const fields = Object.entries({ move: review.movesBefore + place, line, step, quiz });
  return fields
    .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`))
    .join("&");
}

export function fromAddress(review: Review, address: string): Spot {
  const fields = new URLSearchParams(address);
  const number = (name: string) => Number.parseInt(fields.get(name) ?? "", 10) || 0;
  const quiz = fields.get("quiz");
  return within(review, {
    place: number("move") - review.movesBefore,
    line: fields.get("line") ?? undefined,
    step: number("step"),
    quiz: quiz === "asked" || quiz === "answered" ? quiz : undefined,
  });
}
