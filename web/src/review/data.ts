// A review as `src/review/page.rs` writes it. Points are from Black's side unless they are a cost.

import type { Color, Grid } from "../board/picture";

/** A move and the stones that it takes off, so that the page needs no rules. */
export interface Turn {
  color: Color;
  /** None is a pass. */
  point: number | null;
  removed: number[];
}

export interface Place {
  stones: string;
  /** A digit for each point, from 0 for White's to 8 for Black's. It may be empty. */
  owners: string;
  winRate: number;
  lead: number;
  toMove: Color;
  /** The move that led here. */
  move: { color: Color; point: number | null; lost: number; best: Turn[] } | null;
}

export interface Price extends Turn {
  cost: number;
  isSearched: boolean;
  solves: boolean;
}

export interface Mistake {
  /** The place after its move. */
  place: number;
  color: Color;
  point: number | null;
  lost: number;
  explanation: string[];
  question: string;
  stake: number[];
  refutation: Turn[];
  choices: { cost: number; line: Turn[] }[];
  prices: Price[];
  /** Why each empty point without a price cannot be played. */
  refusals: Record<number, string>;
}

export interface Review {
  grid: Grid;
  title: string;
  terms: string;
  result: string | null;
  judgedBy: string;
  story: string[];
  players: Record<Color, { name: string; summary: string[] }>;
  /** The number of the move that led to the first place. */
  movesBefore: number;
  /** Of the whole game, of which a review in progress has fewer. */
  moves: number;
  places: Place[];
  /** The most instructive first. */
  mistakes: Mistake[];
}

export function placeAt({ places }: Review, place: number): Place {
  const found = places[Math.max(0, Math.min(place, places.length - 1))];
  if (!found) throw new Error("A review has at least its first position.");
  return found;
}

export function mistakeAt({ mistakes }: Review, place: number): Mistake | undefined {
  return mistakes.find((mistake) => mistake.place === place);
}

export function stonesAfter(stones: string, turns: Turn[]): string {
  const board = [...stones];
  for (const { color, point, removed } of turns) {
    if (point !== null) board[point] = color;
    for (const stone of removed) board[stone] = ".";
  }
  return board.join("");
}

export function points(count: number): string {
  return `${count.toFixed(1)} points`;
}
