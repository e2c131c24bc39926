// The list of past games.

import { Board } from "../board/board";
import { button, fill, html } from "../dom";
import { Refusal, type Core } from "./core";
import { confirmThen, tell } from "./dialog";
import { datedName, fileButton, readFile, saveFile } from "./disk";
import * as store from "./games-store";
import { pictureOf } from "./play-screen";
import type { Kept, View } from "./protocol";
import { HOME_GAME, type Table } from "./table";

const MOST_MEGABYTES = 16;
const PAGE = 20;

export class GamesScreen {
  readonly element = html("main", { class: "sheet" });
  private listed = PAGE;

  constructor(
    private readonly core: Core,
    private readonly table: Table,
    private readonly review: (kept: Kept) => void,
  ) {}

  enter(): void {
    const all = store.games();
    const games = all
      .slice(0, this.listed)
      .map((stored) => ({ stored, view: stored && this.describe(stored) }));
    const cards = games.flatMap(({ stored, view }) =>
      stored && view?.moves ? this.card(stored, view) : [],
    );
    const unreadable = games.filter(({ view }) => !view).length;
    const exportAll = () =>
      saveFile(
        `${datedName(Date.now())}.json`,
        JSON.stringify(store.backUp((it) => Boolean(this.describe(it)?.moves))),
      );
    const more = () => {
      this.listed += PAGE;
      this.enter();
    };
    const transfers = html(
      "div",
      { class: "row" },
      button({}, exportAll, "Export"),
      fileButton("Import", "", (file) => void this.import(file)),
    );
    fill(
      this.element,
      html(
        "div",
        { class: "stack" },
        html("div", { class: "row spread" }, html("h1", {}, "Your games"), transfers),
        cards.length > 0
          ? html("ol", { class: "games stack" }, ...cards)
          : html("p", {}, "The games that you play will be listed here."),
        all.length > this.listed && button({}, more, "Show older games"),
        unreadable > 0 &&
          html(
            "p",
            { class: "warning" },
            `Damaged or from a later version, and left alone: ${unreadable}.`,
          ),
        html(
          "p",
          { class: "quiet" },
          "They are stored in this browser only. Export writes them all, with your results, to one file.",
        ),
      ),
    );
  }

  private describe(kept: Kept): View | undefined {
    try {
      return this.core.call("describe", kept);
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  private card(stored: store.Stored, view: View): HTMLElement {
    const board = new Board();
    board.show(pictureOf(view));
    const open = () => {
      this.table.open(stored.id);
      location.hash = "#play";
    };
    const remove = () => {
      if (stored.id === this.table.kept.id) this.table.start(HOME_GAME);
      store.remove(stored.id);
      this.enter();
    };
    const date = new Date(stored.time).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return html(
      "li",
      { class: "card" },
      html("div", { class: "stand" }, board.element),
      html(
        "div",
        {},
        html("h2", {}, `${view.sides.B.name} against ${view.sides.W.name}`),
        html("p", {}, view.result?.headline ?? `Unfinished, at move ${view.moves}.`),
        html("p", { class: "quiet" }, `${view.terms}. ${date}`),
      ),
      html(
        "div",
        { class: "row even" },
        button({}, open, view.isOver ? "Open" : "Resume"),
        button({}, () => this.review(stored), "Review"),
        button({}, () => saveFile(`${datedName(stored.time)}.sgf`, stored.sgf), "SGF"),
        button(
          {},
          () => confirmThen("Delete this game?", "It cannot be brought back.", "Delete", remove),
          "Delete",
        ),
      ),
    );
  }

  /** Nothing is stored unless all of the file is sound. */
  private async import(file: File): Promise<void> {
    try {
      const backup = store.readBackup(
        new TextDecoder().decode(await readFile(file, MOST_MEGABYTES)),
      );
      for (const game of backup.games) this.core.call("describe", game);
      if (backup.results !== null) this.core.call("checkResults", backup.results);
      tell("Imported", `New games: ${store.restore(backup)} of ${backup.games.length}.`);
    } catch (error) {
      tell("Not imported", `${file.name} cannot be imported: ${(error as Error).message}.`);
    }
    this.enter();
  }
}
