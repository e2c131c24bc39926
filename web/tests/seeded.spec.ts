// Games on the site against the native program's.

import { startEngine } from "../scripts/native.js";
import { buttonNamed, clickPoints, downloaded, expect, startGame, test } from "./support";

const GAMES = [
  { opponent: "medium", flag: "--level", side: 9, isWhole: true },
  { opponent: "8k", flag: "--rank", side: 9, isWhole: true },
  { opponent: "12k", flag: "--rank", side: 19, isWhole: false },
];

/** Another engine has the person's side, so that the game is a real one. */
async function nativeGame(flags: string[], side: number, mostMoves: number) {
  const black = startEngine(["--rank", "8k", "--seed", "1", "--resign", "0", "--rules", "chinese"]);
  const white = startEngine([...flags, "--seed", "7", "--rules", "chinese"]);
  const moves: string[] = [];
  try {
    for (const player of [black, white]) await player.ask(`boardsize ${side}`);
    while (moves.length < mostMoves && moves.slice(-2).join() !== "pass,pass") {
      const [mover, other, color] =
        moves.length % 2 === 0 ? [black, white, "b"] : [white, black, "w"];
      const move = await mover.ask(`genmove ${color}`);
      if (move === "resign") return { moves, result: "B+R" };
      await other.ask(`play ${color} ${move}`);
      moves.push(move);
    }
    return { moves, result: moves.length < mostMoves ? await white.ask("final_score") : undefined };
  } finally {
    for (const player of [black, white]) player.quit();
  }
}

function movesOf(sgf: string, height: number): string[] {
  const line = (letter: string) => letter.charCodeAt(0) - "a".charCodeAt(0);
  return [...sgf.matchAll(/;[BW]\[(\w?)(\w?)\]/g)].map(([, column, row]) =>
    column && row ? `${"ABCDEFGHJKLMNOPQRST"[line(column)]}${height - line(row)}` : "pass",
  );
}

for (const { opponent, flag, side, isWhole } of GAMES) {
  test(`a seeded ${isWhole ? "whole game" : "opening"} against ${opponent} is the native one`, async ({
    page,
  }) => {
    const { moves, result } = await nativeGame([flag, opponent], side, isWhole ? 300 : 12);
    const reaches = (number: number) => page.getByText(`Move ${number}.`).waitFor();
    await page.goto("./?seed=7");
    await startGame(page, { Opponent: opponent, Board: `${side}`, Rules: "chinese" });
    for (const [number, move] of moves.entries()) {
      if (number % 2 === 1) continue;
      await reaches(number);
      await (move === "pass" ? buttonNamed(page, "Pass").click() : clickPoints(page, move, side));
    }
    await expect(page.locator(".news h1")).toHaveText(isWhole ? /wins?\b/ : "Your turn");
    const sgf = await downloaded(page, "Save SGF");
    expect(movesOf(sgf, side)).toEqual(moves);
    expect(/RE\[(.*?)\]/.exec(sgf)?.[1]).toBe(result);
  });
}
