// The shapes on a board.

import { svg } from "../dom";
import { columnLetter, type Color, type Grid, type Picture } from "./picture";

/** From one line to the next, in the drawing's units. */
export const PITCH = 40;
const STONE = 0.485 * PITCH;

export function centre({ width }: Grid, point: number): [number, number] {
  return [(point % width) * PITCH, Math.floor(point / width) * PITCH];
}

function at(grid: Grid, point: number): { transform: string } {
  return { transform: `translate(${centre(grid, point).join(" ")})` };
}

/** The drawing's left, top, width and height. */
export function frame(grid: Grid, hasLabels: boolean): [number, number, number, number] {
  const rim = 0.56 * PITCH + (hasLabels ? 1.45 * labelSize(grid) : 0.1 * PITCH);
  return [-rim, -rim, (grid.width - 1) * PITCH + 2 * rim, (grid.height - 1) * PITCH + 2 * rim];
}

function labelSize({ width, height }: Grid): number {
  return 3.5 + 0.68 * Math.max(width, height);
}

/** The paints whose names begin with `id`. */
export function paints(id: string): SVGElement {
  const gradient = (name: string, place: Record<string, number>, stops: [number, string][]) =>
    svg(
      "radialGradient",
      { id: id + name, ...place },
      ...stops.map(([offset, color]) => svg("stop", { offset, "stop-color": color })),
    );
  const lit = { cx: 0.36, cy: 0.3, r: 0.8 };
  return svg(
    "defs",
    {},
    gradient("B", lit, [
      [0, "#6a6d72"],
      [0.3, "#2b2d31"],
      [1, "#050506"],
    ]),
    gradient("W", lit, [
      [0, "#fff"],
      [0.55, "#f1efe9"],
      [1, "#b9b5aa"],
    ]),
    gradient("shadow", {}, [
      [0.72, "#2a160088"],
      [1, "#2a160000"],
    ]),
  );
}

export function lines(grid: Grid, hasLabels: boolean): SVGElement[] {
  const [right, bottom] = centre(grid, grid.width * grid.height - 1);
  const [size, off] = [labelSize(grid), 0.5 * PITCH + 0.8 * labelSize(grid)];
  const labels = svg("g", { class: "coordinates", "font-size": size, "aria-hidden": true });
  let path = "";
  for (let column = 0; column < grid.width; column++) {
    const x = column * PITCH;
    path += `M${x} 0V${bottom}`;
    labels.append(...[-off, bottom + off].map((y) => svg("text", { x, y }, columnLetter(column))));
  }
  for (let row = 0; row < grid.height; row++) {
    const y = row * PITCH;
    path += `M0 ${y}H${right}`;
    labels.append(...[-off, right + off].map((x) => svg("text", { x, y }, `${grid.height - row}`)));
  }
  const weight = 0.5 + 0.035 * Math.max(grid.width, grid.height);
  return [
    svg("path", { class: "lines", d: path, "stroke-width": weight }),
    svg("rect", { class: "lines", width: right, height: bottom, "stroke-width": 1.9 * weight }),
    ...grid.stars.map((star) =>
      svg("circle", { class: "star", r: 3.4 * weight, ...at(grid, star) }),
    ),
    ...(hasLabels ? [labels] : []),
  ];
}

export function stones(id: string, { grid, stones: board, dead = [] }: Picture): SVGElement[] {
  const [shadows, bodies]: [SVGElement[], SVGElement[]] = [[], []];
  [...board].forEach((color, point) => {
    if (color === ".") return;
    const [place, isDead] = [at(grid, point), dead.includes(point)];
    if (!isDead) {
      shadows.push(
        svg("circle", { ...place, cx: 1.4, cy: 2.2, r: 1.12 * STONE, fill: `url(#${id}shadow)` }),
      );
    }
    const kind = { class: `stone ${color}${isDead ? " dead" : ""}`, "data-point": point };
    bodies.push(svg("circle", { ...place, ...kind, r: STONE, fill: `url(#${id}${color})` }));
  });
  return [...shadows, ...bodies];
}

export function marks(picture: Picture): SVGElement[] {
  const {
    grid,
    stones: board,
    ringed,
    labels = [],
    dead = [],
    triangles = [],
    owners = [],
  } = picture;
  const on = (point: number, kind: string) => ({
    class: `${kind} on-${board[point] === "." ? "wood" : board[point]}`,
    "data-point": point,
    ...at(grid, point),
  });
  const shapes: SVGElement[] = [];
  owners.forEach((share, point) => {
    const [owner, half] = [share > 0 ? "B" : "W", 0.19 * PITCH * Math.abs(share)];
    if (share === 0 || board[point] === owner) return;
    const square = { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: 1.5 };
    shapes.push(svg("rect", { ...on(point, `owner ${owner}`), ...square }));
  });
  for (const point of dead.filter((it) => !owners[it])) {
    shapes.push(svg("path", { ...on(point, "cross"), d: "M-7-7L7 7M7-7L-7 7" }));
  }
  for (const point of triangles.filter((it) => board[it] !== "." && it !== ringed)) {
    shapes.push(svg("path", { ...on(point, "triangle"), d: "M0-10L9 6H-9Z" }));
  }
  for (const { point, text, kind } of labels) {
    const disc = kind === "suggestion" && svg("circle", { r: 0.42 * PITCH });
    shapes.push(svg("g", on(point, kind), disc, svg("text", {}, text)));
  }
  if (typeof ringed === "number" && board[ringed] !== ".") {
    const isNumbered = labels.some(({ point }) => point === ringed);
    shapes.push(svg("circle", { ...on(ringed, "ring"), r: (isNumbered ? 0.93 : 0.54) * STONE }));
  }
  return shapes;
}

/** Where a pick would land. Guides reach the edges, to be seen around a finger. */
export function aim(id: string, picture: Picture, point: number, hasGuides: boolean): SVGElement[] {
  const { grid, picks, stones: board } = picture;
  const [[x, y], [right, bottom]] = [centre(grid, point), centre(grid, board.length - 1)];
  const shapes: SVGElement[] = [];
  if (hasGuides) {
    shapes.push(svg("path", { class: "guides", d: `M${x} 0V${bottom}M0 ${y}H${right}` }));
  }
  if (picks !== "any" && board[point] === ".") {
    const color: Color = picks ?? "B";
    shapes.push(
      svg("circle", { class: "ghost", cx: x, cy: y, r: STONE, fill: `url(#${id}${color})` }),
    );
  }
  if (hasGuides) shapes.push(svg("circle", { class: "cursor", cx: x, cy: y, r: STONE + 1 }));
  return shapes;
}
