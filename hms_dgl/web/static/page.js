import { drawClauses, drawTree } from "./figures.js";

const byId = (id) => document.getElementById(id);
const percent = (chance) => `${Math.min(99, Math.round(100 * chance))}%`;
let latest = 0;

async function solve() {
  const request = ++latest;
  byId("result").setAttribute("aria-busy", true);
  let body;
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" } };
    body = await (await fetch("explain", { ...options, body: JSON.stringify({ text: byId("text").value }) })).json();
  } catch {
    body = { detail: "the server does not answer. Is hms serve still running?" };
  }
  if (request !== latest) return;
  byId("result").setAttribute("aria-busy", false);
  byId("result").hidden = !body.solution;
  byId("message").hidden = Boolean(body.solution);
  if (body.solution) {
    showSolution(body.solution);
    showExplanation(body.explanation, body.solution.language);
  } else {
    byId("message").textContent = `Not solved: ${body.reason ?? body.detail}`;
  }
}

function readable({ answer, exact }) {
  if (!exact.includes("/")) return exact;
  const rounded = Number(answer.toPrecision(10));
  return rounded === answer ? String(answer) : `${exact.length < 16 ? exact : ""} ≈ ${Number(answer.toPrecision(4))}`;
}

function showList(id, lines) {
  byId(id).replaceChildren(...lines.map((line) => Object.assign(document.createElement("li"), { textContent: line })));
  byId(`${id}-title`).hidden = !lines.length;
}

function showSolution(solution) {
  byId("answer").textContent = readable(solution);
  byId("status").textContent = `${solution.status}, ${percent(solution.confidence)} confident`;
  byId("status").className = solution.status;
  byId("reason").textContent = solution.reason ? `Check this one: ${solution.reason}.` : "";
  byId("expression").textContent = solution.expression;
  showList("steps", solution.steps);
  const others = solution.alternatives.filter((one) => one.confidence >= 0.01 || solution.status === "unsure");
  showList("alternatives", others.map((one) => `${one.expression} = ${readable(one)} (${percent(one.confidence)})`));
}

function showExplanation({ parser, words, nodes }, language) {
  const parsed = parser !== "none";
  byId("parser").textContent = parsed
    ? `Arcs lead from each word to its head, as parsed by ${parser}. Amber shows the chosen node's attention.`
    : "Amber shows the chosen node's attention. For dependency arcs, install a parser: see hms doctor.";
  byId("clauses").lang = language;
  const drawn = drawClauses(byId("clauses"), words, parsed);
  const buttons = drawTree(byId("tree"), nodes);
  const inColumn = (column) => nodes.findIndex((node) => node.column === (column + nodes.length) % nodes.length);

  function choose(chosen) {
    buttons.forEach((button, place) => {
      button.setAttribute("aria-checked", place === chosen);
      button.setAttribute("tabindex", place === chosen ? 0 : -1);
    });
    lightUp(nodes[chosen], words, drawn);
  }

  buttons.forEach((button, place) => {
    const { column, parent } = nodes[place];
    const child = nodes[place + 1]?.parent === place ? place + 1 : place;
    const moves = { ArrowLeft: inColumn(column - 1), ArrowRight: inColumn(column + 1), ArrowUp: parent ?? place, ArrowDown: child };
    button.addEventListener("click", () => choose(place));
    button.addEventListener("keydown", (event) => {
      if (!(event.key in moves)) return;
      event.preventDefault();
      choose(moves[event.key]);
      buttons[moves[event.key]].focus();
    });
  });
  choose(0);
}

function lightUp(node, words, drawn) {
  const { attention, copied_from: source } = node;
  const parts = [`${node.symbol} was ${source === null ? "generated" : `copied from clause ${words[source].clause + 1}`}.`];
  if (!node.symbol.match(/\d/)) parts.push(`Its value is ${node.value}.`);
  drawn.words.forEach((word, place) => word.classList.toggle("source", place === source));
  if (attention) {
    const peak = Math.max(...attention.words);
    drawn.words.forEach((word, place) => (word.firstChild.style.fillOpacity = attention.words[place] / peak));
    drawn.clauses.forEach((clause, place) => {
      clause.firstChild.textContent = `${Math.round(100 * attention.clauses[place])}%`;
      clause.style.setProperty("--weight", clause.firstChild.textContent);
    });
    parts.push(`It attended most to “${words[attention.words.indexOf(peak)].text}”.`);
  }
  byId("node").textContent = parts.join(" ");
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  solve();
});
byId("text").addEventListener("keydown", (event) => {
  // While Chinese is being composed, Enter picks a character.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("form").requestSubmit();
});
for (const example of document.querySelectorAll(".example")) {
  example.addEventListener("click", () => {
    byId("text").value = example.dataset.text;
    solve();
  });
}
