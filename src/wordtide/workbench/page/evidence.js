// The text behind the curves: which hits are chosen, and whether their lines, collocates or forms are shown.
import { drawCollocates, drawTypes } from "./company.js";
import { pickedRange } from "./curves.js";
import { decisions, hideCoding, isSavingIn } from "./coding.js";
import { keep } from "./keeping.js";
import { drawLines } from "./lines.js";
import { button, byId, chip, keepingFocus, press, put, valuePicker, word } from "./parts.js";
import { askInstead, drop } from "./server.js";
import { html } from "./shared/dom.js";
import { span } from "./shared/series.js";
import { change, hasForms, keptEntry, known, question, state } from "./state.js";

const DRAW = { lines: drawLines, collocates: drawCollocates, types: drawTypes };
const SLOW_MS = 400;
let asked, coded, slowTimer;

function drawFocus({ curves, forms }) {
  const names = curves?.map(({ name }) => name) ?? forms;
  const choices = names.map((name, at) => button(word(name), () => change({ focus: at }), { value: at, "data-key": at }));
  const all = forms && button("All forms", () => change({ focus: -1 }), { value: -1, "data-key": -1 });
  keepingFocus(byId("focus"), () => put(byId("focus"), all, choices));
  press(byId("focus"), forms ? state.focus : Math.min(Math.max(state.focus, 0), names.length - 1));
  byId("focus").hidden = names.length < 2;
}

function drawFilters() {
  const setValues = (name, values) => change({ where: Object.fromEntries(Object.entries({ ...state.where, [name]: values }).filter(([, kept]) => kept.length)) });
  const range = pickedRange();
  const dates = state.first && chip(range ? span(known.answer.periods, ...range) : state.first, () => change({ first: "", last: "" }));
  const values = Object.entries(state.where).flatMap(([name, kept]) => kept.map((value) => chip(`${name}: ${value}`, () => setValues(name, kept.filter((other) => other !== value)))));
  put(byId("filters"), dates, values);

  const { columns } = known.overview.corpus;
  const select = html("select", { "aria-label": "Filter by", "data-key": "filter" }, html("option", { value: "" }, "Filter by …"), ...columns.map(({ name }) => html("option", { value: name }, name)));
  select.onchange = () => {
    select.nextSibling?.remove();
    const column = columns.find(({ name }) => name === select.value);
    const taken = state.where[column?.name] ?? [];
    if (column) select.after(Object.assign(valuePicker(column, `Which ${column.name}?`, (value) => (select.focus(), setValues(column.name, [...taken, value])), taken)));
  };
  keepingFocus(byId("new-filter"), () => put(byId("new-filter"), columns.length > 0 && select));
  byId("filters").hidden = byId("new-filter").hidden = state.tab === "collocates";
}

function sayInstead(...message) {
  put(byId("tally"));
  put(byId("pager"));
  put(byId("rows"), html("p", { class: "empty" }, ...message));
  byId("save-rows").hidden = true;
  hideCoding();
}

async function load() {
  const tab = state.tab in DRAW ? state.tab : "lines";
  const mine = asked;
  const finish = () => {
    clearTimeout(slowTimer);
    byId("rows").ariaBusy = false;
  };
  const cancel = () => {
    drop("evidence");
    finish();
    sayInstead("Cancelled. ", button("Try again", load));
  };
  finish();
  byId("rows").ariaBusy = true;
  slowTimer = setTimeout(() => sayInstead("Working … ", button("Cancel", cancel)), SLOW_MS);
  await decisions.saved;
  const answer = mine === asked && (await askInstead("evidence", tab, question()));
  if (!answer) return;
  finish();
  if (answer.error) return sayInstead(answer.error);
  byId("save-rows").hidden = !answer.total;
  hideCoding();
  DRAW[tab](answer);
}

export function showEvidence() {
  const { answer } = known;
  const hasHits = answer && (answer.curves ? answer.curves.some(({ count }) => count) : answer.has_lines && (answer.panels.length || state.set));
  byId("evidence").hidden = !hasHits;
  const wanted = hasHits ? JSON.stringify([question(), state.tab, known.status.corpus, { ...keptEntry(), coded: null }]) : null;
  // A first decision names a new file too, but the lines must then stay as they are.
  const [before, now] = [coded, (coded = wanted && keptEntry()?.coded)];
  if (wanted === asked && (now === before || isSavingIn(now))) return;
  asked = wanted;
  if (!wanted) return drop("evidence");
  press(byId("tabs"), state.tab);
  byId("sort").value = state.sort;
  byId("sorting").hidden = state.tab !== "lines";
  byId("begin-coding").hidden = state.tab !== "lines" || Boolean(state.set || state.concept);
  drawFocus(answer);
  drawFilters();
  load();
}

for (const tab of byId("tabs").children) tab.onclick = () => change({ tab: tab.value });
byId("sort").onchange = () => change({ sort: byId("sort").value });
byId("begin-coding").onclick = async () => {
  const kept = await keep({ kind: hasForms() ? "set" : "concept", by: "", groups: [] });
  if (!kept) return;
  decisions.isBeginning = true;
  change({ text: "", exclude: "", view: "rates", [kept.kind]: kept.name, ...(kept.kind === "concept" && { focus: -1 }), page: state.page });
};
