import { html } from "../dom";
import { showDialog } from "./dialog";
import type { View } from "./protocol";

const CONTROLS: View["help"][number] = {
  title: "Controls",
  entries: [
    [
      "Finger",
      "Tap a point. On a large board the first tap only aims: slide or tap to correct it, then tap the same point again or press Play.",
    ],
    [
      "Keys",
      "The arrows move over the board, and Enter plays. P passes, H gives a hint and U takes back.",
    ],
    [
      "Count",
      "It takes the board as it stands, with every stone alive. So one stone on an empty board owns all of it.",
    ],
    [
      "Your data",
      "Games stay in this browser, and nothing is sent anywhere. After the first visit the site works offline.",
    ],
  ],
};

export function showHelp({ help }: View): void {
  const sections = [...help, CONTROLS].flatMap(({ title, entries }) => [
    html("h2", {}, title),
    html(
      "dl",
      {},
      ...entries.flatMap(([term, text]) => [html("dt", {}, term), html("dd", {}, text)]),
    ),
  ]);
  showDialog("How to play", ...sections);
}
