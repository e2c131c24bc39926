import { button, html, type Child } from "../dom";
import { icon } from "../icons";

/** Shows a dialog, which is gone once it is closed. */
export function showDialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = button(
    { class: "close", "aria-label": "Close" },
    () => dialog.close(),
    icon("close"),
  );
  const heading = html("div", { class: "row spread" }, html("h1", {}, title), close);
  const dialog = html(
    "dialog",
    { "aria-label": title },
    html("div", { class: "stack" }, heading, ...children),
  );
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmThen(question: string, detail: string, verb: string, act: () => void): void {
  const agree = () => {
    dialog.close();
    act();
  };
  const answers = [
    button({}, () => dialog.close(), "Cancel"),
    button({ class: "primary" }, agree, verb),
  ];
  const dialog = showDialog(
    question,
    html("p", {}, detail),
    html("div", { class: "row even" }, ...answers),
  );
}

export function tell(title: string, text: string): void {
  showDialog(title, html("p", { role: "alert" }, text));
}

/** A refusal's words as a sentence of their own. */
export function sentence(words: string): string {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}
