// The two drawings. A problem's text only ever goes into textContent.

const SIGNS = { "-": "−", "*": "×", "/": "÷" };
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "600 16px system-ui, sans-serif";
const widthOf = (text) => Math.ceil(ruler.measureText(text).width);

function shape(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function labelledBox(parent, attributes, text, x, y, width, height) {
  const group = shape(parent, "g", attributes);
  shape(group, "rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 });
  shape(group, "text", { x, y }, text);
  return group;
}

// Returns the nodes' elements.
export function drawTree(svg, nodes) {
  const widths = nodes.map((node) => Math.max(40, widthOf(node.symbol) + 16));
  const step = Math.max(...widths) / 2 + 10;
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
    return labelledBox(svg, attributes, SIGNS[node.symbol] ?? node.symbol, x(node), y(node), widths[place], 38);
  });
}

// Returns the clauses' and the words' elements.
export function drawClauses(holder, words, withArcs) {
  const drawn = { clauses: [], words: [] };
  holder.replaceChildren();
  for (let clause = 0; clause <= words.at(-1).clause; clause++) {
    const row = holder.appendChild(Object.assign(document.createElement("div"), { className: "clause" }));
    row.append(Object.assign(document.createElement("span"), { className: "hint" }));
    const scroller = row.appendChild(Object.assign(document.createElement("div"), { className: "scroll" }));
    const own = words.filter((word) => word.clause === clause);
    drawn.words.push(...drawClause(shape(scroller, "svg"), own, drawn.words.length, withArcs));
    drawn.clauses.push(row);
  }
  return drawn;
}

function drawClause(svg, words, first, withArcs) {
  const widths = words.map((word) => widthOf(word.text) + 10);
  let end = 2;
  const middles = widths.map((width) => (end += width + 3) - 3 - width / 2);
  const rise = (word, place) => (withArcs && word.head !== null ? 10 + 9 * Math.sqrt(Math.abs(word.head - first - place)) : 0);
  const base = Math.max(...words.map(rise)) * 0.75 + 4;
  svg.setAttribute("width", end);
  svg.setAttribute("height", base + 30);
  return words.map((word, place) => {
    if (rise(word, place)) {
      const [from, head, top] = [middles[place], middles[word.head - first], base - rise(word, place)];
      const to = head + 5 * Math.sign(from - head);
      const arc = shape(svg, "path", { class: "arc", d: `M${from} ${base} C${from} ${top} ${to} ${top} ${to} ${base}` });
      shape(arc, "title", {}, word.relation);
      shape(svg, "path", { class: "arrow", d: `M${to} ${base + 1} l-3 -6 h6 z` });
    }
    const attributes = { class: word.is_quantity ? "word quantity" : "word" };
    return labelledBox(svg, attributes, word.text, middles[place], base + 14, widths[place], 26);
  });
}
