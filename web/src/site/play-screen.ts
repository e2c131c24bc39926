// The screen that a game is played on.

import { Board } from "../board/board";
import { colorName, COLORS, moveName, type Picture } from "../board/picture";
import { button, choices, fill, html, isTaken, refill, type Child } from "../dom";
import { icon, type Icon } from "../icons";
import { confirmThen } from "./dialog";
import { datedName, saveFile } from "./disk";
import { askForNewGame } from "./new-game";
import type { Action, Kept, View } from "./protocol";
import { scoreboard, sums } from "./scoreboard";
import type { Table } from "./table";

const OPPONENTS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["hard", "Hard"],
  ["friend", "Friend"],
] as const;
const PASS = { play: "pass" };
const KEYS: Record<string, Action> = { p: PASS, h: "hint", u: "undo" };

export function pictureOf(view: View): Picture {
  const { grid, stones, last, hint, dead, sides } = view;
  const owners = Array.from(stones, () => 0);
  for (const color of COLORS) {
    for (const point of sides[color].territory) owners[point] = color === "B" ? 1 : -1;
  }
  return {
    grid,
    stones,
    dead,
    owners,
    ringed: last,
    labels: hint === null ? [] : [{ point: hint, text: "?", kind: "suggestion" }],
  };
}

export class PlayScreen {
  readonly element: HTMLElement;
  private readonly board: Board;
  private readonly players = html("div", { class: "players" });
  private readonly news = html("div", { class: "news", role: "status" });
  private readonly controls = html("div", { class: "controls stack" });
  private aimed: number | null = null;

  constructor(
    private readonly table: Table,
    private readonly review: (kept: Kept) => void,
  ) {
    this.board = new Board({
      onPick: (point) => this.play(point),
      onAim: (point) => {
        this.aimed = point;
        this.drawControls();
      },
    });
    const stand = html("div", { class: "stand" }, this.board.element);
    this.element = html(
      "main",
      { class: "play" },
      this.players,
      stand,
      html("div", { class: "desk stack" }, this.news, this.controls),
    );
    table.onChange = () => this.draw();
    this.draw();
  }

  press(event: KeyboardEvent): void {
    if (isTaken(event)) return;
    const action = KEYS[event.key.toLowerCase()];
    if (action) this.table.act(action);
    if (event.key.startsWith("Arrow")) {
      event.preventDefault();
      this.board.element.focus();
      this.board.element.dispatchEvent(new KeyboardEvent("keydown", { key: event.key }));
    }
  }

  private play(point: number): void {
    this.table.act({ play: moveName(this.table.view.grid, point) });
  }

  private draw(): void {
    const { view } = this.table;
    const picks = view.awaitsPerson
      ? view.toMove
      : view.isCounted && view.removesDead
        ? "any"
        : undefined;
    this.board.show({ ...pictureOf(view), picks });
    fill(this.players, ...scoreboard(view));
    this.drawNews();
    this.drawControls();
  }

  private drawNews(): void {
    const { view, trouble, isDownloading } = this.table;
    const isBusy = view.pending !== null && !trouble.engine;
    const headline =
      view.result?.headline ?? (isDownloading ? "Downloading the network" : view.turn);
    const notices = view.notices.map(({ text, isWarning }) =>
      html("span", { class: isWarning ? "warning" : "" }, `${text} `),
    );
    const welcome =
      view.moves === 0 &&
      view.awaitsPerson &&
      `Put a ${colorName(view.toMove).toLowerCase()} stone where two lines cross.`;
    fill(
      this.news,
      html(
        "div",
        { class: "row spread" },
        html("h1", { class: isBusy ? "busy" : "" }, headline),
        !view.result && html("span", { class: "count quiet" }, `Count: ${view.lead ?? "even"}`),
      ),
      html(
        "p",
        {},
        view.result && `${view.result.remarks.join(" ")} `,
        ...(notices.length > 0 ? notices : [welcome]),
      ),
      ...[trouble.storage, trouble.engine].map(
        (text) => text && html("p", { class: "warning" }, text),
      ),
      trouble.engine && button({}, () => this.table.ask(), "Try again"),
    );
  }

  private drawControls(): void {
    const { table } = this;
    const { view, kept } = table;
    const { opponent, followsResults } = kept.players;
    const reseat = (chosen: string) =>
      table.act({ reseat: { ...kept.players, opponent: chosen, followsResults: false } });
    const hasMoves = view.moves > 0;
    refill(
      this.controls,
      html("div", { class: "actions" }, ...(view.isOver ? this.afterTheEnd() : this.inPlay())),
      view.isCounted && sums(view),
      !view.isOver &&
        html(
          "div",
          { class: "opponents row" },
          choices("Opponent", OPPONENTS, followsResults ? "" : opponent, reseat),
          this.newGame(),
        ),
      html(
        "div",
        { class: "row even" },
        view.isOver && this.undo(),
        !view.isOver &&
          button({ disabled: !hasMoves, "data-key": "review" }, () => this.review(kept), "Review"),
        button(
          { disabled: !hasMoves, "data-key": "save" },
          () => saveFile(`${datedName(Date.now())}.sgf`, kept.sgf),
          "Save SGF",
        ),
      ),
      html("p", { class: "quiet terms" }, `${view.terms}, komi ${view.komi}. Move ${view.moves}.`),
    );
  }

  private action(name: Icon, label: string, isEnabled: boolean, act: () => void): HTMLElement {
    return button({ disabled: !isEnabled, "data-key": name }, act, icon(name), label);
  }

  private undo(): HTMLElement {
    const { moves, isOver } = this.table.view;
    return this.action("undo", "Undo", moves > 0 || isOver, () => this.table.act("undo"));
  }

  private newGame(): HTMLElement {
    return button({ "data-key": "new" }, () => askForNewGame(this.table), "New game");
  }

  private inPlay(): Child[] {
    const { table, aimed } = this;
    const { awaitsPerson, grid } = table.view;
    const resign = () =>
      confirmThen("Resign?", "The other side wins the game.", "Resign", () => table.act("resign"));
    return [
      this.action("pass", "Pass", awaitsPerson, () => table.act(PASS)),
      this.action("hint", "Hint", awaitsPerson, () => table.act("hint")),
      this.undo(),
      // A tap too many then finds the one button that asks first.
      aimed === null
        ? this.action("resign", "Resign", true, resign)
        : button({ class: "primary" }, () => this.play(aimed), `Play ${moveName(grid, aimed)}`),
    ];
  }

  private afterTheEnd(): Child[] {
    const { table } = this;
    return [
      button(
        { class: "primary", disabled: table.view.moves === 0, "data-key": "review" },
        () => this.review(table.kept),
        "Review",
      ),
      table.view.isCounted && button({ "data-key": "on" }, () => table.act("playOn"), "Play on"),
      this.newGame(),
    ];
  }
}
