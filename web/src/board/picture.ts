// What a board shows. A point is its place in reading order, from the top left.

import { html } from "../dom";

export type Color = "B" | "W";

export interface Grid {
  width: number;
  height: number;
  stars: number[];
}

export interface Label {
  point: number;
  text: string;
  /** A suggestion stands out on an empty point; a number is written on a stone. */
  kind: "suggestion" | "number";
}

export interface Picture {
  grid: Grid;
  /** `B`, `W` or `.` for each point. */
  stones: string;
  ringed?: number | null;
  labels?: Label[];
  dead?: number[];
  triangles?: number[];
  /** For each point, from -1 for surely White's to 1 for surely Black's. */
  owners?: number[];
  /** The stone that a pick would place, or `any` where stones are picked. Without it, nothing is. */
  picks?: Color | "any";
}

const COLUMNS = "ABCDEFGHJKLMNOPQRST";

export const COLORS: readonly Color[] = ["B", "W"];

export function colorName(color: Color): string {
  return color === "B" ? "Black" : "White";
}

export function columnLetter(column: number): string {
  return COLUMNS.charAt(column);
}

/** Such as `C3`. No point is a pass. */
export function moveName({ width, height }: Grid, point: number | null): string {
  if (point === null) return "pass";
  return `${columnLetter(point % width)}${height - Math.floor(point / width)}`;
}

/** A small stone to stand in text. */
export function chip(color: Color, text = ""): HTMLElement {
  return html("span", { class: `chip ${color}`, title: colorName(color) }, text);
}
