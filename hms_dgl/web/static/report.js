// A checked bank's rows, by verdict, with the suspect keys first.

import { answerOf, markedText } from "./answer.js";
import { byId, element, fill, toggleButton } from "./dom.js";
import { say, sayReason, whenTranslated } from "./words.js";

const VERDICTS = ["suspect", "undecided", "cannot_compare", "agrees"];
const STATUSES = ["solved", "unsure", "refused"];
const PAGE = 30;
let groups, group, shown, notes;

export function showReport(report) {
  URL.revokeObjectURL(byId("download").href);
  byId("report").hidden = !report;
  groups = null;
  if (!report) return;
  groups = Object.fromEntries((report.rows[0].verdict ? VERDICTS : STATUSES).map((name) => [name, []]));
  for (const row of report.rows) groups[row.verdict?.replace(" ", "_") ?? row.status].push(row);
  groups.suspect?.sort((a, b) => b.confidence - a.confidence);
  [group, shown, notes] = [Object.keys(groups).find((name) => groups[name].length), PAGE, report.notes];
  const bytes = Uint8Array.from(atob(report.file), (character) => character.charCodeAt(0));
  Object.assign(byId("download"), { href: URL.createObjectURL(new Blob([bytes])), download: report.name });
  draw();
  byId("report-title").focus({ preventScroll: true });
  byId("report").scrollIntoView();
}

function draw() {
  if (!groups) return;
  fill("groups", ...Object.entries(groups).map(([name, rows]) => {
    const choose = () => {
      [group, shown] = [name, PAGE];
      draw();
      byId("groups").querySelector("[aria-pressed=true]").focus();
    };
    return toggleButton(name === group, choose, element("strong", {}, rows.length.toLocaleString("en")), " ", say(name));
  }));
  const rows = groups[group];
  fill("group-hint", say(rows.length ? `${group}_hint` : "none"));
  fill("rows", ...rows.slice(0, shown).map(card));
  fill("more", rows.length > shown && say("more", { count: rows.length - shown }));
  fill("notes", ...notes.map((note) => element("p", {}, sayReason(note))));
}

function card(row) {
  const place = say("row", { number: row.row }) + (row.id === row.row ? "" : ` · ${row.id}`);
  const side = (className, title, ...content) => element("div", { className }, element("h3", {}, title), ...content);
  const hasOwnReason = row.verdict_reason && row.verdict_reason !== row.reason;
  const cause = { reason: row.verdict_reason, reason_code: row.verdict_reason_code, reason_parameters: row.verdict_reason_parameters };
  return element("li", { className: `card ${group}` },
    side("problem", place, element("p", { lang: row.language ?? "" }, ...markedText(row))),
    row.verdict && side("key", say("your_key"), element("p", { className: "answer" }, row.key || "—"),
      hasOwnReason && element("p", { className: "reason" }, sayReason(cause))),
    side("ours", say("our_answer"), ...(row.parts.length ? row.parts : [row]).flatMap(answerOf)));
}

whenTranslated(draw);
byId("more").addEventListener("click", () => {
  shown += PAGE;
  draw();
});
