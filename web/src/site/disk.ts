// Files to and from the user's disk.

import { button, html } from "../dom";

/** Any kind can be chosen, since phones grey out the endings that they do not know. */
export function fileButton(label: string, kind: string, onFile: (file: File) => void): HTMLElement {
  const input = html("input", { type: "file", hidden: true, "aria-label": label });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) onFile(file);
    input.value = "";
  });
  return html(
    "span",
    { class: "file" },
    button({ class: kind }, () => input.click(), label),
    input,
  );
}

export async function readFile(file: Blob, mostMegabytes: number): Promise<ArrayBuffer> {
  if (file.size > mostMegabytes * 2 ** 20) throw new Error(`it is larger than ${mostMegabytes} MB`);
  return file.arrayBuffer().catch(() => Promise.reject(new Error("it cannot be read as a file")));
}

export function saveFile(name: string, text: string): void {
  const type = name.endsWith(".sgf") ? "application/x-go-sgf" : "application/json";
  const address = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** Such as `kosumi-2026-03-01-1430`, in local time. */
export function datedName(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toJSON() ?? "";
  return `kosumi-${local.slice(0, 16).replace("T", "-").replace(":", "")}`;
}
