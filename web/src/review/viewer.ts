// The board of a review, with its caption and the buttons that move through the game.

import { Board } from "../board/board";
import { moveName } from "../board/picture";
import { button, fill, html, refill, type Child } from "../dom";
import { icon, type Icon } from "../icons";
import { lineAt, type Spot } from "./spot";
import type { Review } from "./data";
import { sceneAt } from "./scene";

const SAMPLES = { ring: "", suggestion: "A", triangle: "△", number: "1", owner: "" };

export interface Moves {
  /** Along the line on the board, or else along the game. */
  step(by: number): void;
  goTo(spot: Spot): void;
  /** There is none where no mistake is listed. */
  toMistake(way: 1 | -1): (() => void) | undefined;
  nextQuestion(): void;
}

export class Viewer {
  readonly element: HTMLElement;
  private readonly board: Board;
  private readonly caption = html("p", { class: "caption", "aria-live": "polite" });
  private readonly key = html("p", { class: "key quiet" });
  private readonly buttons = html("nav", { "aria-label": "Moves" });
  private shown?: { review: Review; spot: Spot };
  private aimed: number | null = null;

  constructor(private readonly moves: Moves) {
    this.board = new Board({
      onPick: (point) => this.attempt(point),
      onAim: (point) => {
        this.aimed = point;
        this.drawButtons();
      },
    });
    const stand = html("div", { class: "stand" }, this.board.element);
    this.element = html(
      "section",
      { class: "viewer" },
      stand,
      this.caption,
      this.key,
      this.buttons,
    );
  }

  show(review: Review, spot: Spot): void {
    const startsQuestion = spot.quiz === "asked" && this.shown?.spot.quiz !== "asked";
    this.shown = { review, spot };
    const { picture, caption, key } = sceneAt(review, spot);
    this.board.show(picture);
    if (this.caption.textContent !== caption) this.caption.textContent = caption;
    const entries = key.map(([mark, meaning]) =>
      html("span", {}, html("i", { class: mark }, SAMPLES[mark]), meaning),
    );
    fill(this.key, ...entries);
    this.drawButtons();
    if (startsQuestion) this.board.element.focus({ preventScroll: true });
  }

  private attempt(tried: number | null): void {
    if (this.shown) this.moves.goTo({ ...this.shown.spot, tried });
  }

  private drawButtons(): void {
    if (!this.shown) return;
    const { review, spot } = this.shown;
    refill(
      this.buttons,
      ...(spot.quiz === "asked" ? this.quizButtons(review, spot) : this.stepButtons(review, spot)),
    );
  }

  private quizButtons({ grid }: Review, { place }: Spot): Child[] {
    const { aimed, moves } = this;
    return [
      button(
        { class: aimed === null ? "" : "primary", "data-key": "try" },
        () => this.attempt(aimed),
        aimed === null ? "Pass" : `Play ${moveName(grid, aimed)}`,
      ),
      button(
        { "data-key": "answer" },
        () => moves.goTo({ place, quiz: "answered" }),
        "Show answer",
      ),
      button({ class: "wide", "data-key": "next" }, () => moves.nextQuestion(), "Next question"),
    ];
  }

  private stepButtons(review: Review, spot: Spot): Child[] {
    const { moves } = this;
    const line = lineAt(review, spot);
    const [at, last] = line
      ? [spot.step ?? 0, line.length]
      : [spot.place, review.places.length - 1];
    const step = (name: Icon, label: string, by: number) => {
      const disabled = (spot.quiz && !line) || (by < 0 ? at === 0 : at === last);
      return button(
        { class: "step", "aria-label": label, disabled, "data-key": name },
        () => moves.step(by),
        icon(name),
      );
    };
    const main = (label: string, act?: () => void) =>
      button({ class: "primary wide", disabled: !act, "data-key": "next" }, () => act?.(), label);
    return [
      step("first", "First move", -Infinity),
      step("back", "Back", -1),
      step("forward", "Forward", 1),
      step("last", "Last move", Infinity),
      line
        ? main("Back to the game", () => moves.goTo({ place: spot.place, quiz: spot.quiz }))
        : spot.quiz
          ? main("Next question", () => moves.nextQuestion())
          : main("Next mistake", moves.toMistake(1)),
    ];
  }
}
