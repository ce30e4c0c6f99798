// A page of lines, read and coded from the keyboard.
import { codeByKey, decisions, drawCoding } from "./coding.js";
import { button, byId, keepingFocus, plural, put, word } from "./parts.js";
import { openPassage } from "./passage.js";
import { html } from "./shared/dom.js";
import { change, isPartOfColumn, known, question, state } from "./state.js";

let page; // the server's answer
let current = 0;
let entering = null; // the line to go to on the page that is being fetched

const rows = () => [...byId("rows").querySelectorAll(".line")];
const lastPage = () => Math.ceil(page.total / page.size) - 1;
const isTurning = () => byId("rows").ariaBusy === "true";

function moveTo(at, focuses = true) {
  if (at < 0 || at >= page.lines.length) {
    const next = page.page + Math.sign(at);
    if (next < 0 || next > lastPage()) return;
    entering = at < 0 ? page.size - 1 : 0;
    return change({ page: next });
  }
  current = at;
  rows().forEach((row, index) => Object.assign(row, { tabIndex: index === at ? 0 : -1, ariaSelected: index === at }));
  if (focuses) {
    rows()[at].style.scrollMarginBottom = `${byId("coding").offsetHeight + 2 * rows()[at].offsetHeight}px`; // clear of the bar
    rows()[at].focus({ preventScroll: true });
    rows()[at].scrollIntoView({ block: "nearest" });
  }
  if (byId("passage").open) read();
}

function read() {
  if (known.overview.corpus.has_text) openPassage(page.lines[current], { onStep: (step) => isTurning() || moveTo(current + step), onClose: () => rows()[current]?.focus() });
}

function fillRow(row, line) {
  const { date, left, match, right, id, keep, codes = {}, about } = line;
  const tags = Object.entries(codes).filter(([name, value]) => value && (name !== "form" || value !== line.found));
  row.classList.toggle("struck", keep === false);
  put(
    row,
    html("span", { class: "date" }, date),
    html("span", { class: "text", dir: "auto" }, html("span", { class: "left" }, html("span", {}, left)), " ", html("b", { class: "match" }, match || html("abbr", { title: "A constituent with no words, such as a trace" }, "∅")), /^[.,;:!?)]/.test(right) ? "" : " ", html("span", { class: "right" }, right)),
    html(
      "span",
      { class: "source", title: id },
      ...(keep === false ? [html("span", { class: "code" }, "struck out")] : []),
      ...tags.map(([name, value]) => html("span", { class: "code", title: name }, name === "form" ? `→ ${value}` : value)),
      word(known.overview.corpus.has_text ? id.split("/").at(-1) : plural(about.count, "time")),
    ),
  );
  return row;
}

// What the coding bar and its keys act on.
const cursor = {
  line: () => (isTurning() ? null : page.lines[current]),
  redraw: (line) => page.lines.includes(line) && rows().length && fillRow(rows()[page.lines.indexOf(line)], line),
  done: (advances) => {
    cursor.redraw(page.lines[current]);
    moveTo(current);
    if (advances) moveTo(current + 1);
  },
  focus: () => moveTo(current),
  read,
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: page.size, PageUp: -page.size }[event.key];
  if (step) isTurning() || moveTo(current + step);
  else if (event.key === "Enter" || event.key === " ") read();
  else if (!(page.columns && codeByKey(event))) return;
  event.preventDefault();
}

function drawPager() {
  const turn = (label, to) => button(label, () => to >= 0 && to <= lastPage() && change({ page: to }), { "data-key": label, "aria-disabled": to < 0 || to > lastPage() });
  const number = html("input", { type: "number", min: 1, max: lastPage() + 1, value: page.page + 1, "aria-label": "Page", "data-key": "number" });
  number.onchange = () => change({ page: Math.min(Math.max(Math.trunc(number.value) - 1, 0), lastPage()) });
  const hint = known.overview.corpus.has_text && !page.columns && html("span", { class: "aside" }, "Click a line to read the passage.");
  const turning = lastPage() > 0 && [turn("← Previous", page.page - 1), html("label", {}, "Page", number, `of ${(lastPage() + 1).toLocaleString("en")}`), turn("Next →", page.page + 1)];
  keepingFocus(byId("pager"), () => put(byId("pager"), turning, page.total > 0 && hint));
}

export function drawLines(answer) {
  const wasInLines = entering !== null || decisions.isBeginning;
  page = answer;
  const list = html("div", { class: "lines", role: "listbox", "aria-label": "Lines. Arrow keys move, and Enter opens the passage." });
  list.onkeydown = onKey;
  page.lines.forEach((line, at) => {
    const row = list.appendChild(fillRow(html("div", { class: "line", role: "option" }), line));
    // While coding, a first click only chooses the line.
    row.onclick = () => {
      const opens = !page.columns || at === current;
      moveTo(at);
      if (opens && getSelection().isCollapsed) read();
    };
  });
  const isNarrowed = state.first || Object.keys(state.where).length;
  put(byId("rows"), page.total ? list : html("p", { class: "empty" }, isNarrowed ? "There are no hits in the dates and documents chosen. Remove a filter above, or pick other dates on the chart." : "There are no hits."));
  const groups = !(state.by in state.where) && isPartOfColumn(known.answer.groups) && known.answer.groups.join(", ");
  put(byId("tally"), html("b", {}, plural(page.total, "line")), groups && ` in ${groups}`);
  drawPager();
  if (page.columns && page.total) drawCoding(page, cursor);
  if (page.total) moveTo(Math.min(entering ?? 0, page.lines.length - 1), wasInLines);
  if (decisions.isBeginning || byId("evidence").getBoundingClientRect().top < 0) byId("evidence").scrollIntoView();
  if (entering) rows()[current]?.scrollIntoView({ block: "nearest" });
  [entering, decisions.isBeginning] = [null, false];
  byId("save-rows").onclick = () => html("a", { href: `lines.csv?${new URLSearchParams({ question: JSON.stringify(question()) })}`, download: "lines.csv" }).click();
}
