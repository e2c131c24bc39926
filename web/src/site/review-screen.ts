// Opening a record, and its review as it fills in.

import { button, fill, html } from "../dom";
import { ReviewView, type Side } from "../review/view";
import { tell } from "./dialog";
import { fileButton, readFile, saveFile } from "./disk";
import { FLAGS, type Engine } from "./engine";
import * as store from "./files-store";
import type { Reviewed } from "./protocol";

const MOST_MEGABYTES = 16;
const REVIEW_ADDRESS = "#review";

type Source = store.Files["review"];

interface Shown {
  record: Source;
  view: ReviewView;
  reviewed: Reviewed;
  isWhole: boolean;
}

export class ReviewScreen {
  readonly element = html("main", { class: "reviewing" });
  private readonly bar = html("div", { class: "bar row" });
  private readonly meter = html("progress", { "aria-label": "The review's progress" });
  private readonly opener: HTMLElement;
  private shown?: Shown;
  private running?: Source;
  private isOpening = false;
  private hasBegun = false;
  /** The reader's place, as the address last held it. */
  private spot = "";

  constructor(
    private readonly engine: Engine,
    networkCard: HTMLElement,
  ) {
    const pasted = html("textarea", {
      rows: 3,
      placeholder: "Or paste the text of an SGF here",
      "aria-label": "The text of an SGF",
    });
    const reviewPasted = () => void this.open(new File([pasted.value], "pasted.sgf"));
    const card = html(
      "section",
      { class: "card stack" },
      html("h1", {}, "Review a game"),
      html(
        "p",
        {},
        "See where it turned, what went wrong there, and try your mistakes again as a quiz. Open an SGF file, or drop it on this page.",
      ),
      html(
        "div",
        { class: "row" },
        fileButton("Open an SGF", "primary", (file) => void this.open(file)),
      ),
      pasted,
      html("div", { class: "row" }, button({}, reviewPasted, "Review this text")),
    );
    this.opener = html(
      "div",
      { class: "sheet" },
      html("div", { class: "stack" }, card, networkCard),
    );
  }

  /** The first time, it brings back the last review. */
  async enter(address: string): Promise<void> {
    if (this.hasBegun) return this.keepAddress(this.spot);
    this.hasBegun = true;
    const record = await store.load("review");
    if (this.running) return;
    this.spot = address;
    if (record?.reviewed && record.site === SITE_VERSION) this.show(record, record.reviewed, true);
    else if (record) this.run(record);
    this.draw();
  }

  press(event: KeyboardEvent): void {
    if (!this.isOpening) this.shown?.view.press(event);
  }

  async open(source: File, side: Side = "both"): Promise<void> {
    try {
      const file = await readFile(source, MOST_MEGABYTES);
      this.hasBegun = true;
      this.run({ name: source.name, file, side }, true);
      location.hash = REVIEW_ADDRESS;
    } catch (error) {
      tell("No review", `${source.name} cannot be reviewed: ${(error as Error).message}.`);
    }
  }

  /** The review on show stays until the record has proved readable. */
  private run(record: Source, isNew = false): void {
    const stop = () => {
      this.running = undefined;
      this.engine.end();
    };
    const take = (reviewed: Reviewed, isWhole: boolean) => {
      const isFirst = this.shown?.record !== record;
      if (isFirst && isNew) this.keepAddress("");
      if (isFirst || isWhole)
        void store.save("review", isWhole ? { ...record, reviewed, site: SITE_VERSION } : record);
      this.show(record, reviewed, isWhole);
    };
    this.running = record;
    this.meter.removeAttribute("value");
    this.engine.send("review", FLAGS, {
      attachment: record.file,
      onProgress: ({ share, reviewed }) => {
        this.meter.value = share;
        if (reviewed) take(reviewed, false);
      },
      onReply: (reviewed) => {
        stop();
        take(reviewed, true);
        this.draw();
      },
      onFailure: (why) => {
        stop();
        this.draw();
        tell("No review", `${record.name} cannot be reviewed: ${why}.`);
      },
    });
    this.draw();
  }

  private show(record: Source, reviewed: Reviewed, isWhole: boolean): void {
    if (this.shown?.record === record) {
      this.shown.view.update(reviewed.review, !isWhole);
      Object.assign(this.shown, { reviewed, isWhole });
      return;
    }
    const view = new ReviewView(reviewed.review, {
      address: this.spot,
      keepAddress: (spot) => this.keepAddress(spot),
      side: record.side,
      isPartial: !isWhole,
    });
    [this.shown, this.isOpening] = [{ record, view, reviewed, isWhole }, false];
    this.draw();
  }

  private keepAddress(spot: string): void {
    this.spot = spot;
    if (!location.hash.startsWith(REVIEW_ADDRESS)) return;
    history.replaceState(null, "", spot ? `${REVIEW_ADDRESS}&${spot}` : REVIEW_ADDRESS);
  }

  private cancel(): void {
    this.engine.cancel();
    this.running = undefined;
    // A reload is not to start it again.
    if (this.shown && !this.shown.isWhole) void store.save("review", undefined);
    this.draw();
  }

  private draw(): void {
    const { shown, running } = this;
    const toggleOpener = () => {
      this.isOpening = !this.isOpening;
      this.draw();
    };
    const save = () =>
      shown &&
      saveFile(`${shown.record.name.replace(/\.[^.]*$/, "")}-review.sgf`, shown.reviewed.sgf);
    if (running) {
      fill(
        this.bar,
        html("span", { class: "busy" }, "Reviewing"),
        this.meter,
        button({}, () => this.cancel(), "Cancel"),
      );
    } else if (shown) {
      fill(
        this.bar,
        html("span", { class: "name quiet" }, shown.isWhole ? shown.record.name : "Stopped early"),
        !shown.isWhole && button({}, () => this.run(shown.record), "Restart"),
        button({}, save, "Save SGF"),
        button({}, toggleOpener, this.isOpening ? "Back to the review" : "Open another"),
      );
    }
    const view = this.isOpening ? undefined : shown?.view;
    const [body, holder] = view ? [view.element, view.panel] : [this.opener, this.opener];
    this.bar.hidden = !shown && !running;
    if (this.bar.parentElement !== holder) holder.prepend(this.bar);
    // Putting the view back would lose its scrolling and the focus.
    if (this.element.firstElementChild !== body) fill(this.element, body);
  }
}
