// The games and results in `localStorage`, which is written at once and shared between tabs.

import type { Kept } from "./protocol";

const FORMAT = 1;
const [GAME, CURRENT, RESULTS] = ["kosumi.game.", "kosumi.current", "kosumi.results"];

export interface Stored extends Kept {
  format: number;
  /** When it last changed, in milliseconds since 1970. */
  time: number;
}

export interface Backup {
  application: "kosumi";
  format: number;
  games: Stored[];
  results: string | null;
}

/** A browser may forbid storage altogether. Then nothing is there. */
function read(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function keys(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(GAME));
  } catch {
    return [];
  }
}

function parse(text: string | null): unknown {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

/** The core checks the rest. */
function isStored(value: unknown): value is Stored {
  const { format, id, time } = (value ?? {}) as Partial<Stored>;
  return format === FORMAT && Number.isSafeInteger(id) && typeof time === "number";
}

export function newId(): number {
  return Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
}

export function game(id: number | string | null): Stored | undefined {
  const stored = parse(read(`${GAME}${id}`));
  return isStored(stored) ? stored : undefined;
}

export function current(): Stored | undefined {
  return game(read(CURRENT));
}

/** The newest first. One that is damaged or of a later format is left alone, and is `undefined`. */
export function games(): (Stored | undefined)[] {
  return keys()
    .map((key) => game(key.slice(GAME.length)))
    .toSorted((a, b) => (b?.time ?? 0) - (a?.time ?? 0));
}

export function results(): string | null {
  return read(RESULTS);
}

/** Makes it the current game. It throws if the browser refuses. */
export function keep(kept: Kept, newResults: string | null): void {
  localStorage.setItem(
    GAME + kept.id,
    JSON.stringify({ format: FORMAT, time: Date.now(), ...kept }),
  );
  if (newResults !== null) localStorage.setItem(RESULTS, newResults);
  makeCurrent(kept.id);
}

export function makeCurrent(id: number): void {
  localStorage.setItem(CURRENT, `${id}`);
}

export function remove(id: number): void {
  if (game(id)) localStorage.removeItem(GAME + id);
}

export function backUp(isPlayed: (game: Stored) => boolean): Backup {
  return {
    application: "kosumi",
    format: FORMAT,
    games: games().filter(isStored).filter(isPlayed),
    results: results(),
  };
}

export function readBackup(text: string): Backup {
  const backup = parse(text) as Partial<Backup> | null | undefined;
  if (!backup) throw new Error("it is not valid JSON");
  if (backup.application !== "kosumi") throw new Error("it is not a file that Export wrote");
  if (backup.format !== FORMAT)
    throw new Error(
      `its format is ${JSON.stringify(backup.format)}, and this site reads ${FORMAT}`,
    );
  if (!Array.isArray(backup.games) || !backup.games.every(isStored))
    throw new Error("its list of games is damaged");
  return {
    application: "kosumi",
    format: FORMAT,
    games: backup.games,
    results: backup.results ?? null,
  };
}

/** Adds the games that are new or newer, and counts them. Results that are here already stay. */
export function restore(backup: Backup): number {
  const isNewer = ({ id, time }: Stored) =>
    read(GAME + id) === null || time > (game(id)?.time ?? Infinity);
  const added = backup.games.filter(isNewer);
  for (const stored of added) localStorage.setItem(GAME + stored.id, JSON.stringify(stored));
  if (backup.results !== null && results() === null) localStorage.setItem(RESULTS, backup.results);
  return added.length;
}
