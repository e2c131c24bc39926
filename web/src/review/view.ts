// A whole review, as the one-file page and the site both show it.

import type { Color } from "../board/picture";
import { button, choices, fill, html, isTaken, refill } from "../dom";
import { Chart, LEAD, WIN_RATE } from "./chart";
import { mistakeAt, placeAt, type Mistake, type Review } from "./data";
import { mistakeCard } from "./mistakes";
import { closing, heading, legend } from "./prose";
import { standing } from "./scene";
import { fromAddress, toAddress, within, type Spot } from "./spot";
import { Viewer } from "./viewer";

/** Browsers refuse an address that changes with every step of a drag. */
const ADDRESS_DELAY = 100;

export type Side = Color | "both";

export interface Setting {
  /** What `toAddress` last gave. */
  address: string;
  keepAddress(address: string): void;
  /** Whose mistakes are listed at first. */
  side?: Side;
  /** Whether `update` is still to bring the whole review. */
  isPartial?: boolean;
}

export class ReviewView {
  readonly element: HTMLElement;
  /** The part that scrolls, which a page may add to. */
  readonly panel: HTMLElement;
  private spot: Spot;
  private side: Side;
  private isPartial = false;
  private addressTimer?: number;
  private readonly viewer = new Viewer({
    step: (by) => this.step(by),
    goTo: (spot) => this.goTo(spot),
    toMistake: (way) => this.toMistake(way),
    nextQuestion: () => this.nextQuestion(),
  });
  private readonly charts = [LEAD, WIN_RATE].map(
    (measure) => new Chart(measure, (place) => this.scrub(place)),
  );
  private readonly parts = {
    header: html("header", { class: "stack" }),
    tools: html("div", { class: "tools row" }),
    standing: html("p", { class: "standing" }),
    list: html("section", { class: "stack" }),
    footer: html("footer", { class: "stack" }),
    quiz: html("section", { class: "quiz stack" }),
  };
  private readonly overview: HTMLElement;

  constructor(
    private review: Review,
    private readonly setting: Setting,
  ) {
    this.spot = fromAddress(review, setting.address);
    this.side = setting.side ?? "both";
    const { header, tools, standing: figures, list, footer, quiz } = this.parts;
    const charts = html(
      "section",
      { class: "card stack" },
      figures,
      ...this.charts.map((it) => it.element),
      legend(),
    );
    this.overview = html("div", { class: "stack" }, header, tools, charts, list, footer);
    this.panel = html("div", { class: "panel" }, this.overview, quiz);
    this.element = html("div", { class: "review" }, this.viewer.element, this.panel);
    this.update(review, setting.isPartial ?? false);
  }

  /** Shows a later state of the same review. */
  update(review: Review, isPartial: boolean): void {
    // A button that is replaced under a finger loses its click, and another update will come.
    if (isPartial && this.element.matches(":active")) return;
    [this.review, this.isPartial] = [review, isPartial];
    this.drawAll();
  }

  private drawAll(): void {
    const { review, isPartial } = this;
    fill(this.parts.header, ...heading(review, isPartial));
    fill(this.parts.footer, ...closing(review, isPartial));
    for (const chart of this.charts) chart.show(review, this.listed());
    this.spot = within(review, this.spot);
    this.draw();
  }

  /** For the page to pass on its key presses. */
  press(event: KeyboardEvent): void {
    const { place, quiz } = this.spot;
    const actions: Record<string, (() => void) | undefined> = {
      arrowleft: () => this.step(-1),
      arrowright: () => this.step(1),
      arrowup: () => this.step(-10),
      arrowdown: () => this.step(10),
      home: () => this.step(-Infinity),
      end: () => this.step(Infinity),
      n: quiz ? () => this.nextQuestion() : this.toMistake(1),
      p: quiz ? undefined : this.toMistake(-1),
      b: () => this.toggleLine(mistakeAt(this.review, place) ? "A" : "best"),
      w: () => this.toggleLine("played"),
      o: quiz ? undefined : () => this.toggleOwners(),
      q: () => (quiz ? this.goTo({ place }) : this.nextQuestion()),
      escape: () => this.goTo({ place, quiz: this.spot.line ? quiz : undefined }),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action || isTaken(event)) return;
    event.preventDefault();
    action();
  }

  private listed(): Mistake[] {
    return this.review.mistakes.filter(({ color }) => this.side === "both" || color === this.side);
  }

  private step(by: number): void {
    const { spot } = this;
    if (spot.line) this.goTo({ ...spot, step: (spot.step ?? 0) + by });
    else if (!spot.quiz) this.scrub(spot.place + by);
  }

  /** Moves along the game, and leaves the panel where it is. */
  private scrub(place: number): void {
    this.move({ place, showsOwners: this.spot.showsOwners });
  }

  /** After the last comes the first. */
  private toMistake(way: 1 | -1): (() => void) | undefined {
    const places = this.listed()
      .map(({ place }) => place)
      .toSorted((a, b) => way * (a - b));
    const place = places.find((it) => way * (it - this.spot.place) > 0) ?? places[0];
    return place === undefined ? undefined : () => this.goTo({ place });
  }

  private questions(): Mistake[] {
    return this.listed().filter(({ prices }) => prices.length > 0);
  }

  /** After the last, the quiz ends. */
  private nextQuestion(): void {
    const [questions, { place, quiz }] = [this.questions(), this.spot];
    const next = questions[quiz ? questions.findIndex((it) => it.place === place) + 1 : 0];
    this.goTo(next ? { place: next.place, quiz: "asked" } : { place });
  }

  private toggleLine(line: string): void {
    const { place, quiz } = this.spot;
    if (quiz !== "asked")
      this.goTo({ place, quiz, line: this.spot.line === line ? undefined : line });
  }

  private toggleOwners(): void {
    this.move({ place: this.spot.place, showsOwners: !this.spot.showsOwners });
  }

  private goTo(spot: Spot): void {
    this.move(spot);
    const open = this.element.querySelector(this.spot.quiz ? ".quiz" : ".mistake.open");
    open?.scrollIntoView({ block: "nearest" });
  }

  private move(spot: Spot): void {
    this.spot = within(this.review, spot);
    this.draw();
    clearTimeout(this.addressTimer);
    const keep = () => this.setting.keepAddress(toAddress(this.review, this.spot));
    this.addressTimer = window.setTimeout(keep, ADDRESS_DELAY);
  }

  private draw(): void {
    const { review, spot, parts } = this;
    this.viewer.show(review, spot);
    this.overview.hidden = Boolean(spot.quiz);
    parts.quiz.hidden = !spot.quiz;
    if (spot.quiz) return this.drawQuiz();
    fill(parts.quiz);
    parts.standing.textContent = standing(placeAt(review, spot.place));
    for (const chart of this.charts) chart.point(spot.place);
    this.drawTools();
    this.drawList();
  }

  private drawTools(): void {
    const { review, spot } = this;
    const hasBest = Boolean(placeAt(review, spot.place).move?.best.length);
    const better = mistakeAt(review, spot.place) ? "A" : "best";
    refill(
      this.parts.tools,
      button(
        { "data-key": "quiz", disabled: this.questions().length === 0 },
        () => this.nextQuestion(),
        "Quiz me",
      ),
      button(
        { "data-key": "best", disabled: !hasBest, "aria-pressed": spot.line === better },
        () => this.toggleLine(better),
        "Best line",
      ),
      button(
        { "data-key": "owners", "aria-pressed": Boolean(spot.showsOwners) },
        () => this.toggleOwners(),
        "Ownership",
      ),
    );
  }

  private drawList(): void {
    const { review, spot } = this;
    const sides = [
      ["both", "Both"],
      ["B", "Black"],
      ["W", "White"],
    ] as const;
    const filter = choices("Whose mistakes", sides, this.side, (side) => {
      this.side = side;
      this.drawAll();
    });
    const cards = this.listed().map((it) => mistakeCard(review, it, spot, (to) => this.goTo(to)));
    refill(
      this.parts.list,
      html("div", { class: "row spread" }, html("h2", {}, "Mistakes"), filter),
      cards.length > 0
        ? html("ol", { class: "mistakes" }, ...cards)
        : html(
            "p",
            { class: "quiet" },
            this.isPartial ? "They are listed towards the end of the review." : "None is listed.",
          ),
    );
  }

  private drawQuiz(): void {
    const { review, spot } = this;
    const [mistake, questions] = [mistakeAt(review, spot.place), this.questions()];
    if (!mistake) return;
    const number = questions.indexOf(mistake) + 1;
    const leave = button(
      { "data-key": "leave" },
      () => this.goTo({ place: spot.place }),
      "Leave the quiz",
    );
    refill(
      this.parts.quiz,
      html(
        "div",
        { class: "row spread" },
        html("h1", {}, number > 0 ? `Question ${number} of ${questions.length}` : "Question"),
        leave,
      ),
      spot.quiz === "answered"
        ? html(
            "ol",
            { class: "mistakes" },
            mistakeCard(review, mistake, spot, (to) => this.goTo(to)),
          )
        : html(
            "p",
            {},
            `This is the position before move ${review.movesBefore + spot.place}. Try a move on the board to see what it costs, as often as you like.`,
          ),
    );
  }
}
