// The two drawings. A problem's text only ever goes into textContent.

import { element } from "./dom.js";

const MARGIN = 20; // of a clause, around its lines
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "600 16px system-ui, sans-serif";
const widthOf = (text) => Math.ceil(ruler.measureText(text).width);

function shape(parent, name, attributes = {}, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.textContent = text;
  return parent.appendChild(made);
}

function labelledBox(parent, attributes, text, x, y, width, height) {
  const group = shape(parent, "g", attributes);
  shape(group, "rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 });
  shape(group, "text", { x, y }, text);
  return group;
}

// Returns the nodes' elements.
export function drawTree(svg, nodes) {
  const widths = nodes.map((node) => Math.max(40, widthOf(node.sign) + 16));
  const step = Math.max(...widths) / 2 + 6;
  const x = (node) => (node.column + 1) * step;
  const y = (node) => node.depth * 56 + 26;
  svg.replaceChildren();
  svg.setAttribute("width", (nodes.length + 1) * step);
  svg.setAttribute("height", Math.max(...nodes.map(y)) + 26);
  for (const node of nodes.filter((one) => one.parent !== null)) {
    shape(svg, "line", { x1: x(node), y1: y(node), x2: x(nodes[node.parent]), y2: y(nodes[node.parent]) });
  }
  return nodes.map((node, place) => {
    const attributes = { class: node.copied_from === null ? "node" : "node copied", role: "radio" };
    return labelledBox(svg, attributes, node.sign, x(node), y(node), widths[place], 38);
  });
}

// Returns the clauses' and the words' elements.
export function drawClauses(holder, words, withArcs) {
  const drawn = { clauses: [], words: [] };
  const room = holder.clientWidth - MARGIN;
  for (let clause = 0; clause <= words.at(-1).clause; clause++) {
    const row = element("div", { className: "clause" }, element("div", { className: "hint" }));
    const own = words.filter((word) => word.clause === clause);
    drawn.words.push(...drawClause(row, own, drawn.words.length, withArcs, room));
    drawn.clauses.push(row);
  }
  holder.replaceChildren(...drawn.clauses);
  return drawn;
}

// The clause is laid out as one long line and then cut, so an arc that leaves one line carries on in the next.
function drawClause(row, words, first, withArcs, room) {
  const lines = [];
  let end = 0;
  const boxes = words.map((word) => {
    const width = widthOf(word.text) + 8;
    const box = { word, width, middle: end + 1 + width / 2 };
    if (!lines.length || end + width + 2 - lines.at(-1).start > room) lines.push({ start: end, boxes: [] });
    lines.at(-1).boxes.push(box);
    lines.at(-1).end = end += width + 2;
    return box;
  });
  const arcs = boxes.flatMap(({ word, middle: from }, place) => {
    if (!withArcs || word.head === null) return [];
    const head = boxes[word.head - first].middle;
    return { from, to: head + 5 * Math.sign(from - head), rise: 10 + 9 * Math.sqrt(Math.abs(word.head - first - place)), word };
  });
  return lines.flatMap((line) => drawLine(row, line, arcs));
}

function drawLine(row, { start, end, boxes }, allArcs) {
  const arcs = allArcs.filter(({ from, to }) => Math.max(from, to) > start && Math.min(from, to) < end);
  const base = Math.max(0, ...arcs.map((arc) => arc.rise)) * 0.75 + 2;
  const svg = shape(row, "svg", { width: end - start, height: base + 29, viewBox: `${start} 0 ${end - start} ${base + 29}` });
  for (const { from, to, rise, word } of arcs) {
    const d = `M${from} ${base} C${from} ${base - rise} ${to} ${base - rise} ${to} ${base}`;
    shape(shape(svg, "path", { class: "arc", d }), "title", {}, word.relation);
    shape(svg, "path", { class: "arrow", d: `M${to} ${base + 1} l-3 -6 h6 z` });
  }
  return boxes.map(({ word, middle, width }) =>
    labelledBox(svg, { class: word.is_quantity ? "word quantity" : "word" }, word.text, middle, base + 14, width, 26));
}
