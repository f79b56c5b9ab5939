// Solving one problem.

import { answerCards, markedText } from "./answer.js";
import { byId, element, fill } from "./dom.js";
import { showExplanations } from "./inside.js";
import { asFailure, post } from "./server.js";
import { say, whenTranslated } from "./words.js";

let request, reply, failure;

async function solve() {
  request?.abort();
  const { signal } = (request = new AbortController());
  sessionStorage.text = sessionStorage.solved = byId("text").value;
  showWorking(true);
  let outcome;
  try {
    const body = JSON.stringify({ text: byId("text").value });
    outcome = [await (await post("explain", "application/json", body, signal)).json(), null];
  } catch (error) {
    outcome = [null, asFailure(error)];
  }
  if (signal.aborted) return;
  [reply, failure] = outcome;
  showWorking(false);
  draw();
}

function showWorking(isWorking) {
  byId("working").hidden = !isWorking;
  if (isWorking) byId("result").hidden = byId("message").hidden = true;
}

function draw() {
  if (!byId("working").hidden) return;
  fill("message", ...(failure ? [element("h2", {}, say("not_solved")), element("p", {}, failure.text)] : []));
  byId("result").hidden = !reply;
  if (!reply) return;
  const { solution, explanation, parts } = reply;
  fill("answers", ...answerCards(solution));
  fill("marked", ...markedText(solution));
  byId("numbers").hidden = !solution.quantities.length;
  byId("marked").lang = byId("clauses").lang = solution.language;
  // A sum that was computed exactly has a tree, but nothing that a model read.
  showExplanations((parts.length ? parts : [explanation]).map((one, place) => (solution.parts[place] ?? solution).confidence < 1 && one));
}

whenTranslated(draw);
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  solve();
});
byId("text").addEventListener("input", () => (sessionStorage.text = byId("text").value));
byId("text").addEventListener("keydown", (event) => {
  // While Chinese is being composed, Enter picks a character. Safari says so only by the key's code.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  byId("form").requestSubmit();
});
for (const example of document.querySelectorAll(".example")) {
  example.addEventListener("click", () => {
    byId("text").value = say(`${example.dataset.say}_text`);
    solve();
  });
}

byId("text").value = sessionStorage.text ?? "";
if (sessionStorage.text && sessionStorage.text === sessionStorage.solved) solve();
