import { svg } from "./dom";

const PATHS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7",
  pass: "M4 12h13M12 6l6 6-6 6M21 5v14",
  hint: "M9.5 21h5M9 17.5h6c0-3 3-4 3-8.5a6 6 0 0 0-12 0c0 4.5 3 5.5 3 8.5",
  undo: "M8 4L3 9l5 5M3 9h11a6 6 0 0 1 0 12h-3",
  resign: "M5 21V4M5 4h14l-3 4.5 3 4.5H5",
  close: "M6 6l12 12M18 6L6 18",
};

export type Icon = keyof typeof PATHS;

export function icon(name: Icon): SVGElement {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
