// The game being played: it passes actions to the core, questions to the engine and changes to storage.

import { Refusal, type Core } from "./core";
import { FLAGS, type Engine } from "./engine";
import * as store from "./games-store";
import type { Action, Kept, TableReply, Terms, View } from "./protocol";

/** An answer that comes at once is held back this long, so that the two moves can be told apart. */
const LEAST_THOUGHT = 350;

export const HOME_GAME: Terms = {
  size: "9",
  handicap: 0,
  komi: null,
  rules: null,
  players: { opponent: "medium", followsResults: false, person: "black" },
};

export class Table {
  view!: View;
  kept!: Kept;
  /** What has gone wrong outside the game. */
  trouble: { storage?: string; engine?: string } = {};
  isDownloading = false;
  onChange = (): void => {};
  /** The current game as this tab last saw it stored. */
  private seen?: string;
  private answerTimer?: number;

  constructor(
    private readonly core: Core,
    private readonly engine: Engine,
  ) {
    if (!this.catchUp()) this.start(HOME_GAME);
    // Of two tabs, only one that is in view takes up what the other has done.
    addEventListener("storage", () => document.hidden || this.catchUp());
    document.addEventListener("visibilitychange", () => document.hidden || this.catchUp());
  }

  /** It throws a `Refusal`, and changes nothing, if there can be no such game. */
  start(terms: Terms): void {
    this.catchUp();
    const unplayed = this.seen !== undefined && this.view.moves === 0 ? this.kept.id : undefined;
    const reply = this.core.call("start", {
      ...terms,
      id: store.newId(),
      results: store.results(),
    });
    this.keep(reply);
    if (unplayed !== undefined) store.remove(unplayed);
    this.show(reply);
  }

  open(id: number): void {
    store.makeCurrent(id);
    this.catchUp();
  }

  /** An action that was meant for a position that another tab has changed is dropped. */
  act(action: Action): void {
    if (this.catchUp()) return;
    const reply = this.core.call("act", { action, results: store.results() });
    if (reply.upshot === "changed") this.keep(reply);
    this.show(reply);
  }

  /** Puts the pending question to the engine, in place of any earlier one. */
  ask(): void {
    const [{ id, sgf, players }, question, asked] = [
      this.kept,
      this.view.pending,
      performance.now(),
    ];
    clearTimeout(this.answerTimer);
    this.engine.cancel();
    [this.trouble.engine, this.isDownloading] = [undefined, false];
    if (question) {
      this.engine.send(
        "think",
        { id, sgf, players, question, flags: FLAGS },
        {
          onReply: (answer) => {
            const wait =
              question === "turn" && FLAGS.seed === null
                ? asked + LEAST_THOUGHT - performance.now()
                : 0;
            this.answerTimer = window.setTimeout(() => this.act({ hear: answer }), wait);
          },
          onFailure: (why) => {
            [this.trouble.engine, this.isDownloading] = [
              `The engine cannot answer: ${why}.`,
              false,
            ];
            this.onChange();
          },
          onWaiting: (isWaiting) => {
            this.isDownloading = isWaiting;
            this.onChange();
          },
        },
      );
    }
    this.onChange();
  }

  /** Takes up the stored game if it is not the one on the table, and says whether it did. */
  private catchUp(): boolean {
    const stored = store.current();
    if (!stored || JSON.stringify(stored) === this.seen) return false;
    try {
      const reply = this.core.call("resume", stored);
      this.seen = JSON.stringify(stored);
      this.show(reply);
      return true;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  private keep({ kept, results }: TableReply): void {
    try {
      store.keep(kept, results);
      this.trouble.storage = undefined;
    } catch {
      this.trouble.storage =
        "This browser will not store the game, so a reload would lose it. Save it as SGF.";
    }
    this.seen = JSON.stringify(store.current());
  }

  private show({ upshot, view, kept }: TableReply): void {
    [this.view, this.kept] = [view, kept];
    if (upshot === "told") this.onChange();
    else this.ask();
  }
}
