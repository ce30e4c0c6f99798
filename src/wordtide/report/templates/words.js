// The explorer's table of all analysed words.
import { observed } from "./data.js";
import { asCsv, download, formatted, html } from "./dom.js";
import { sparkline } from "./plot.js";
import { closeness, plain } from "./search.js";

const PAGE = 15;
const DATED = { rise: ", half done in", fall: ", half done in", peak: ", middle in", trough: ", middle in", step: " in", jump: " in" };
const HEADINGS = { token: "Word", count: "Count", early_per_million: "Early", late_per_million: "Late", verdict: "Verdict", q: "Trend q", change_q: "Change q", shape: "Shape", remark: "Note" };

// What sets a sum of queries, or a query, apart from a word.
export function tag(data, token) {
  const members = data.concepts.get(token);
  if (members) return html("span", { class: "tag", title: members.join(", ") }, "concept");
  return data.kind[data.numberOf.get(token)] === "query" ? html("span", { class: "tag" }, "your term") : "";
}

export class WordTable {
  #orders = new Map();
  matches = [];

  // `state` is the explorer's own, and `change` alters it.
  constructor(data, table, { state, change, toggle }) {
    Object.assign(this, { data, table, state, toggle });
    for (const [name, label] of Object.entries(HEADINGS)) {
      const isText = Array.isArray(data[name]);
      const button = html("button", { type: "button" }, label);
      const cycle = isText || name.endsWith("q") ? [name, `-${name}`, ""] : [`-${name}`, name, ""];
      button.onclick = () => change({ sort: cycle[(cycle.indexOf(state.sort) + 1) % cycle.length] });
      table.tHead.rows[0].append(html("th", { scope: "col", "data-sort": name, class: isText ? "" : "n" }, button));
    }
    table.tHead.rows[0].cells[0].after(html("th", { scope: "col" }, "Course"));
  }

  // Lists the words that pass the filters and match any of `parts`; or, if none matches, all that pass. Gives those that match.
  list(parts) {
    const { data, state } = this;
    const tests = parts.map(plain).map(closeness);
    const [ranks, found] = [[[], [], [], []], []];
    for (const word of this.#sorted()) {
      if (data.numberOf.get(data.token[word]) !== word) continue;
      const rank = Math.max(0, ...tests.map((test) => test(data.plain[word])));
      if (rank) found.push(word);
      if (this.#passes(word)) ranks[state.sort ? Math.min(rank, 1) : rank].push(word);
    }
    this.matches = found.length ? ranks[3].concat(ranks[2], ranks[1]) : ranks[0];
    this.table.tBodies[0].replaceChildren();
    for (const heading of this.table.querySelectorAll("th[data-sort]")) {
      heading.ariaSort = { [heading.dataset.sort]: "ascending", [`-${heading.dataset.sort}`]: "descending" }[state.sort] ?? null;
    }
    this.showMore();
    return found;
  }

  get shown() {
    return this.table.tBodies[0].rows.length;
  }

  showMore() {
    this.table.tBodies[0].append(...this.matches.slice(this.shown, this.shown + (this.shown ? 4 * PAGE : PAGE)).map((word) => this.#row(word)));
  }

  markChosen() {
    for (const button of this.table.querySelectorAll("td button")) button.ariaPressed = this.state.words.includes(button.textContent);
  }

  download() {
    const { data } = this;
    const names = [...Object.keys(HEADINGS), "kind", "shape_when", "slope", "slope_low", "slope_high", "start_per_million", "end_per_million", "fold_change"];
    if (data.adjusted) names.push("raw_early_per_million", "raw_late_per_million");
    const headings = names.map((name) => (data.adjusted && /^(?!raw).*_per_million/.test(name) ? `standardised_${name}` : name));
    const cell = (name, word) => (name === "kind" && data.concepts.has(data.token[word]) ? "concept" : data[name][word]);
    download("words.csv", "text/csv", asCsv([headings, ...this.matches.map((word) => names.map((name) => cell(name, word)))]));
  }

  #passes(word) {
    const { data, state } = this;
    if (["kind", "verdict", "shape"].some((name) => state[name] && data[name][word] !== state[name])) return false;
    if (state.direction && Math.sign(data.slope[word]) !== (state.direction === "rising" ? 1 : -1)) return false;
    return !state.q || data.q[word] < Number(state.q);
  }

  #sorted() {
    const { data, state: { sort } } = this;
    if (!this.#orders.has(sort)) {
      const name = sort.replace(/^-/, "");
      const [column, sign] = [Object.hasOwn(HEADINGS, name) && data[name], sort.startsWith("-") ? -1 : 1];
      const alphabet = new Intl.Collator();
      const compare = Array.isArray(column)
        ? (a, b) => sign * alphabet.compare(column[a], column[b])
        : (a, b) => Number.isNaN(column[a]) - Number.isNaN(column[b]) || sign * (column[a] - column[b]) || 0;
      this.#orders.set(sort, column ? [...data.token.keys()].sort(compare) : [...data.token.keys()]);
    }
    return this.#orders.get(sort);
  }

  #row(word) {
    const { data } = this;
    const token = data.token[word];
    const button = html("button", { type: "button", dir: "auto", "aria-pressed": this.state.words.includes(token) }, token);
    button.onclick = () => this.toggle(token);
    const rate = (name) => formatted(data[name][word]) + (data.adjusted ? ` (${formatted(data[`raw_${name}`][word])})` : "");
    const evidence = (name) => (data[name][word] < 0.001 ? "< 0.001" : formatted(data[name][word]));
    const numbers = (...texts) => texts.map((text) => html("td", { class: "n" }, text));
    const cells = [
      ...numbers(formatted(data.count[word]), rate("early_per_million"), rate("late_per_million")),
      html("td", {}, data.verdict[word]),
      ...numbers(evidence("q"), evidence("change_q")),
      html("td", { class: "wraps" }, data.shape[word] + (data.shape_when[word] && `${DATED[data.shape[word]] ?? ""} ${data.shape_when[word]}`)),
      html("td", { class: "wraps" }, data.remark[word]),
    ];
    return html("tr", {}, html("td", {}, button, tag(data, token)), html("td", {}, sparkline(data.periods, observed(data, word, "rate"))), ...cells);
  }
}
