// The expression's tree, and the words that each node attended to.

import { byId, fill, toggleButton } from "./dom.js";
import { drawClauses, drawTree } from "./figures.js";
import { say } from "./words.js";

let shown, chosen, drawn;

// One for each question. Some may have none.
export function showExplanations(explanations, part = explanations.findIndex(Boolean)) {
  if (shown !== explanations[part]) chosen = 0;
  shown = explanations[part];
  byId("inside").hidden = !shown;
  if (!shown) return;
  const button = (place) => {
    const choosePart = () => {
      showExplanations(explanations, place);
      byId("part-choice").querySelector("[aria-pressed=true]").focus();
    };
    return toggleButton(place === part, choosePart, say("question", { number: place + 1 }));
  };
  fill("part-choice", ...explanations.map((one, place) => one && explanations.length > 1 && button(place)));
  byId("parser").textContent = say(shown.parser === "none" ? "no_arcs" : "arcs", shown);
  showTree(shown.nodes);
  showClauses();
}

function showTree(nodes) {
  const buttons = drawTree(byId("tree"), nodes);
  const inColumn = (column) => nodes.findIndex((node) => node.column === (column + nodes.length) % nodes.length);
  buttons.forEach((button, place) => {
    const { column, parent } = nodes[place];
    const child = nodes[place + 1]?.parent === place ? place + 1 : place;
    const moves = { ArrowLeft: inColumn(column - 1), ArrowRight: inColumn(column + 1), ArrowUp: parent ?? place, ArrowDown: child };
    button.addEventListener("click", () => choose(place));
    button.addEventListener("keydown", (event) => {
      if (!(event.key in moves)) return;
      event.preventDefault();
      choose(moves[event.key]);
      buttons[chosen].focus();
    });
  });
}

function showClauses() {
  drawn = drawClauses(byId("clauses"), shown.words, shown.parser !== "none");
  choose(chosen);
}

function choose(node) {
  chosen = node;
  byId("tree").querySelectorAll(".node").forEach((button, place) => {
    button.setAttribute("aria-checked", place === chosen);
    button.setAttribute("tabindex", place === chosen ? 0 : -1);
  });
  const { words, nodes } = shown;
  const { attention, copied_from: source, sign: symbol, value } = nodes[chosen];
  const caption = [source === null ? say("generated", { symbol }) : say("copied", { symbol, number: words[source].clause + 1 })];
  if (nodes[chosen + 1]?.parent === chosen) caption.push(say("node_value", { value }));
  drawn.words.forEach((word, place) => word.classList.toggle("source", place === source));
  drawn.clauses.forEach((clause, place) => {
    const weight = attention ? `${Math.round(100 * attention.clauses[place])}%` : "";
    clause.firstChild.textContent = `${say("clause", { number: place + 1 })}${weight && " · "}${weight}`;
    clause.style.setProperty("--weight", weight);
  });
  if (attention) {
    const peak = Math.max(...attention.words);
    drawn.words.forEach((word, place) => (word.firstChild.style.fillOpacity = attention.words[place] / peak));
    caption.push(say("attended", { word: words[attention.words.indexOf(peak)].text }));
  }
  byId("node").textContent = caption.join(" ");
}

let width = 0;
new ResizeObserver(([{ contentRect }]) => {
  if (shown && contentRect.width !== width) requestAnimationFrame(() => shown && showClauses());
  width = contentRect.width;
}).observe(byId("clauses"));
