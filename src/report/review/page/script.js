"use strict";
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const { width, height, movesBefore, leadRange, standings, turns, end, players } = JSON.parse(byId("data").textContent);
const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const FILL = { B: "#1f2328", W: "#fff" };
const OTHER = { B: "W", W: "B" };
const CHART = { width: 400, height: 120, left: 38, right: 392, top: 8, bottom: 100 };
// The reviewed moves that are played, and whether to show the last one's better line and the ownership.
const view = { move: 0, better: false, owners: false };

function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.textContent = text;
  return parent.appendChild(element);
}

const place = (point) => [point % width, Math.floor(point / width)];
const nameOf = (point) => (point === null ? "pass" : COLUMNS[point % width] + (height - place(point)[1]));

function label(parent, x, y, text, fill, size) {
  const centred = { "text-anchor": "middle", "dominant-baseline": "central" };
  draw(parent, "text", { x, y, fill, "font-size": size, ...centred }, text);
}

function starLines(side) {
  const near = side < 13 ? 2 : 3;
  return side < 7 ? [] : [near, side - 1 - near, ...(side % 2 && side > 13 ? [(side - 1) / 2] : [])];
}

function drawGrid(board) {
  board.setAttribute("viewBox", `-1.4 -1.4 ${width + 1.2} ${height + 1.2}`);
  draw(board, "rect", { x: -1.4, y: -1.4, width: width + 1.2, height: height + 1.2, fill: "#e3bd74", rx: 0.2 });
  const line = (d) => draw(board, "path", { d, stroke: "#5b4420", "stroke-width": 0.035 });
  for (let x = 0; x < width; x++) {
    line(`M${x} 0V${height - 1}`);
    label(board, x, -0.9, COLUMNS[x], "#5b4420", 0.45);
  }
  for (let y = 0; y < height; y++) {
    line(`M0 ${y}H${width - 1}`);
    label(board, -0.92, y, height - y, "#5b4420", 0.45);
  }
  starLines(width).forEach((cx) => starLines(height).forEach((cy) => draw(board, "circle", { cx, cy, r: 0.1, fill: "#5b4420" })));
}

function drawBoard() {
  const board = byId("board");
  const turn = turns[view.move - 1];
  const showsLine = view.better && turn;
  const shown = showsLine ? turn : turns[view.move];
  const stones = shown ? shown.before : end;
  const circle = (point, r, fill, stroke, thickness) => {
    const [cx, cy] = place(point);
    draw(board, "circle", { cx, cy, r, fill, stroke, "stroke-width": thickness });
  };
  board.replaceChildren();
  drawGrid(board);
  [...stones].forEach((color, point) => color !== "." && circle(point, 0.47, FILL[color], FILL.B, 0.03));
  if (view.owners && shown) {
    [...shown.owners].forEach((digit, point) => {
      const [owner, size, [x, y]] = [digit > 4 ? "B" : "W", 0.11 * Math.abs(digit - 4), place(point)];
      if (size > 0 && stones[point] !== owner) {
        draw(board, "rect", { x: x - size / 2, y: y - size / 2, width: size, height: size, fill: FILL[owner], opacity: 0.8 });
      }
    });
  }
  if (showsLine) {
    turn.line.forEach((point, i) => {
      if (point === null || turn.line.indexOf(point) < i) return;
      const color = i % 2 ? OTHER[turn.color] : turn.color;
      circle(point, 0.44, FILL[color], "#1a7f37", i ? 0.07 : 0.16);
      label(board, ...place(point), i + 1, FILL[OTHER[color]], 0.58);
    });
  }
  if (turn && turn.point !== null) {
    if (showsLine) circle(turn.point, 0.42, "none", "#d1242f", 0.14);
    else circle(turn.point, 0.22, "none", FILL[OTHER[turn.color]], 0.08);
  }
}

// `level` takes a standing to the range from 0 to 1.
function drawChart(chart, level, labels) {
  const x = (move) => CHART.left + ((CHART.right - CHART.left) * move) / turns.length;
  const y = (share) => CHART.bottom - (CHART.bottom - CHART.top) * Math.max(0, Math.min(1, share));
  const curve = standings.map((standing, move) => `${x(move)},${y(level(standing))}`).join(" ");
  chart.replaceChildren();
  chart.setAttribute("viewBox", `0 0 ${CHART.width} ${CHART.height}`);
  draw(chart, "polygon", { points: `${curve} ${CHART.right},${y(0.5)} ${CHART.left},${y(0.5)}`, fill: "#dcebfa" });
  labels.forEach((text, i) => {
    draw(chart, "path", { d: `M${CHART.left} ${y(i / 2)}H${CHART.right}`, stroke: i === 1 ? "#8c959f" : "#d8dee4" });
    label(chart, CHART.left / 2 - 2, y(i / 2), text, "#59636e", 11);
  });
  draw(chart, "polyline", { points: curve, fill: "none", stroke: "#0969da", "stroke-width": 1.5 });
  for (const { move } of players.flatMap((player) => player.costliest)) {
    const [cy, fill] = [y(level(standings[move])), FILL[turns[move - 1].color]];
    draw(chart, "circle", { cx: x(move), cy, r: 3, fill, stroke: FILL.B });
  }
  draw(chart, "path", { d: `M${x(view.move)} ${CHART.top}V${CHART.bottom + 4}`, stroke: "#d1242f" });
  label(chart, Math.min(x(view.move), CHART.right - 4), CHART.bottom + 12, movesBefore + view.move, "#d1242f", 11);
}

function describe(move) {
  const { point, line, lost } = turns[move - 1];
  const verdict = lost > 0 ? `lost ${(lost / 10).toFixed(1)} points; better ${nameOf(line[0])}` : "lost nothing";
  return `Move ${movesBefore + move}, ${nameOf(point)}, ${verdict}.`;
}

function show(changes) {
  Object.assign(view, changes);
  view.move = Math.max(0, Math.min(turns.length, view.move));
  const [winRate, lead] = standings[view.move];
  const standing = `Black wins ${Math.round(winRate / 10)}%, ${lead < 0 ? "W" : "B"}+${Math.abs(lead / 10).toFixed(1)}.`;
  byId("caption").textContent = `${view.move ? describe(view.move) : "Before the first move."} ${standing}`;
  ["better", "owners"].forEach((name) => byId(name).setAttribute("aria-pressed", view[name]));
  drawBoard();
  drawChart(byId("win-rate"), ([chance]) => chance / 1000, ["0%", "50%", "100%"]);
  drawChart(byId("lead"), ([, points]) => 0.5 + points / 20 / leadRange, [`−${leadRange}`, "0", `+${leadRange}`]);
}

const step = (moves) => show({ move: view.move + moves, better: false });
const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ArrowUp: () => step(-10),
  ArrowDown: () => step(10),
  Home: () => step(-turns.length),
  End: () => step(turns.length),
  b: () => show({ better: !view.better }),
  o: () => show({ owners: !view.owners }),
};
document.addEventListener("keydown", (event) => {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
document.querySelectorAll("nav button").forEach((button) => {
  button.addEventListener("click", KEYS[button.getAttribute("data-key") ?? ""]);
});
[byId("win-rate"), byId("lead")].forEach((chart) => {
  chart.addEventListener("click", ({ clientX }) => {
    const box = chart.getBoundingClientRect();
    const x = ((clientX - box.left) / box.width) * CHART.width;
    step(Math.round(((x - CHART.left) / (CHART.right - CHART.left)) * turns.length) - view.move);
  });
});
for (const { name, means, costliest } of players) {
  draw(byId("players"), "h2", {}, name);
  draw(byId("players"), "p", {}, means);
  for (const { move, note } of costliest) {
    draw(byId("players"), "button", {}, `${describe(move)} ${note ?? ""}`).addEventListener("click", () => {
      show({ move, better: true, owners: true });
      byId("viewer").scrollIntoView({ block: "nearest" });
    });
  }
}
show({});
