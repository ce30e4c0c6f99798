// What the study keeps, and where to begin.
import { KINDS, keep, remove } from "./keeping.js";
import { button, byId, keepingFocus, put, word } from "./parts.js";
import { html } from "./shared/dom.js";
import { MOST_GROUPS, hasSubject, known, open, state, subject } from "./state.js";

const FIRST_PAIRS = 6;
const LEVEL = 0.05;
let showsAllPairs = false;
let drawn;

// A word of the corpus as a query that means just that word.
export const literal = (text) => text.replace(/[\\*?|(){}[\]_=!~,/]/g, "\\$&");

function opener(kind, { name, text, by, groups }) {
  const { kept, corpus } = known.overview;
  const keeps = hasSubject() ? subject() : { text: kept.term[0]?.text ?? literal(corpus?.common[0] ?? "") };
  return { term: { text }, concept: { concept: name }, set: { set: name }, comparison: { ...keeps, by, groups: groups?.slice(0, MOST_GROUPS) } }[kind];
}

function entry(kind, each) {
  const { name, date } = each;
  const isOpen = kind === "term" ? state.text === name : state[kind] === name;
  const label = kind === "event" ? html("span", {}, word(name), name === date ? "" : ` (${date})`) : button(word(name), () => open(opener(kind, each)), { class: "link", "aria-current": isOpen, "data-key": `${kind} ${name}` });
  const removing = async () => {
    if (kind !== "term" && !confirm(`Remove the ${KINDS[kind]} “${name}” and its settings from ${known.status.file}?`)) return;
    if ((await remove(kind, name)) && state[kind] === name) open({});
  };
  return html("li", {}, label, button("×", removing, { class: "remove", "aria-label": `Remove the ${KINDS[kind]} ${name}`, title: "Remove from the study" }));
}

function pair({ old, new: next, name, forms }) {
  const look = button([word(old), " → ", word(next)], () => open({ text: Object.values(forms).flat().join(", "), view: "shares" }), { class: "link", "data-key": `pair ${name}` });
  const adopting = () => keep({ kind: "replacement", name }).then((kept) => kept && open({ set: kept.name }));
  const isKept = known.overview.kept.set.some((each) => each.name === name);
  const adopt = isKept ? html("span", { class: "kept" }, "✓") : button("Adopt", adopting, { "aria-label": `Adopt ${name} as a variant set` });
  return html("li", {}, look, adopt);
}

function discovered(pairs) {
  const isShown = ({ q }) => q !== null && q < LEVEL;
  const ranked = pairs.toSorted((a, b) => isShown(b) - isShown(a));
  const shown = showsAllPairs ? ranked : ranked.slice(0, FIRST_PAIRS);
  const more = () => {
    showsAllPairs = !showsAllPairs;
    drawStudy();
  };
  return [
    html("h2", {}, "Discovered replacements"),
    html("p", { class: "aside" }, "One form may have given way to another. Look at a pair, or adopt it as a variant set."),
    html("ul", {}, ...shown.filter(isShown).map(pair)),
    ...(shown.every(isShown) ? [] : [html("h3", {}, "Leads that chance could explain"), html("ul", {}, ...shown.filter((each) => !isShown(each)).map(pair))]),
    pairs.length > FIRST_PAIRS && button(showsAllPairs ? "Show fewer" : `Show ${pairs.length - FIRST_PAIRS} more`, more, { class: "link", "data-key": "more" }),
  ];
}

export function drawStudy() {
  const now = JSON.stringify([known.status?.version, known.overview?.isOpening, state.text, state.set, state.concept, showsAllPairs]);
  if (!known.overview || drawn === now) return;
  drawn = now;
  const { kept, replacements } = known.overview;
  const lists = Object.entries(KINDS).filter(([kind]) => kept[kind].length);
  const about = lists.length ? `Saved in ${known.status.file}, so every run repeats it.` : `Nothing is kept yet. What you keep is saved in ${known.status.file}, and joins the report.`;
  keepingFocus(byId("study"), () =>
    put(
      byId("study"),
      html("h2", {}, "Your study"),
      html("p", { class: "aside" }, about),
      ...lists.map(([kind, noun]) => [html("h3", {}, `${noun}s`), html("ul", {}, ...kept[kind].map((each) => entry(kind, each)))]),
      replacements.length > 0 && discovered(replacements),
    ),
  );
}

export function drawWelcome() {
  if (!known.overview) return;
  const { title, corpus, has_corpus: hasCorpus, kept } = known.overview;
  byId("title").textContent = title;
  document.title = `${title}: wordtide workbench`;
  byId("summary").textContent = corpus?.summary ?? (hasCorpus ? known.status.file : "A study of tables");
  const row = (label, names, opening) =>
    names.length > 0 && html("p", { class: "suggestions" }, html("span", {}, label), ...names.map((name) => button(word(name), () => open(opening(name)), { class: "chip" })));
  const words = (label, names) => row(label, names, (name) => ({ text: literal(name) }));
  if (!corpus) {
    const sets = kept.set.map(({ name }) => name);
    const advice = sets.length ? "Choose a variant set to see its shares and curves. The rest is in the report." : "Its results are in the report.";
    return put(byId("welcome"), html("h2", {}, "This study has tables, and no text to search"), html("p", {}, advice), row("Variant sets", sets, (set) => ({ set })));
  }
  const steps = [
    ["Ask", "Type words or phrases, and see how their use changed."],
    ["Read", corpus.has_text ? "Click or drag on the curve to read the lines behind it." : "Click or drag on the curve to see the n-grams behind it."],
    ["Keep", "One click adds what matters to your study and its report."],
  ];
  put(
    byId("welcome"),
    html("ol", {}, ...steps.map(([step, text]) => html("li", {}, html("b", {}, step), text))),
    corpus.common.length > 0 && html("h2", {}, "Or begin with one of these"),
    words("Rose most", corpus.rose),
    words("Fell most", corpus.fell),
    !corpus.rose.length && !corpus.fell.length && words("Commonest", corpus.common),
  );
}
