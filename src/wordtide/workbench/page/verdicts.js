// What was found, in words, beside the charts.
import { keepButton } from "./keeping.js";
import { badge, byId, keepingFocus, plural, put, word } from "./parts.js";
import { html, svg } from "./shared/dom.js";
import { stroke } from "./shared/plot.js";
import { known, state } from "./state.js";

const VERDICTS = { rise: "rose", fall: "fell", mix: "moved with the mix" };
const notes = (texts) => texts.map((text) => html("p", { class: "aside note" }, text));
const keptMark = (as) => html("span", { class: "kept" }, `✓ Kept as ${as}`);
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function curveCard({ name, count, documents, label, verdict, text, notes: said }, index) {
  const { term, concept } = known.overview.kept;
  const isKept = (state.exclude ? concept : [...term, ...concept]).some((each) => each.name === name);
  const keep = isKept ? keptMark(term.some((each) => each.name === name) ? "a term" : "a concept") : keepButton(state.exclude ? "Keep as a concept" : "Keep as a term", () => ({ kind: "term", focus: index }), index);
  const sample = svg("svg", { width: 22, height: 9, "aria-hidden": true }, svg("path", { d: "M0,4H22", ...stroke(index), "stroke-width": 2.5 }));
  if (!count) return html("article", {}, html("h3", {}, word(name), badge("too little data", "no hits")), ...notes(said));
  return html(
    "article",
    {},
    html("h3", {}, state.by ? "" : sample, word(name), badge(label, VERDICTS[verdict] ?? verdict)),
    html("p", {}, text),
    ...notes(said),
    html("p", { class: "actions" }, html("span", { class: "aside" }, `${plural(count, "hit")} in ${plural(documents, "document")}`), state.concept ? "" : keep),
  );
}

function splitCard({ groups }) {
  const text = `The verdicts are for the whole corpus. A comparison tests whether the ${state.by} groups differ, in these words and in all others.`;
  return html("article", {}, html("p", { class: "aside" }, text), html("p", { class: "actions" }, groups.length ? keepButton("Keep as a comparison", () => ({ kind: "comparison" })) : ""));
}

function setCards({ findings, notes: said, panels, kept_as: keptAs }) {
  const card = ({ label, text }) => html("article", {}, html("h3", {}, badge(label)), html("p", {}, text));
  const isFirst = ({ headline, label }) => headline || label === "caution" || state.by;
  const others = findings.filter((finding) => !isFirst(finding));
  const model = !state.by && panels.at(-1)?.model;
  const keep = keptAs ? keptAs !== state.set && keptMark("a variant set") : panels.length && keepButton("Keep as a variant set", () => ({ kind: "set" }));
  return [
    keep && html("p", { class: "actions" }, keep),
    ...findings.filter(isFirst).map(card),
    ...notes([...said, ...(model ? [`Dots are each period's share, and the line is the fitted ${model}. The band is the 95% band of a smooth curve.`] : [])]),
    others.length > 0 && html("details", {}, html("summary", {}, plural(others.length, "more finding")), ...others.map(card)),
  ];
}

function heading() {
  const kind = state.set ? "set" : "concept";
  const entry = known.overview.kept[kind].find(({ name }) => name === state[kind]);
  if (!entry) return [];
  const forms = entry.queries ?? (Array.isArray(entry.forms) ? entry.forms : Object.entries(entry.forms).map(([form, ways]) => (same(ways, [form]) ? form : `${form} (${ways.join(", ")})`)));
  const parts = [entry.table ? `from the table ${entry.table}` : forms.join(", "), entry.exclude.length && `leaving out ${entry.exclude.join(", ")}`];
  return [html("h2", {}, word(entry.name)), html("p", { class: "aside" }, `${state.set ? "Variant set" : "Concept"}: ${parts.filter(Boolean).join("; ")}`)];
}

export function drawVerdicts() {
  const { answer } = known;
  put(byId("heading"), heading());
  keepingFocus(byId("verdicts"), () => put(byId("verdicts"), answer.curves ? [...answer.curves.map(curveCard), state.by && splitCard(answer)] : setCards(answer)));
}
