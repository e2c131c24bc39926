// The user's own KataGo network.

import { button, fill, html } from "../dom";
import { fileButton, readFile } from "./disk";
import { Engine } from "./engine";
import * as store from "./files-store";

/** The largest published networks are under half of this. */
const MOST_MEGABYTES = 1024;

export class NetworkCard {
  readonly element = html("section", { class: "card stack network" });
  private chosen = store.load("network");
  private readonly reader = new Engine("play", async () => undefined);

  constructor() {
    void this.draw();
  }

  readonly file = async (): Promise<ArrayBuffer | undefined> => (await this.chosen)?.file;

  private open(file: File): void {
    const refuse = (why: string) =>
      void this.draw(`${file.name} cannot be used: ${why}.`, "warning");
    const check = (attachment: ArrayBuffer) =>
      this.reader.send("useNetwork", null, {
        attachment,
        onReply: (name) => void this.choose({ name, file: attachment }),
        onFailure: (why, isRefusal) =>
          refuse(isRefusal ? why : "it does not fit in this browser's memory"),
      });
    void this.draw(`Reading ${file.name}`, "busy");
    readFile(file, MOST_MEGABYTES).then(check, (error: Error) => refuse(error.message));
  }

  private async choose(network: store.Files["network"] | undefined): Promise<void> {
    this.reader.end();
    this.chosen = Promise.resolve(network);
    const isKept = await store.save("network", network);
    await this.draw(
      isKept ? "" : "This browser will not store it, so it lasts only until the page is closed.",
      "warning",
    );
  }

  private async draw(news = "", kind = ""): Promise<void> {
    const network = await this.chosen;
    fill(
      this.element,
      html("h2", {}, "Network"),
      html(
        "p",
        {},
        network
          ? `${network.name} judges reviews. It also gives hints and plays Max where it is fast enough.`
          : "The built-in networks are in use. A KataGo network (.bin.gz) from your disk judges better, and more slowly.",
      ),
      html(
        "div",
        { class: "row" },
        fileButton("Open a KataGo network", "", (file) => this.open(file)),
        network && button({}, () => void this.choose(undefined), "Forget it"),
      ),
      news && html("p", { class: kind, role: "status" }, news),
    );
  }
}
