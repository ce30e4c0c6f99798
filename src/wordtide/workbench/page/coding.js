// Striking out and coding the current line. Each decision is saved by itself, in the order in which they were made.
import { button, byId, keepingFocus, put, toast, word } from "./parts.js";
import { ask } from "./server.js";
import { html } from "./shared/dom.js";
import { announce, events, state } from "./state.js";

const SETTLED_MS = 700; // without a decision, after which the curves are drawn again
const NEW = "";
export const decisions = { saved: Promise.resolve(), isBeginning: false };
const added = new Map(); // by subject: the columns and codes, in the order that gives each its key
let page, cursor, codes, timer;
let column = "form";
let unsaved = 0;

// The page's own button for this is out of sight while lines are coded.
function drawUpdating() {
  if (byId("update-here")) byId("update-here").hidden = byId("update").hidden;
}

function sayState() {
  const file = page.file ? `Saved in ${page.file}` : "Each decision is saved at once.";
  put(byId("saved"), unsaved ? "Saving …" : `${file}${page.struck ? `: ${page.struck.toLocaleString("en")} struck out` : ""}`);
  drawUpdating();
}

function decide(name, value, advances = true) {
  const line = cursor.line();
  if (!line) return;
  const asked = { set: state.set, concept: state.concept, hit: line.hit, column: name, value };
  const [before, onPage] = [structuredClone(line), page];
  if (name === "keep") [line.keep, page.struck] = [value === "yes", page.struck + (value === "yes" ? -1 : 1)];
  else line.codes[name] = value || (name === "form" ? line.found : "");
  unsaved++;
  decisions.saved = decisions.saved.then(async () => {
    const { error, file } = await ask("code", asked);
    unsaved--;
    if (error) {
      toast(`Not saved: ${error}`, true);
      onPage.struck += line.keep - before.keep;
      cursor.redraw(Object.assign(line, before));
    } else onPage.file = file;
    if (byId("saved")) sayState();
    clearTimeout(timer);
    timer = setTimeout(() => ["coded", "edit"].forEach(announce), SETTLED_MS);
  });
  sayState();
  cursor.done(advances);
}

const strike = () => cursor.line() && decide("keep", cursor.line().keep ? "no" : "yes", cursor.line().keep);

// Whether the key was one for coding.
export function codeByKey({ key, repeat }) {
  if (!page.is_writable) return false;
  const value = key === "0" ? "" : codes.get(column)?.[/^[1-9]$/.test(key) ? key - 1 : -1];
  const isStrike = ["x", "X", "Delete"].includes(key);
  if (!repeat && isStrike) strike();
  else if (!repeat && value !== undefined && codes.has(column)) decide(column, value, value !== "");
  return isStrike || value !== undefined;
}

function entryBox(prompt, onEnter) {
  const input = html("input", { type: "text", placeholder: prompt, "aria-label": prompt, "data-key": "entry", autocapitalize: "off" });
  const form = html("form", { class: "joined" }, input, html("button", {}, "Add"));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) onEnter(input.value.trim());
    draw();
    if (codes.get(column)?.length) cursor.focus();
  };
  return form;
}

function draw() {
  const key = (sign, label, onclick) => button([html("kbd", {}, sign), label], onclick, { "data-key": `key ${sign}` });
  const option = (value, label = value) => html("option", { value }, label);
  const select = html("select", { "aria-label": "Column to code", "data-key": "column" }, ...[...codes.keys()].map((name) => option(name)), option(NEW, "a new column …"));
  Object.assign(select, { value: column, onchange: () => ((column = select.value), draw()) });
  const values = (codes.get(column) ?? []).map((value, at) => (at < 9 ? key(at + 1, word(value), () => decide(column, value)) : button(word(value), () => decide(column, value))));
  const addColumn = (name) => {
    column = [...codes.keys()].find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
    codes.set(column, codes.get(column) ?? []);
  };
  const addCodes = (typed) => codes.set(column, [...new Set([...codes.get(column), ...typed.split(",").map((code) => code.trim()).filter(Boolean)])]);
  const entry = column === NEW ? entryBox("Its name, such as sense", addColumn) : column !== "form" && entryBox(values.length ? "Another code" : "Its codes, with commas", addCodes);
  const actions = [
    key("x", "Strike out / restore", strike),
    key("↵", "Passage", cursor.read),
    html("label", {}, "Code", select),
    ...values,
    values.length > 0 && key("0", "Clear", () => decide(column, "", false)),
    entry,
  ];
  const update = button("Update results", () => byId("update").click(), { id: "update-here", class: "link" });
  keepingFocus(byId("coding"), () => put(byId("coding"), html("div", { class: "controls" }, ...actions.filter(Boolean)), html("p", { class: "aside" }, html("span", { id: "saved", role: "status" }), " ", update)));
  sayState();
}

function offerCopy() {
  const copy = async () => {
    const { error, file } = await ask("copy_coded", { set: state.set, concept: state.concept });
    toast(error ?? `Your decisions are now read from ${file}, and no longer from ${page.file}.`, Boolean(error));
    if (file) drawCoding(Object.assign(page, { file, is_writable: true }), cursor);
    announce("edit");
  };
  const text = `The decisions are in ${page.file}, which the workbench reads but does not change.`;
  put(byId("coding"), html("div", { class: "controls" }, text, button("Go on coding in a CSV copy", copy)));
}

// `lines` gives the current `line()`, and is told when that is `done()`.
export function drawCoding(answer, lines) {
  [page, cursor] = [answer, lines];
  const subject = JSON.stringify([state.set, state.concept]);
  codes = added.get(subject) ?? added.set(subject, new Map()).get(subject);
  for (const [name, values] of Object.entries(page.columns)) {
    if (name !== "form" || values.length > 1) codes.set(name, [...new Set([...(codes.get(name) ?? []), ...values])]);
  }
  if (!codes.has(column)) column = [...codes.keys()].at(-1) ?? NEW;
  byId("coding").hidden = false;
  page.is_writable ? draw() : offerCopy();
}

export const isSavingIn = (file) => unsaved > 0 || file === page?.file;
export const hideCoding = () => (byId("coding").hidden = true);

events.addEventListener("status", drawUpdating);
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
