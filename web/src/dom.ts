// Making elements. A string child is always text, never markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function set<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, String(value));
    }
  }
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(set(document.createElement(tag), attributes), ...children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

export function button(
  attributes: Attributes,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** As `fill`, but the focus passes to the new control with the same `data-key`. */
export function refill(element: Element, ...children: Child[]): void {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-key");
  fill(element, ...children);
  if (key) {
    element.querySelector<HTMLElement>(`[data-key="${key}"]`)?.focus({ preventScroll: true });
  }
}

/** One of several, as a row of buttons. */
export function choices<T extends string>(
  label: string,
  options: readonly (readonly [T, string])[],
  chosen: string,
  choose: (value: T) => void,
): HTMLElement {
  const buttons = options.map(([value, text]) =>
    button({ "aria-pressed": value === chosen, "data-key": value }, () => choose(value), text),
  );
  return html("div", { class: "choices", role: "group", "aria-label": label }, ...buttons);
}

/** Whether a key press belongs to a field, a dialog or the browser. */
export function isTaken(event: KeyboardEvent): boolean {
  const inField =
    event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  return (
    Boolean(inField) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey
  );
}
