// The one Go board: it draws a picture, and lets a mouse, a finger or the keys pick a point.

import { fill, html, set, svg } from "../dom";
import * as draw from "./drawing";
import { colorName, moveName, type Picture } from "./picture";

/** Lines that are closer than this, in pixels, are too close for one tap to be trusted. */
const FINGER = 30;
const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface Listeners {
  onPick(point: number): void;
  /** A finger has left a stone to be confirmed, or there is none any more. */
  onAim(point: number | null): void;
}

let boards = 0;

export class Board {
  readonly element: HTMLElement;
  private readonly id = `board${boards++}`;
  private readonly layers = { lines: svg("g"), stones: svg("g"), marks: svg("g"), aim: svg("g") };
  private readonly drawing = svg("svg", { "aria-hidden": true });
  private readonly speech = html("span", { class: "unseen", "aria-live": "polite" });
  private picture?: Picture;
  /** The point that waits for a second tap. */
  private aimed: number | null = null;
  private cursor: number | null = null;
  private isPressed = false;

  /** Without listeners it is a thumbnail. */
  constructor(private readonly listeners?: Listeners) {
    fill(this.drawing, draw.paints(this.id), ...Object.values(this.layers));
    this.element = html("div", { class: "board" }, this.drawing, this.speech);
    if (listeners) this.listen();
  }

  show(picture: Picture): void {
    const before = this.picture;
    const { grid, picks } = (this.picture = picture);
    if (before?.grid.width !== grid.width || before.grid.height !== grid.height) {
      const frame = draw.frame(grid, Boolean(this.listeners));
      set(this.drawing, { viewBox: frame.join(" ") });
      this.element.style.setProperty("--aspect", `${frame[2] / frame[3]}`);
      fill(this.layers.lines, ...draw.lines(grid, Boolean(this.listeners)));
      this.cursor = null;
    }
    fill(this.layers.stones, ...draw.stones(this.id, picture));
    fill(this.layers.marks, ...draw.marks(picture));
    const name = `Go board, ${grid.width} by ${grid.height}`;
    set(this.element, {
      role: picks ? "application" : "img",
      "aria-label": picks ? `${name}. Move with the arrow keys and press Enter.` : name,
      tabindex: this.listeners && 0,
      "data-picks": picks,
    });
    if (before?.stones !== picture.stones || before.picks !== picks) {
      this.setAimed(null);
      this.drawAim(this.element.matches(":focus-visible") ? this.cursor : null, true);
    }
  }

  private listen(): void {
    const { element } = this;
    element.addEventListener("pointerdown", (event) => {
      this.isPressed = event.isPrimary && event.button === 0;
      this.follow(event);
    });
    element.addEventListener("pointermove", (event) => this.follow(event));
    element.addEventListener("pointerup", (event) => this.release(event));
    for (const name of ["pointerleave", "pointercancel", "blur"]) {
      element.addEventListener(name, () => {
        this.isPressed &&= name === "blur";
        this.drawAim(this.aimed, true);
      });
    }
    element.addEventListener("contextmenu", (event) => this.isPressed && event.preventDefault());
    element.addEventListener("keydown", (event) => this.press(event));
  }

  private follow(event: PointerEvent): void {
    this.drawAim(this.pointAt(event), event.pointerType === "touch");
  }

  private release(event: PointerEvent): void {
    const point = this.pointAt(event);
    if (!this.isPressed || !this.picture?.picks) return;
    this.isPressed = false;
    const pitch = draw.PITCH * (this.drawing.getScreenCTM()?.a ?? 0);
    const mayHaveSlipped = event.pointerType === "touch" && pitch < FINGER && point !== this.aimed;
    if (point === null || (mayHaveSlipped && this.picture.picks !== "any")) {
      this.setAimed(point);
      this.drawAim(point, true);
    } else {
      this.pick(point);
    }
  }

  private press(event: KeyboardEvent): void {
    const [picture, step] = [this.picture, STEPS[event.key]];
    const isEnter = event.key === "Enter" || event.key === " ";
    if (!picture?.picks || event.altKey || !(step || isEnter)) return;
    event.preventDefault();
    if (isEnter && this.cursor !== null) return this.pick(this.cursor);
    const { width, height } = picture.grid;
    const within = (place: number, length: number) => Math.max(0, Math.min(length - 1, place));
    const point =
      this.cursor === null || !step
        ? Math.floor(height / 2) * width + Math.floor(width / 2)
        : within(Math.floor(this.cursor / width) + step[1], height) * width +
          within((this.cursor % width) + step[0], width);
    this.cursor = point;
    this.drawAim(point, true);
    const stone = picture.stones[point];
    const holds = stone === "B" || stone === "W" ? colorName(stone) : "empty";
    this.speech.textContent = `${moveName(picture.grid, point)}, ${holds}`;
  }

  private pick(point: number): void {
    this.setAimed(null);
    this.listeners?.onPick(point);
  }

  private setAimed(point: number | null): void {
    if (point === this.aimed) return;
    this.aimed = point;
    this.listeners?.onAim(point);
  }

  private drawAim(point: number | null, hasGuides: boolean): void {
    const { picture } = this;
    const isShown = picture?.picks && point !== null;
    fill(this.layers.aim, ...(isShown ? draw.aim(this.id, picture, point, hasGuides) : []));
  }

  private pointAt({ clientX, clientY }: PointerEvent): number | null {
    const toDrawing = this.drawing.getScreenCTM()?.inverse();
    if (!toDrawing || !this.picture) return null;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toDrawing);
    const { width, height } = this.picture.grid;
    const [column, row] = [Math.round(x / draw.PITCH), Math.round(y / draw.PITCH)];
    return column >= 0 && column < width && row >= 0 && row < height ? row * width + column : null;
  }
}
