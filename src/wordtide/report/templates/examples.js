// The explorer's lines of text. They are unpacked only when a period is first picked.
import { html, plural } from "./dom.js";
import { unpack } from "./packed.js";
import { span } from "./series.js";

const MOST_SHOWN = 10; // of a word, spread over the periods picked
let lines;

const quotedForShell = (word) => (/^[\p{L}\p{N}]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function command({ periods, concepts }, word, [first, last]) {
  const query = concepts.get(word)?.[0] ?? word.replace(/ \(the word\)$/, "");
  return html("code", {}, `wordtide search study.yaml ${quotedForShell(query)} --from ${periods.first[first]} --to ${periods.last[last]}`);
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
  return words.map((word) => {
    const uses = counts(word).slice(range[0], range[1] + 1).reduce((sum, count) => sum + count);
    const heading = html("h4", {}, html("bdi", {}, `“${word}”`), ` in ${dates}: ${uses ? plural(uses, "use") : "no uses"}`);
    const all = uses ? (held.get(word) ?? []).filter(([period]) => labels.has(period)) : [];
    const rows = all.filter((_, at) => at % Math.ceil(all.length / MOST_SHOWN) === 0);
    const why = !data.examples ? "This report holds no running text." : `This report has room for examples of ${plural(data.examples.words, "word")} only.`;
    const rest = html("p", { class: "aside" }, rows.length || held.has(word) ? "" : `${why} `, "To read them all: ", command(data, word, range));
    return html("div", {}, heading, rows.length ? concordance(rows) : "", rows.length < uses ? rest : "");
  });
}
