// The explorer's lines of text. They are unpacked only when a period is first picked.
import { html, plural } from "./dom.js";
import { unpack } from "./packed.js";
import { span } from "./series.js";

const MOST_SHOWN = 10; // of a word, spread over the periods picked
let lines;

const quotedForShell = (word) => (/^[\p{L}\p{N}]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function howToReadAll({ periods, concepts }, word, [first, last]) {
  if (concepts.has(word)) return ["Its hits are listed in its folder under ", html("code", {}, "trends/terms")];
  const query = quotedForShell(word.replace(/ \(the word\)$/, ""));
  return ["To read them all: ", html("code", {}, `wordtide search study.yaml ${query} --from ${periods.first[first]} --to ${periods.last[last]}`)];
}

// A word with no lines of its own may stand in another's. Gives the line of each period that has most text around it.
function borrowed(word, rows) {
  const pattern = new RegExp(`(?<![\\p{L}\\p{M}\\p{N}'’])${word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{M}\\p{N}]|['’]\\p{L})`, "iu");
  const room = ([, , , left, , right]) => Math.min(left.length, right.length);
  const best = new Map();
  for (const [period, date, id, ...parts] of rows) {
    const text = parts.join(" ").replace(/ (?=[.,;:!?])/g, "");
    const found = pattern.exec(text);
    const row = found && [period, date, id, text.slice(0, found.index).trim(), found[0], text.slice(found.index + found[0].length).trim()];
    if (row && room(row) > (best.has(period) ? room(best.get(period)) : 0)) best.set(period, row);
  }
  return best;
}

function concordance(rows) {
  const cell = (name, text) => html("td", { class: name }, html("bdi", {}, text));
  const row = ([, date, id, left, match, right]) =>
    html("tr", {}, cell("date", date), cell("left", left), cell("match", match), cell("right", right), cell("source", id.split("/").at(-1)));
  return html("table", { class: "concordance" }, html("tbody", {}, ...rows.map(row)));
}

// For each word, its lines in a range of periods, and how to get the rest. `counts` gives a word's uses by period.
export async function examplesOf(data, words, range, counts) {
  lines ??= data.examples ? unpack(data.examples.lines).then((entries) => new Map(entries)) : new Map();
  const [held, dates, labels] = [await lines, span(data.periods, ...range), new Set(data.periods.label.slice(range[0], range[1] + 1))];
  const inRange = (rows) => rows.filter(([period]) => labels.has(period));
  const linesOf = (word) => {
    if (held.has(word) || !data.examples?.as_written || data.kind[data.numberOf.get(word)] === "query") return inRange(held.get(word) ?? []);
    const found = borrowed(word, [...held.values()].flatMap(inRange));
    return [...labels].flatMap((label) => (found.has(label) ? [found.get(label)] : []));
  };
  return words.map((word) => {
    const uses = counts(word).slice(range[0], range[1] + 1).reduce((sum, count) => sum + count);
    const heading = html("h4", {}, html("bdi", {}, `“${word}”`), ` in ${dates}: ${uses ? plural(uses, "use") : "no uses"}`);
    const all = uses ? linesOf(word) : [];
    const rows = all.filter((_, at) => at % Math.ceil(all.length / MOST_SHOWN) === 0);
    const why = !data.examples ? "This report holds no running text." : `This report has room for examples of ${plural(data.examples.words, "word")}, and this is not among them.`;
    const rest = html("p", { class: "aside" }, rows.length || held.has(word) ? "" : `${why} `, ...howToReadAll(data, word, range));
    return html("div", {}, heading, rows.length ? concordance(rows) : "", rows.length < uses ? rest : "");
  });
}
