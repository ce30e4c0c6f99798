// What was found, in words, beside the charts.
import { keep, keepButton } from "./keeping.js";
import { badge, byId, keepingFocus, plural, put, word } from "./parts.js";
import { html, svg } from "./shared/dom.js";
import { stroke } from "./shared/plot.js";
import { isPartOfColumn, keptEntry, known, open, state } from "./state.js";

const VERDICTS = { rise: "rose", fall: "fell", mix: "moved with the mix" };
const opened = new Map(); // the numbers that the reader has opened or closed
const notes = (texts) => texts.map((text) => html("p", { class: "aside note" }, text));
const keptMark = (as) => html("span", { class: "kept" }, `✓ Kept as ${as}`);
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// The plain headline, with the numbers a click away unless they have the column to themselves.
function explained(key, headline, isAlone, ...more) {
  if (!headline) return more;
  const summary = html("summary", { "data-key": `numbers ${key}` }, "The numbers");
  const details = Object.assign(html("details", {}, summary, ...more), { open: opened.get(key) ?? isAlone });
  summary.onclick = () => opened.set(key, !details.open);
  return [html("p", { class: "claim" }, `${headline}.`), details];
}

const sample = (index) => svg("svg", { width: 22, height: 9, "aria-hidden": true }, svg("path", { d: "M0,4H22", ...stroke(index), "stroke-width": 2.5 }));
const verdictBadge = ({ count, label, verdict }) => (count ? badge(label, VERDICTS[verdict] ?? verdict) : badge("too little data", "no hits"));

function groupRows(curve) {
  const row = (group, label) => html("details", { class: "group" }, html("summary", {}, ...label, verdictBadge(group)), html("p", {}, group.text ?? "This group's texts have no hits."));
  return [...curve.groups.map((group, index) => row(group, [sample(index), word(group.name)])), row(curve, [html("i", {}, "The whole corpus")])];
}

function curveCard(curve, index, all) {
  const { name, count, documents, headline, caution, text, notes: said } = curve;
  if (!count) return html("article", {}, html("h3", {}, word(name), verdictBadge(curve)), ...notes(said));
  const as = ["term", "concept"].find((kind) => known.overview.kept[kind].some((each) => each.name === name));
  const keeping = as ? keptMark(`a ${as}`) : keepButton(`Keep as a ${state.exclude ? "concept" : "term"}`, () => ({ kind: "term", focus: index }), index);
  const isSizeTold = text.includes(plural(documents, "document"));
  const more = [!isSizeTold && `${plural(count, "hit")} in ${plural(documents, "document")}.`, !text.includes(caution) && !caution.includes(plural(documents, "document")) && caution].filter(Boolean);
  return html(
    "article",
    {},
    html("h3", {}, state.by ? "" : sample(index), word(name), state.by ? "" : verdictBadge(curve), state.concept ? "" : html("span", { class: "action" }, keeping)),
    ...(state.by ? groupRows(curve) : explained(name, headline, all.length === 1, html("p", {}, text), ...notes(more))),
    ...notes(said),
  );
}

function splitCard({ groups }) {
  const text = "Each group is tested alone, so two verdicts may differ where the groups do not. A comparison tests whether they do, in your words and in all others.";
  const isKept = known.overview.kept.comparison.some((each) => each.by === state.by && (each.groups.length ? same(each.groups.toSorted(), groups.toSorted()) : !isPartOfColumn(groups)));
  const keeping = isKept ? keptMark("a comparison") : keepButton("Keep as a comparison", () => ({ kind: "comparison" }));
  return html("article", {}, html("h3", {}, word(`By ${state.by}`), html("span", { class: "action" }, keeping)), ...notes([text]));
}

// A pattern makes a poor name in a report, so the set and its forms may be given others before they are kept.
function naming({ name, forms }) {
  const field = (label, usual) => html("label", {}, word(label), html("input", { type: "text", placeholder: usual, autocapitalize: "off" }));
  const fields = [field("The set", name), ...forms.map((form) => field(form, form))];
  const form = html("form", { class: "naming" }, ...fields, html("button", {}, "Keep with these names"));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [typed, ...labels] = fields.map((each) => each.lastChild.value.trim());
    const kept = await keep({ kind: "set", name: typed, labels });
    if (kept) open({ set: kept.name });
  };
  const details = html("details", {}, html("summary", {}, "Name the set and its forms"), form);
  return Object.assign(details, { ontoggle: () => details.open && form.scrollIntoView({ block: "nearest" }) });
}

function setCards(answer) {
  const { name, findings, notes: said, panels, groups, is_part: isPart, kept_as: keptAs } = answer;
  const isFirst = ({ headline, label }) => headline || label === "caution" || (state.by && label === "too little data");
  const [first, others] = [findings.filter(isFirst), findings.filter((finding) => !isFirst(finding))];
  const keeping = keptAs ? keptAs !== state.set && keptMark("a variant set") : panels.length && keepButton("Keep as a variant set", () => ({ kind: "set" }));
  const card = ({ label, text, headline }, action) =>
    html(
      "article",
      {},
      html("h3", {}, badge(label), action ? html("span", { class: "action" }, action) : ""),
      ...explained(`${name} ${state.by} ${first.findIndex((each) => each.text === text)}`, headline, !state.by, html("p", {}, text)),
    );
  const model = !state.by && panels.at(-1)?.model;
  return [
    ...notes(isPart ? [`All of this is for ${groups.join(", ")} alone.`] : []),
    ...first.map((finding, at) => card(finding, !at && keeping)),
    ...notes([...said, ...(model ? [`Dots are each period's share, larger for more hits. ${model === "smooth curve" ? "The line is a smooth curve, with its 95% band." : `The line is the fitted curve (${model}).`}`] : [])]),
    others.length > 0 && html("details", {}, html("summary", {}, plural(others.length, "more finding")), ...others.map((finding) => card(finding))),
    !state.set && !keptAs && panels.length > 0 && naming(answer),
  ];
}

function heading() {
  const entry = keptEntry();
  if (!entry) return [];
  const forms = entry.queries ?? (Array.isArray(entry.forms) ? entry.forms : Object.entries(entry.forms).map(([form, ways]) => (same(ways, [form]) ? form : `${form} (${ways.join(", ")})`)));
  const parts = [entry.table ? `from the table ${entry.table}` : forms.join(", "), entry.exclude.length && `leaving out ${entry.exclude.join(", ")}`];
  return [html("h2", {}, word(entry.name)), html("p", { class: "aside" }, `${state.set ? "Variant set" : "Concept"}: ${parts.filter(Boolean).join("; ")}`)];
}

export function drawVerdicts() {
  const { answer } = known;
  put(byId("heading"), heading());
  keepingFocus(byId("verdicts"), () => put(byId("verdicts"), answer.curves ? [state.by && splitCard(answer), ...answer.curves.map(curveCard)] : setCards(answer)));
}
