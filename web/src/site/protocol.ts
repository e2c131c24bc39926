// The calls that `web/wasm` answers.

import type { Color, Grid } from "../board/picture";
import type { Review } from "../review/data";

export type Question = "turn" | "hint" | "beforePass" | "count";
/** The page only carries it from the worker to the table. */
export type Answer = Record<string, unknown>;

export interface Players {
  /** `friend`, a level or a rank. */
  opponent: string;
  followsResults: boolean;
  person: "black" | "white";
}

export interface Terms {
  size: string;
  handicap: number;
  /** None is the usual one, as for the rules. */
  komi: number | null;
  rules: string | null;
  players: Players;
}

export interface Kept {
  id: number;
  sgf: string;
  players: Players;
  end: unknown;
}

export type Action =
  "hint" | "undo" | "resign" | "playOn" | { play: string } | { reseat: Players } | { hear: Answer };

export interface View {
  grid: Grid;
  stones: string;
  moves: number;
  last: number | null;
  toMove: Color;
  hint: number | null;
  dead: number[];
  sides: Record<Color, { name: string; captures: number; points: number; territory: number[] }>;
  komi: number;
  /** Such as `W+6.5`. None is even. */
  lead: string | null;
  countsArea: boolean;
  removesDead: boolean;
  terms: string;
  turn: string;
  notices: { text: string; isWarning: boolean }[];
  pending: Question | null;
  awaitsPerson: boolean;
  isOver: boolean;
  isCounted: boolean;
  result: { headline: string; remarks: string[] } | null;
  help: { title: string; entries: [term: string, text: string][] }[];
}

export interface TableReply {
  upshot: "told" | "asked" | "changed";
  view: View;
  kept: Kept;
  /** The person's results, if this has changed them. */
  results: string | null;
}

export interface Flags {
  seed: number | null;
  playouts: number | null;
}

export interface Reviewed {
  review: Review;
  /** The record with the review written into it. */
  sgf: string;
}

export interface Progress {
  share: number;
  reviewed: Reviewed | null;
}

/** Each call's argument and reply. */
export interface Calls {
  start: [Terms & { id: number; results: string | null }, TableReply];
  resume: [Kept, TableReply];
  act: [{ action: Action; results: string | null }, TableReply];
  describe: [Kept, View];
  checkResults: [string, string];
  think: [Omit<Kept, "end"> & { question: Question; flags: Flags }, Answer];
  review: [Flags, Reviewed];
  useNetwork: [null, string];
}

/** What the page sends a worker. The module and the networks come once. */
export interface Job {
  module?: WebAssembly.Module;
  builtIn: [name: string, file: ArrayBuffer][];
  opened?: ArrayBuffer;
  name: keyof Calls;
  argument: Calls[keyof Calls][0];
  attachment?: ArrayBuffer;
}

export type Message =
  | { reply: unknown }
  | { progress: Progress }
  | { refusal: string }
  | { crash: string }
  | { missing: string };
