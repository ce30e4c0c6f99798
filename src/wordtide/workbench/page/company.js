// The tables of a query's collocates, and of the forms that it matched.
import { badge, button, byId, plural, put, word } from "./parts.js";
import { asCsv, download, formatted, html } from "./shared/dom.js";
import { open } from "./state.js";
import { literal } from "./study.js";

const STEP = 25;
const MOVES = { rise: ["change", "gained"], fall: ["change", "lost"], changed: ["change", "changed"], mix: ["caution", "shifting mix"], steady: ["no change", "steady"], unclear: ["unclear", "unclear"] };
let showsFunctionWords = false;

// `columns` are by heading, and each gives a row's cell. The second and third are numbers.
function drawTable(rows, columns, beside, shown = STEP) {
  const cells = (tag, contents) => html("tr", {}, ...contents.map((content, at) => html(tag, { class: at && at < 3 ? "n" : "" }, content)));
  const body = rows.slice(0, shown).map((row) => cells("td", Object.values(columns).map((cell) => cell(row))));
  const table = html("table", {}, html("thead", {}, cells("th", Object.keys(columns))), html("tbody", {}, ...body));
  put(byId("rows"), html("div", { class: "company" }, rows.length ? html("div", { class: "scroll" }, table) : "", html("div", {}, ...beside.filter(Boolean))));
  const more = button("Show more", () => (drawTable(rows, columns, beside, 4 * shown), byId("pager").querySelector("button")?.focus({ preventScroll: true })));
  put(byId("pager"), rows.length > shown && [html("span", { class: "aside" }, `${formatted(shown)} of ${formatted(rows.length)}`), more]);
}

function offer(name, { rows, total }, noun) {
  put(byId("tally"), html("b", {}, plural(total, noun)), rows.length < total && `, of which the first ${formatted(rows.length)} are here`);
  byId("save-rows").onclick = () => download(name, "text/csv", asCsv([Object.keys(rows[0]), ...rows.map(Object.values)]));
}

const link = (text, query) => button(word(text), () => open({ text: query }), { class: "link", title: `Look up ${query}` });

export function drawTypes(answer) {
  offer("types.csv", answer, "form");
  const columns = { Form: ({ type }) => link(type, literal(type)), Hits: ({ count }) => formatted(count), Share: ({ count }) => `${((100 * count) / answer.hits).toFixed(1)}%` };
  drawTable(answer.rows, columns, [!answer.total && html("p", { class: "empty" }, "There are no hits in the dates and documents chosen.")]);
}

export function drawCollocates(answer) {
  offer("collocates.csv", answer, "collocate");
  byId("tally").append(", within five words, over the whole corpus");
  const box = Object.assign(html("input", { type: "checkbox" }), { checked: showsFunctionWords });
  box.onchange = () => {
    showsFunctionWords = box.checked;
    drawCollocates(answer);
    byId("rows").querySelector("input").focus();
  };
  const columns = {
    Collocate: ({ collocate }) => link(collocate, answer.query ? `${answer.query} ~5 ${literal(collocate)}` : literal(collocate)),
    Near: ({ count }) => formatted(count),
    logDice: ({ log_dice: strength }) => strength.toFixed(1),
    "Over time": ({ verdict }) => (verdict ? badge(...MOVES[verdict]) : html("span", { class: "aside" }, "untested")),
  };
  const beside = [...answer.findings.map((text) => html("p", { class: "finding" }, text)), answer.total > 0 && html("label", { class: "aside" }, box, " Also show function words, such as “the”"), answer.total > 0 && answer.query && html("p", { class: "aside" }, "A higher logDice is a stronger tie. Click a collocate to read the lines that have both.")];
  drawTable(answer.rows.filter(({ kind }) => showsFunctionWords || kind !== "function"), columns, beside);
}
