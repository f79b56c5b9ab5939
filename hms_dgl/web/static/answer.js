// A solution, as a teacher reads it.

import { element } from "./dom.js";
import { percent, say, sayReason } from "./words.js";

const REAL_CHANCE = 0.05;

const number = (value) =>
  value.toLocaleString("en", { maximumFractionDigits: 2, maximumSignificantDigits: 4, roundingPriority: "morePrecision" });
const list = (name, className, lines) => element(name, { className }, ...lines.map((line) => element("li", {}, line)));

// The answer and its working. One that is doubted gives the reason, and keeps the guess folded away.
export function answerOf(solution) {
  if (solution.status === "refused") return [element("p", { className: "reason" }, sayReason(solution))];
  const option = solution.choice && element("span", { className: "option" }, say("option", { label: solution.choice }));
  const working = [solution.steps.length > 0 && list("ol", "steps", solution.steps), ...runnersUp(solution)];
  const sureness = say(solution.confidence === 1 ? "exactly" : "confident", { chance: percent(solution.confidence) });
  const chance = element("span", { className: "hint" }, sureness);
  if (solution.status === "solved") {
    const answer = element("output", { lang: solution.language }, solution.display);
    return [element("p", { className: "answer" }, option, answer, chance), ...working];
  }
  const guess = element("p", { className: "guess" }, say("guess", { answer: solution.display }), " ", option, " · ", chance);
  return [
    element("p", { className: "reason" }, sayReason(solution)),
    element("details", {}, element("summary", {}, say("see_guess")), guess, ...working),
  ];
}

function runnersUp({ alternatives }) {
  const lines = alternatives.filter((one) => one.confidence >= REAL_CHANCE).map(({ expression, answer, confidence }) => {
    const sign = Number(number(answer).replaceAll(",", "")) === answer ? "=" : "≈";
    const written = expression.replaceAll(" * ", " × ").replaceAll(" / ", " ÷ ");
    return `${written} ${sign} ${number(answer)} (${percent(confidence)})`;
  });
  return lines.length ? [element("h3", {}, say("runners_up")), list("ul", "others", lines)] : [];
}

export function answerCards(solution) {
  return (solution.parts.length ? solution.parts : [solution]).map((one, place) => {
    const title = say({ solved: "answer", unsure: "no_sure_answer", refused: "not_solved" }[one.status]);
    const heading = solution.parts.length ? `${say("question", { number: place + 1 })} · ${title}` : title;
    const className = `card ${one.status === "solved" ? "solved" : "doubt"}`;
    return element("section", { className }, element("h2", {}, heading), ...answerOf(one));
  });
}

// The user's own text, with each number marked, and its value where that is not what was typed.
export function markedText({ text, quantities }) {
  const characters = [...text]; // spans count code points
  const pieces = [];
  let end = 0;
  for (const { span, value, text: typed } of quantities.toSorted((a, b) => a.span[0] - b.span[0])) {
    if (span[0] < end) continue;
    const digits = value.toLocaleString("en", { maximumFractionDigits: 6 });
    const read = Number(typed) !== value && typed !== digits && element("small", {}, digits);
    pieces.push(characters.slice(end, span[0]).join(""), element("mark", {}, element("span", {}, typed), read));
    end = span[1];
  }
  return [...pieces, characters.slice(end).join("")];
}
