// The page's texts, in the reader's language.

const { texts, limits } = await (await fetch("words")).json();
const preferred = navigator.languages.map((tag) => tag.slice(0, 2)).find((code) => code in texts.title);
const redraws = [];
let language = localStorage.language ?? preferred ?? "en";

export { limits };

export function say(key, parameters = {}) {
  return texts[key][language].replace(/\{(\w+)(:,)?\}/g, (_, name, grouped) =>
    grouped ? parameters[name].toLocaleString("en") : parameters[name]);
}

// A reason from the server, as a sentence.
export function sayReason({ reason, reason_code: code, reason_parameters: parameters }) {
  const text = code in texts ? say(code, parameters) : reason;
  return say("sentence", { text: parameters?.file ? text : text[0].toUpperCase() + text.slice(1) });
}

export const percent = (chance) => `${Math.min(99, Math.round(100 * chance))}%`;

// Whatever a module draws, it draws again when the language changes.
export const whenTranslated = (redraw) => redraws.push(redraw);

export function translate() {
  document.documentElement.lang = { en: "en", zh: "zh-Hans" }[language];
  document.title = say("title");
  for (const one of document.querySelectorAll("[data-say]")) one.textContent = say(one.dataset.say, limits);
  for (const one of document.querySelectorAll("[data-label]")) one.setAttribute("aria-label", say(one.dataset.label));
  for (const redraw of redraws) redraw();
}

export function switchLanguage() {
  localStorage.language = language = language === "en" ? "zh" : "en";
  translate();
}
