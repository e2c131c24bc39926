// A figure of the game by move, with the listed mistakes as numbered dots. It can be dragged.

import { fill, html, set, svg } from "../dom";
import type { Mistake, Place, Review } from "./data";

const MARGIN = { left: 44, right: 12, top: 11, bottom: 22 };
const DOT = 9;
const TICK_ROOM = 46;

export interface Measure {
  title: string;
  height: number;
  /** For each place, from -1 at White's end of the axis to 1. */
  shares(places: Place[]): number[];
  /** For the top, the middle and the bottom. */
  labels(places: Place[]): string[];
}

function leadRange(places: Place[]): number {
  return 5 * Math.ceil(Math.max(1, ...places.map(({ lead }) => Math.abs(lead))) / 5);
}

export const LEAD: Measure = {
  title: "Lead in points",
  height: 150,
  shares(places) {
    const range = leadRange(places);
    return places.map(({ lead }) => lead / range);
  },
  labels: (places) => [`B+${leadRange(places)}`, "0", `W+${leadRange(places)}`],
};

export const WIN_RATE: Measure = {
  title: "Black's chance to win",
  height: 110,
  shares: (places) => places.map(({ winRate }) => 2 * winRate - 1),
  labels: () => ["100%", "50%", "0%"],
};

export class Chart {
  readonly element: HTMLElement;
  private readonly drawing: SVGSVGElement;
  private readonly cursor = svg("path", { class: "cursor" });
  private shown?: { review: Review; mistakes: Mistake[] };
  /** Where a press began, until it has become a drag. */
  private pressed?: { x: number; isOnDot: boolean };
  private place = 0;
  private width = 0;

  constructor(
    private readonly measure: Measure,
    private readonly goTo: (place: number) => void,
  ) {
    const label = `${measure.title}, by move`;
    this.drawing = svg("svg", { height: measure.height, role: "img", "aria-label": label });
    this.element = html("figure", { class: "chart" }, html("figcaption", {}, label), this.drawing);
    new ResizeObserver(() => this.draw()).observe(this.element);
    this.drawing.addEventListener("pointerdown", (event) => {
      this.drawing.setPointerCapture(event.pointerId);
      const dot = event.target instanceof Element && event.target.closest("[data-place]");
      if (dot) goTo(Number(dot.getAttribute("data-place")));
      // A finger may only be about to scroll.
      else if (event.pointerType !== "touch") this.drag(event);
      this.pressed = { x: event.clientX, isOnDot: Boolean(dot) };
    });
    this.drawing.addEventListener("pointermove", (event) => {
      if (!this.pressed || Math.abs(event.clientX - this.pressed.x) < DOT / 2) return;
      this.pressed = { x: Infinity, isOnDot: false };
      this.drag(event);
    });
    this.drawing.addEventListener(
      "pointerup",
      (event) => this.pressed?.isOnDot === false && this.drag(event),
    );
    this.drawing.addEventListener("lostpointercapture", () => (this.pressed = undefined));
  }

  show(review: Review, mistakes: Mistake[]): void {
    this.shown = { review, mistakes };
    this.draw();
  }

  point(place: number): void {
    this.place = place;
    set(this.cursor, { d: `M${this.x(place)} ${this.y(1)}V${this.y(-1)}` });
  }

  private drag({ clientX }: PointerEvent): void {
    const x = clientX - this.drawing.getBoundingClientRect().left;
    this.goTo(Math.round((x - this.x(0)) / (this.x(1) - this.x(0))));
  }

  private x(place: number): number {
    const moves = Math.max(1, this.shown?.review.moves ?? 1);
    return MARGIN.left + ((this.width - MARGIN.left - MARGIN.right) * place) / moves;
  }

  private y(share: number): number {
    const span = this.measure.height - MARGIN.top - MARGIN.bottom;
    return MARGIN.top + (span * (1 - Math.max(-1, Math.min(1, share)))) / 2;
  }

  private draw(): void {
    this.width = this.element.clientWidth;
    if (!this.shown || this.width === 0) return;
    const { review, mistakes } = this.shown;
    const shares = this.measure.shares(review.places);
    const trace = (limit: (share: number) => number) =>
      shares
        .map((share, place) => `${this.x(place).toFixed(1)} ${this.y(limit(share)).toFixed(1)}`)
        .join("L");
    const area = (color: string, limit: (share: number) => number) =>
      svg("path", {
        class: `area ${color}`,
        d: `M${this.x(0)} ${this.y(0)}L${trace(limit)}V${this.y(0)}Z`,
      });
    const [left, right, top, bottom] = [
      this.x(0),
      this.width - MARGIN.right,
      this.y(1),
      this.y(-1),
    ];
    fill(
      this.drawing,
      svg("rect", {
        class: "plot",
        x: left,
        y: top,
        width: right - left,
        height: bottom - top,
        rx: 4,
      }),
      area("B", (share) => Math.max(0, share)),
      area("W", (share) => Math.min(0, share)),
      svg("path", { class: "trace", d: `M${trace((share) => share)}` }),
      ...this.measure
        .labels(review.places)
        .map((text, line) =>
          svg("text", { class: "level", x: left - 5, y: this.y(1 - line) }, text),
        ),
      ...this.ticks(review).map((move) =>
        svg("text", { x: this.x(move - review.movesBefore), y: bottom + 13 }, `${move}`),
      ),
      this.cursor,
      ...this.dots(review, mistakes, shares),
    );
    this.point(this.place);
  }

  private ticks({ moves, movesBefore }: Review): number[] {
    const step =
      [1, 2, 5, 10, 20, 50, 100, 200, 500].find((it) => this.x(it) - this.x(0) >= TICK_ROOM) ??
      2000;
    return Array.from({ length: moves + 1 }, (_, place) => movesBefore + place).filter(
      (move) => move % step === 0,
    );
  }

  /** A dot that would cover a more instructive one moves up or down, on a stalk. */
  private dots(review: Review, mistakes: Mistake[], shares: number[]): SVGElement[] {
    const taken: [number, number][] = [];
    const dots = mistakes.map((mistake) => {
      const [x, onTrace] = [this.x(mistake.place), this.y(shares[mistake.place] ?? 0)];
      const isFree = (y: number) =>
        y >= this.y(1) &&
        y <= this.y(-1) &&
        taken.every((it) => Math.hypot(it[0] - x, it[1] - y) >= 2 * DOT);
      const y =
        [0, -2, 2, -4, 4, -6, 6].map((radii) => onTrace + radii * DOT).find(isFree) ?? onTrace;
      taken.push([x, y]);
      return svg(
        "g",
        { class: `dot ${mistake.color}`, "data-place": mistake.place },
        svg("path", { d: `M${x} ${onTrace}V${y}` }),
        svg("circle", { cx: x, cy: y, r: DOT }),
        svg("text", { x, y }, `${review.mistakes.indexOf(mistake) + 1}`),
      );
    });
    return dots.toReversed();
  }
}
