// The explorer. All that it shows follows from `state`, which is kept in the fragment of the page's address.
import { TimeChart } from "./chart.js";
import { banded, course, fitted, isStandardised, loadData, observed } from "./data.js";
import { asCsv, download, formatted, html, plural, svg } from "./dom.js";
import { examplesOf } from "./examples.js";
import { stroke } from "./plot.js";
import { absence, closeness, plain } from "./search.js";
import { WordTable, tag } from "./words.js";

const DEFAULTS = { search: "", unit: "rate", smooth: "0", fit: "", kind: "", verdict: "", direction: "", shape: "", q: "", sort: "" };
const FILTERS = ["search", "kind", "verdict", "direction", "shape", "q"];
const CONTROLS = ["unit", "smooth", ...FILTERS];
const MOST_CURVES = 12;
const FULL = `The chart holds ${MOST_CURVES} curves.`;

const data = await loadData();
const byId = (id) => document.getElementById(id);
const state = {};
const chart = new TimeChart(byId("chart"), { onSelect: showExamples });
const table = new WordTable(data, byId("words"), { state, change, toggle });
const tokensOf = (words) => words.map((word) => data.token[word]);
const some = (tokens) => tokens.slice(0, 8).join(", ") + (tokens.length > 8 ? ` and ${formatted(tokens.length - 8)} more` : "");
let latestMessage;

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(DEFAULTS)) state[key] = given.get(key) ?? value;
  state.isOpening = !given.has("word");
  state.words = (state.isOpening ? data.opening : given.getAll("word")).filter((token) => data.numberOf.has(token)).slice(0, MOST_CURVES);
  for (const key of CONTROLS) {
    byId(key).value = state[key];
    if (byId(key).selectedIndex < 0) byId(key).value = state[key] = DEFAULTS[key];
  }
  byId("fit").checked = Boolean(state.fit);
  drawChart();
  listWords();
  if (!state.isOpening) byId("explorer").scrollIntoView();
}

function fragment() {
  const words = (state.words.length ? state.words : [""]).map((token) => ["word", token]);
  const others = Object.keys(DEFAULTS).filter((key) => state[key] !== DEFAULTS[key]).map((key) => [key, state[key]]);
  return `#${new URLSearchParams([...words, ...others])}`;
}

function change(changes) {
  Object.assign(state, changes, "words" in changes && { isOpening: false });
  for (const key of CONTROLS) if (byId(key).value !== state[key]) byId(key).value = state[key];
  history.replaceState(null, "", fragment());
  if (["words", "unit", "smooth", "fit"].some((key) => key in changes)) drawChart();
  if ([...FILTERS, "sort"].some((key) => key in changes)) listWords();
}

// Sentences, some of which may still be on their way. Only the latest call is shown.
async function say(...sentences) {
  const message = (latestMessage = Promise.all(sentences));
  const text = (await message).filter(Boolean).join(" ");
  if (message === latestMessage) byId("message").textContent = text;
}

function chartSeries() {
  const reach = Number(state.smooth);
  return state.words.map((token) => {
    const word = data.numberOf.get(token);
    const fit = state.fit ? fitted(data, word, state.unit) ?? banded(data, word, state.unit, reach) : {};
    const remark = isStandardised(data, state.unit) ? (period) => ` standardised, ${formatted(observed(data, word, "raw")[period])} raw` : undefined;
    return { name: data.concepts.has(token) ? `${token} (concept)` : token, values: course(data, word, state.unit, reach), remark, ...fit };
  });
}

function drawChart() {
  const series = chartSeries();
  const lined = series.filter(({ curve }) => curve).map(({ name }) => name);
  const key = `${lined.length ? `A logistic line describes ${lined.join(", ")}. Any other band is` : "Each band is"} around the word's own course.`;
  const axis = { unit: state.unit === "count" ? "count" : "rate", standardised: isStandardised(data, state.unit) && data.adjusted, smoothed: 2 * state.smooth + 1 };
  const hint = `Click or tap a date, or drag over several, for its values${data.examples ? " and examples" : ""}.`;
  chart.draw({ periods: data.periods, series, axis, keyed: true, hint: state.fit ? key : hint });
  byId("chosen").replaceChildren(...state.words.map(chip));
  const concepts = state.words.filter((token) => data.concepts.has(token));
  byId("concepts").textContent = concepts.map((name) => `The concept “${name}” sums ${data.concepts.get(name).join(", ")}.`).join(" ");
  table.markChosen();
  showExamples();
}

async function showExamples() {
  const counts = (token) => observed(data, data.numberOf.get(token), "count");
  const { selection } = chart;
  const parts = selection ? await examplesOf(data, state.words, selection, counts) : [];
  if (selection === chart.selection) byId("examples").replaceChildren(...parts);
}

function chip(token, index) {
  const sample = svg("svg", { width: 26, height: 9, "aria-hidden": true }, svg("path", { d: "M0,4H22", ...stroke(index), "stroke-width": 2 }));
  const button = html("button", { type: "button", "aria-label": `Remove ${token} from the chart` }, sample, html("bdi", {}, token), tag(data, token), " ×");
  button.onclick = () => {
    toggle(token);
    chart.frame.focus({ preventScroll: true });
  };
  return html("li", {}, button);
}

function toggle(token) {
  const isChosen = state.words.includes(token);
  const refusal = !isChosen && state.words.length >= MOST_CURVES ? `${FULL} Remove one to add “${token}”.` : "";
  if (!refusal) change({ words: isChosen ? state.words.filter((other) => other !== token) : [...state.words, token] });
  byId("toggled").textContent = refusal || `“${token}” is ${isChosen ? "no longer" : "now"} in the chart above.`;
}

function searchParts() {
  const whole = state.search.trim();
  return data.numberOf.has(whole) ? [whole] : whole.split(/[,，]/).map((part) => part.trim()).filter(Boolean);
}

// What one part of a search stands for: the word itself, or a wildcard's words with the commonest first.
function named(part) {
  const exact = data.numberOf.get(part) ?? data.plain.indexOf(plain(part));
  if (exact >= 0 || !part.includes("*")) return exact >= 0 ? [data.token[exact]] : [];
  const [test, spaces] = [closeness(plain(part)), (text) => text.split(" ").length];
  const words = [...data.numberOf.values()].filter((word) => test(data.plain[word]) && spaces(data.plain[word]) === spaces(plain(part)));
  return tokensOf(words.sort((a, b) => data.count[b] - data.count[a]));
}

function listWords() {
  const parts = searchParts();
  const found = table.list(parts);
  const hidden = found.length ? found.length - table.matches.length : 0;
  const matches = `${formatted(found.length)} found: ${some(tokensOf(hidden ? found : table.matches))}.`;
  say(...(found.length ? [matches] : parts.map((part) => absence(data, part))));
  const filters = [found.length && `that match “${state.search.trim()}”`, FILTERS.slice(1).some((key) => state[key]) && "that pass the filters"].filter(Boolean);
  byId("filtered").hidden = !filters.length;
  byId("filtered").firstElementChild.textContent = table.matches.length ? `The table and its download have only the words ${filters.join(" and ")}.` : `There are no words ${filters.join(" and ")}.`;
  byId("download-table").disabled = !table.matches.length;
  byId("toggled").textContent = "";
  tally();
}

function tally() {
  byId("tally").textContent = `${formatted(table.shown)} of ${formatted(table.matches.length)} ${data.kind.at(-1) === "phrase" ? "words and phrases" : "words"}`;
  byId("more").hidden = table.shown >= table.matches.length;
}

function addSearched(event) {
  event.preventDefault();
  const found = new Map(searchParts().map((part) => [part, named(part)]));
  // The words that the chart opens with give way to the first that the reader asks for. Wildcards take what room is left.
  const asked = [...found.values()].sort((a, b) => (a.length > 1) - (b.length > 1)).flat();
  const all = [...new Set([...(state.isOpening ? [] : state.words), ...asked])];
  const refused = all.slice(MOST_CURVES);
  change({ search: "", ...(asked.length && { words: all.slice(0, MOST_CURVES) }) });
  const told = [...found].map(([part, tokens]) => {
    if (!tokens.length) return absence(data, part);
    const charted = tokens.filter((token) => state.words.includes(token)).length;
    const share = charted === tokens.length ? (charted > 1 ? "all charted" : "which is charted") : `of which ${charted} ${charted === 1 ? "is" : "are"} charted, the commonest first`;
    return part.includes("*") && tokens[0] !== part && `“${part}” matches ${plural(tokens.length, "analysed word")}, ${share}.`;
  });
  say(...told, refused.length && `${FULL} Not added: ${some(refused)}.`);
}

function downloadSeries() {
  const base = { count: "count", raw: "raw_per_million", rate: data.adjusted ? "standardised_per_million" : "per_million" }[state.unit];
  const unit = state.smooth === "0" ? base : `${base}_smoothed_over_${2 * state.smooth + 1}`;
  const rows = chartSeries().flatMap(({ name, values, band, curve = values }) =>
    data.periods.label.map((label, at) => [name, label, data.periods.tokens[at], values[at], curve[at], band?.low[at], band?.high[at]]),
  );
  const headed = [["token", "period", "tokens", unit, "fit", "fit_low", "fit_high"], ...rows];
  download("chart.csv", "text/csv", asCsv(headed.map((row) => (state.fit ? row : row.slice(0, 4)))));
}

for (const name of ["kind", "verdict", "shape"]) byId(name).append(...[...new Set(data[name])].filter(Boolean).sort().map((value) => html("option", {}, value)));
for (const key of CONTROLS) byId(key).oninput = () => change({ [key]: byId(key).value });
byId("fit").oninput = () => change({ fit: byId("fit").checked ? "1" : "" });
byId("search-form").onsubmit = addSearched;
byId("more").onclick = () => (table.showMore(), tally());
byId("show-all").onclick = () => change(Object.fromEntries(FILTERS.map((key) => [key, ""])));
byId("download-series").onclick = downloadSeries;
byId("download-table").onclick = () => table.download();
byId("download-chart").onclick = () => download("chart.svg", "image/svg+xml", chart.asSvg());
// The address of a chapter says nothing of the explorer, which then stays as it is.
addEventListener("hashchange", () => location.hash.includes("=") && location.hash !== fragment() && readState());
readState();
byId("explorer").ariaBusy = false;
