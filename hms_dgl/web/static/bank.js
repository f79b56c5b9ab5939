// Checking a bank: the file, its columns, and the wait.

import { byId, element, fill } from "./dom.js";
import { showReport } from "./report.js";
import { asFailure, Failure, jsonLines, post } from "./server.js";
import { limits, say, whenTranslated } from "./words.js";

const NO_KEYS = "\0";
const [sheet, textColumn, answerColumn] = ["sheet", "text-column", "answer-column"].map(byId);
let file, preview, request, progress, message;

// One request at a time: `work` gets a function that sends the file.
async function attempt(work) {
  request?.abort();
  const { signal } = (request = new AbortController());
  message = null;
  showReport(null);
  try {
    await work(async (path, query) => {
      if (file.size > limits.megabytes * 1e6) {
        throw new Failure(422, { reason: true, reason_code: "file_too_large", reason_parameters: { ...limits, file: file.name } });
      }
      const content = await file.arrayBuffer().catch(() => null);
      if (!content) throw new Failure(422, { detail: say("file_unreadable") });
      return post(`${path}?${new URLSearchParams({ name: file.name, ...query })}`, "application/octet-stream", content, signal);
    });
  } catch (error) {
    if (!signal.aborted) message = () => asFailure(error).text;
  }
  if (request.signal !== signal) return;
  progress = null;
  byId("opening").hidden = true;
  draw();
}

function open(chosen, query = {}) {
  if (!chosen) return;
  if (chosen !== file) preview = null;
  [file, progress] = [chosen, null];
  attempt(async (send) => {
    byId("opening").hidden = false;
    draw();
    preview = await (await send("columns", query)).json();
    const { sheets, columns, roles } = preview;
    const options = (names) => names.map((name) => new Option(name, name));
    const worded = (key, value) => {
      const option = new Option(say(key), value);
      option.dataset.say = key;
      return option;
    };
    sheet.replaceChildren(...options(sheets));
    textColumn.replaceChildren(worded("choose", ""), ...options(columns));
    answerColumn.replaceChildren(worded("choose", ""), ...options(columns), worded("no_keys", NO_KEYS));
    sheet.value = preview.sheet;
    textColumn.value = roles.text ?? "";
    answerColumn.value = roles.answer ?? roles.equation ?? (columns.length === 1 ? NO_KEYS : "");
  });
}

async function check(send) {
  const { roles, sheets, total } = preview;
  const query = { sheet: preview.sheet, keys: answerColumn.value !== NO_KEYS, out: sheets.length ? "xlsx" : "csv" };
  if (textColumn.value !== roles.text) query.text = textColumn.value;
  if (query.keys && (roles.answer || answerColumn.value !== roles.equation)) query.answer = answerColumn.value;
  const report = { rows: [], name: `${file.name.replace(/\.\w+$/, "")}-${query.keys ? "checked" : "solved"}.${query.out}` };
  progress = { done: 0, total };
  draw();
  byId("cancel").focus();
  for await (const { rows = [], error, ...rest } of jsonLines(await send("check", query))) {
    if (error) throw new Failure(500, error);
    Object.assign(report, rest).rows.push(...rows);
    progress = { done: report.rows.length, total: report.total };
    drawProgress();
  }
  if (!report.file) throw new Failure(503);
  showReport(report);
}

function drawProgress() {
  byId("running").hidden = !progress;
  byId("start").hidden = byId("choices").disabled = Boolean(progress);
  if (!progress) return;
  Object.assign(byId("progress"), { max: progress.total, value: progress.done });
  byId("done").textContent = say("progress", progress);
}

function draw() {
  fill("bank-message", message?.());
  byId("setup").hidden = !preview;
  if (!preview) return;
  byId("file-rows").textContent = say("file_rows", { name: file.name, count: preview.total });
  byId("sheet-choice").hidden = preview.sheets.length < 2;
  byId("start").textContent = say(answerColumn.value === NO_KEYS ? "start_solving" : "start");
  const classOf = (name) => (name === textColumn.value ? "chosen wide" : name === answerColumn.value ? "chosen" : "");
  const row = (kind, cells) =>
    element("tr", {}, ...cells.map((cell, place) => element(kind, { className: classOf(preview.columns[place]) }, cell)));
  fill("preview", row("th", preview.columns), ...preview.rows.map((cells) => row("td", cells)));
  drawProgress();
}

whenTranslated(draw);
byId("file").addEventListener("change", ({ target }) => {
  open(target.files[0]);
  target.value = ""; // so that the same file can be chosen again, once it is mended
});
sheet.addEventListener("change", () => open(file, { sheet: sheet.value }));
byId("choices").addEventListener("change", draw);
byId("setup").addEventListener("submit", (event) => {
  event.preventDefault();
  if (byId("opening").hidden && sheet.value === preview.sheet) attempt(check);
});
byId("cancel").addEventListener("click", () => {
  request.abort();
  message = () => say("cancelled");
});
// Anywhere on the page, or a near miss would make the browser leave it for the file.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("over", kind === "dragover");
    if (kind !== "drop") return;
    location.hash = "bank";
    open(event.dataTransfer.files[0]);
  });
}
