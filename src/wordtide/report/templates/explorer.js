// The explorer. All that it shows follows from `state`, which is kept in the fragment of the page's address.
import { TimeChart } from "./chart.js";
import { banded, course, fitted, isStandardised, loadData, observed } from "./data.js";
import { asCsv, download, formatted, html, svg } from "./dom.js";
import { sparkline, stroke } from "./plot.js";

const DEFAULTS = { search: "", unit: "rate", smooth: "0", fit: "", kind: "", verdict: "", direction: "", shape: "", q: "", sort: "" };
const CONTROLS = ["search", "unit", "smooth", "kind", "verdict", "direction", "shape", "q"];
const PAGE = 15;
const MOST_CURVES = 12;
const DATED = { rise: ", half done in", fall: ", half done in", peak: ", middle in", trough: ", middle in", step: " in", jump: " in" };
const HEADINGS = { token: "Word", count: "Count", early_per_million: "Early", late_per_million: "Late", verdict: "Verdict", q: "Trend q", change_q: "Change q", shape: "Shape", remark: "Note" };

const data = await loadData();
const byId = (id) => document.getElementById(id);
const plain = (text) => text.normalize("NFC").replaceAll("’", "'").toLowerCase();
const plainTokens = data.token.map(plain);
// A phrase that is also one of the user's terms is shown once, as the term.
const numberOf = new Map(data.token.map((token, word) => [token, word]).reverse());
const examples = new Map([...document.querySelectorAll("#trends .examples, #terms .examples, #discoveries .examples")].map((node) => [node.dataset.word, node]));
const chart = new TimeChart(byId("chart"));
const orders = new Map();
let state, matches, shownRows;

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries(Object.entries(DEFAULTS).map(([key, value]) => [key, given.get(key) ?? value]));
  state.words = (given.has("word") ? given.getAll("word") : data.opening).filter((token) => numberOf.has(token)).slice(0, MOST_CURVES);
  for (const key of CONTROLS) {
    byId(key).value = state[key];
    if (byId(key).selectedIndex < 0) byId(key).value = state[key] = DEFAULTS[key];
  }
  byId("fit").checked = Boolean(state.fit);
  drawChart();
  findMatches();
  if (given.has("word")) byId("explorer").scrollIntoView();
}

function change(changes) {
  Object.assign(state, changes);
  const words = (state.words.length ? state.words : [""]).map((token) => ["word", token]);
  const others = Object.keys(DEFAULTS).filter((key) => state[key] !== DEFAULTS[key]).map((key) => [key, state[key]]);
  history.replaceState(null, "", `#${new URLSearchParams([...words, ...others])}`);
  if (["words", "unit", "smooth", "fit"].some((key) => key in changes)) drawChart();
  else findMatches();
}

function chartSeries() {
  return state.words.map((name) => {
    const word = numberOf.get(name);
    const fit = state.fit ? fitted(data, word, state.unit) ?? banded(data, word, state.unit, Number(state.smooth)) : {};
    const remark = isStandardised(data, state.unit) ? (period) => ` standardised, ${formatted(observed(data, word, "raw")[period])} raw` : undefined;
    return { name, values: course(data, word, state.unit, Number(state.smooth)), remark, ...fit };
  });
}

function drawChart() {
  const series = chartSeries();
  const lined = series.filter(({ curve }) => curve).map(({ name }) => name);
  const key = lined.length ? `A logistic line describes ${lined.join(", ")}. Any other band is` : "Each band is";
  const axis = { unit: state.unit === "count" ? "count" : "rate", standardised: isStandardised(data, state.unit) && data.adjusted, smoothed: 2 * state.smooth + 1 };
  chart.draw({ periods: data.periods, series, axis, keyed: true, hint: state.fit ? `${key} around the word's own course.` : "" });
  byId("chosen").replaceChildren(...state.words.map(chip));
  byId("examples").replaceChildren(...state.words.filter((token) => examples.has(token)).map((token) => examples.get(token).cloneNode(true)));
  if (examples.size && state.words.some((token) => !examples.has(token))) {
    byId("examples").append(html("p", { class: "aside" }, "For examples of any other word or phrase: ", html("code", {}, "wordtide search study.yaml WORD")));
  }
  for (const button of byId("words").querySelectorAll("td button")) button.ariaPressed = state.words.includes(button.textContent);
}

function chip(token, index) {
  const sample = svg("svg", { width: 26, height: 9, "aria-hidden": true }, svg("path", { d: "M0,4H22", ...stroke(index), "stroke-width": 2 }));
  const button = html("button", { type: "button", "aria-label": `Remove ${token} from the chart` }, sample, html("bdi", {}, token), " ×");
  button.onclick = () => {
    toggle(token);
    byId("search").focus({ preventScroll: true });
  };
  return html("li", {}, button);
}

function toggle(token) {
  const words = state.words.includes(token) ? state.words.filter((other) => other !== token) : [...state.words, token];
  change({ words: words.slice(-MOST_CURVES) });
}

function searchParts() {
  const whole = state.search.trim();
  return numberOf.has(whole) ? [whole] : whole.split(/[,，]/).map((part) => part.trim()).filter(Boolean);
}

// 3 for the word itself, 2 for its beginning or a wildcard, 1 for a part of it.
function closeness(part) {
  const pieces = part.split("*");
  return (token) => {
    if (token === part) return 3;
    if (pieces.length === 1) return token.startsWith(part) ? 2 : Number(token.includes(part));
    let at = 0;
    const inOrder = pieces.slice(0, -1).every((piece) => (at = token.indexOf(piece, at)) >= 0 && (at += piece.length) >= 0);
    return 2 * (inOrder && token.startsWith(pieces[0]) && token.slice(at).endsWith(pieces.at(-1)));
  };
}

function sortedWords() {
  if (!orders.has(state.sort)) {
    const name = state.sort.replace(/^-/, "");
    const [column, sign] = [Object.hasOwn(HEADINGS, name) && data[name], state.sort.startsWith("-") ? -1 : 1];
    const alphabet = new Intl.Collator();
    const compare = Array.isArray(column)
      ? (a, b) => sign * alphabet.compare(column[a], column[b])
      : (a, b) => Number.isNaN(column[a]) - Number.isNaN(column[b]) || sign * (column[a] - column[b]) || 0;
    orders.set(state.sort, column ? [...data.token.keys()].sort(compare) : [...data.token.keys()]);
  }
  return orders.get(state.sort);
}

function findMatches() {
  const tests = searchParts().map(plain).map(closeness);
  const ranks = [[], [], [], []];
  for (const word of sortedWords()) {
    if (numberOf.get(data.token[word]) !== word) continue;
    if (["kind", "verdict"].some((name) => state[name] && data[name][word] !== state[name])) continue;
    if (state.direction && Math.sign(data.slope[word]) !== (state.direction === "rising" ? 1 : -1)) continue;
    if ((state.shape && data.shape[word] !== state.shape) || (state.q && !(data.q[word] < Number(state.q)))) continue;
    const rank = tests.length ? Math.max(...tests.map((test) => test(plainTokens[word]))) : 1;
    ranks[state.sort ? Math.min(rank, 1) : rank].push(word);
  }
  matches = ranks[3].concat(ranks[2], ranks[1]);
  shownRows = 0;
  byId("words").tBodies[0].replaceChildren();
  for (const heading of byId("words").querySelectorAll("th[data-sort]")) {
    heading.ariaSort = { [heading.dataset.sort]: "ascending", [`-${heading.dataset.sort}`]: "descending" }[state.sort] ?? null;
  }
  const some = matches.slice(0, 8).map((word) => data.token[word]).join(", ") + (matches.length > 8 ? ", …" : "");
  const none = "No analysed word matches. It may be too rare (trends.min_count), or hidden by the filters below.";
  byId("message").textContent = !tests.length ? "" : matches.length ? `${formatted(matches.length)} found: ${some}` : none;
  showMore();
}

function showMore() {
  const rows = matches.slice(shownRows, (shownRows += shownRows ? 4 * PAGE : PAGE));
  byId("words").tBodies[0].append(...rows.map(tableRow));
  byId("tally").textContent = `${formatted(Math.min(shownRows, matches.length))} of ${formatted(matches.length)} ${data.kind.at(-1) === "phrase" ? "words and phrases" : "words"}`;
  byId("more").hidden = shownRows >= matches.length;
}

function tableRow(word) {
  const token = data.token[word];
  const button = html("button", { type: "button", dir: "auto", "aria-pressed": state.words.includes(token) }, token);
  button.onclick = () => toggle(token);
  const rate = (name) => formatted(data[name][word]) + (data.adjusted ? ` (${formatted(data[`raw_${name}`][word])})` : "");
  const evidence = (name) => (data[name][word] < 0.001 ? "< 0.001" : formatted(data[name][word]));
  const numbers = (...texts) => texts.map((text) => html("td", { class: "n" }, text));
  const cells = [
    ...numbers(formatted(data.count[word]), rate("early_per_million"), rate("late_per_million")),
    html("td", {}, data.verdict[word]),
    ...numbers(evidence("q"), evidence("change_q")),
    html("td", {}, data.shape[word] + (data.shape_when[word] && `${DATED[data.shape[word]] ?? ""} ${data.shape_when[word]}`)),
    html("td", {}, data.remark[word]),
  ];
  return html("tr", {}, html("td", {}, button), html("td", {}, sparkline(data.periods, observed(data, word, "rate"))), ...cells);
}

function addSearched(event) {
  event.preventDefault();
  const parts = searchParts();
  const exact = parts.map((part) => numberOf.get(part) ?? plainTokens.indexOf(plain(part)));
  const found = parts.length === 1 && exact[0] < 0 && parts[0].includes("*") ? matches.slice(0, 5) : exact.filter((word) => word >= 0);
  if (found.length) {
    // The words that the chart opens with give way to the first that the reader asks for.
    const kept = String(state.words) === String(data.opening) ? [] : state.words;
    change({ words: [...new Set([...kept, ...found.map((word) => data.token[word])])].slice(-MOST_CURVES) });
    change({ search: (byId("search").value = "") });
  }
  const missing = parts.filter((part, at) => exact[at] < 0 && !(found.length && part.includes("*") && parts.length === 1));
  if (missing.length) byId("message").prepend(`Not among the analysed words: ${missing.join(", ")}. `);
}

function downloadSeries() {
  const unit = { count: "count", raw: "raw_per_million", rate: data.adjusted ? "standardised_per_million" : "per_million" }[state.unit] + (state.smooth === "0" ? "" : "_smoothed");
  const rows = chartSeries().flatMap(({ name, values, band, curve = values }) =>
    data.periods.label.map((label, at) => [name, label, data.periods.tokens[at], values[at], curve[at], band?.low[at], band?.high[at]]),
  );
  const table = [["token", "period", "tokens", unit, "fit", "fit_low", "fit_high"], ...rows];
  download("chart.csv", "text/csv", asCsv(table.map((row) => (state.fit ? row : row.slice(0, 4)))));
}

function downloadTable() {
  const names = [...Object.keys(HEADINGS), "kind", "shape_when", "slope", "slope_low", "slope_high", "start_per_million", "end_per_million", "fold_change"];
  if (data.adjusted) names.push("raw_early_per_million", "raw_late_per_million");
  download("words.csv", "text/csv", asCsv([names, ...matches.map((word) => names.map((name) => data[name][word]))]));
}

for (const [name, label] of Object.entries(HEADINGS)) {
  const isText = Array.isArray(data[name]);
  const button = html("button", { type: "button" }, label);
  const cycle = isText || name.endsWith("q") ? [name, `-${name}`, ""] : [`-${name}`, name, ""];
  button.onclick = () => change({ sort: cycle[(cycle.indexOf(state.sort) + 1) % cycle.length] });
  byId("words").tHead.rows[0].append(html("th", { scope: "col", "data-sort": name, class: isText ? "" : "n" }, button));
}
byId("words").tHead.rows[0].cells[0].after(html("th", { scope: "col" }, "Course"));
for (const name of ["kind", "verdict", "shape"]) byId(name).append(...[...new Set(data[name])].filter(Boolean).sort().map((value) => html("option", {}, value)));
for (const key of CONTROLS) byId(key).oninput = () => change({ [key]: byId(key).value });
byId("fit").oninput = () => change({ fit: byId("fit").checked ? "1" : "" });
byId("search-form").onsubmit = addSearched;
byId("more").onclick = showMore;
byId("download-series").onclick = downloadSeries;
byId("download-table").onclick = downloadTable;
byId("download-chart").onclick = () => download("chart.svg", "image/svg+xml", chart.asSvg());
addEventListener("hashchange", readState);
readState();
byId("explorer").ariaBusy = false;
