// The start of the site: it joins the screens, and follows the address.

import { button, fill, html, set } from "../dom";
import { Core } from "./core";
import { datedName } from "./disk";
import { compileCore, fetchNetworks } from "./downloads";
import { Engine } from "./engine";
import { GamesScreen } from "./games-screen";
import { showHelp } from "./help";
import { NetworkCard } from "./network-card";
import { PlayScreen } from "./play-screen";
import type { Kept } from "./protocol";
import { ReviewScreen } from "./review-screen";
import { Table } from "./table";

interface Screen {
  element: HTMLElement;
  /** `address` is what follows the screen's name. */
  enter?(address: string): unknown;
  press?(event: KeyboardEvent): void;
}

function route(screens: Record<string, Screen>, home: Screen, help: HTMLElement): void {
  const links = Object.keys(screens).map((name) =>
    html("a", { href: `#${name.toLowerCase()}` }, name),
  );
  document.querySelector("body > header")?.append(html("nav", {}, ...links, help));
  let shown = home;
  const follow = () => {
    const [name, ...rest] = location.hash.slice(1).split("&");
    shown = Object.entries(screens).find(([title]) => title.toLowerCase() === name)?.[1] ?? home;
    document.querySelector("main")?.replaceWith(shown.element);
    for (const link of links)
      set(link, { "aria-current": screens[link.text] === shown ? "page" : undefined });
    shown.enter?.(rest.join("&"));
  };
  addEventListener("hashchange", follow);
  addEventListener("keydown", (event) => shown.press?.(event));
  follow();
}

function acceptRecords(open: (file: File) => unknown): void {
  addEventListener("dragover", (event) => event.preventDefault());
  const take = (event: Event, data: DataTransfer | null) => {
    const text = data?.getData("text/plain") ?? "";
    const file =
      data?.files[0] ?? (/^\s*\(\s*;/.test(text) ? new File([text], "pasted.sgf") : undefined);
    if (!file) return;
    event.preventDefault();
    open(file);
  };
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("paste", (event) => take(event, event.clipboardData));
}

async function start(): Promise<void> {
  const core = await Core.start(await compileCore("play"));
  const network = new NetworkCard();
  const table = new Table(core, new Engine("play", network.file));
  const reviewing = new ReviewScreen(new Engine("review", network.file), network.element);
  const review = ({ sgf, players: { opponent, person } }: Kept) => {
    const side = opponent === "friend" ? "both" : person === "black" ? "B" : "W";
    void reviewing.open(new File([sgf], `${datedName(Date.now())}.sgf`), side);
  };
  const playing = new PlayScreen(table, review);
  const screens = { Play: playing, Review: reviewing, Games: new GamesScreen(core, table, review) };
  route(
    screens,
    playing,
    button({}, () => showHelp(table.view), "Help"),
  );
  acceptRecords((file) => reviewing.open(file));
  // In this order the service worker finds the networks in the browser's cache. A failure leaves
  // the site as it is, and a network is asked for again when it is needed.
  fetchNetworks()
    .then(() => navigator.serviceWorker?.register("service-worker.js"))
    .catch(() => undefined);
}

start().catch((error: Error) => {
  const words = `kosumi could not start: ${error.message}. It needs a connection on the first visit, and a browser of 2023 or later.`;
  const main = document.querySelector("main");
  if (main) fill(main, html("p", { class: "warning", role: "alert" }, words));
});
