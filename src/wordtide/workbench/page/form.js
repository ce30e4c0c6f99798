// The question: what to search for, and how to split it.
import { byId, chip, keepingFocus, press, put, valuePicker } from "./parts.js";
import { html } from "./shared/dom.js";
import { MOST_GROUPS, change, hasForms, known, state } from "./state.js";

let shown, offered;

// What is in the boxes takes the place of a kept set or concept only when there is something in them.
function typed() {
  const [text, exclude] = [byId("text").value.trim(), byId("exclude").value.trim()];
  if (!text && (state.set || state.concept)) return {};
  const isCoded = !known.overview.corpus.columns.some(({ name }) => name === state.by);
  return { text, exclude, set: "", concept: "", ...(text !== state.text && { focus: -1 }), ...(isCoded && { by: "" }) };
}

function drawSplit(columns) {
  const names = [...new Set([...columns.map(({ name }) => name), ...((state.set && known.answer?.coded) || []), state.by])].filter(Boolean);
  if (String(names) !== offered) put(byId("by"), html("option", { value: "" }, "nothing"), names.map((name) => html("option", { value: name }, name)));
  offered = String(names);
  byId("by").value = state.by;
  byId("split").hidden = !names.length || known.answer?.has_lines === false;

  const column = columns.find(({ name }) => name === state.by);
  const groups = state.groups.length ? state.groups : (known.answer?.groups ?? []);
  byId("groups").hidden = !(column && groups.length);
  if (byId("groups").hidden) return;
  const picker = valuePicker(column, "Add another …", (value) => change({ groups: [...groups, value] }), groups);
  picker.dataset.key = "add";
  const which = !state.groups.length && column.total > groups.length + 1 && `The ${groups.length} with most text, of ${column.total.toLocaleString("en")}:`;
  const chips = groups.map((value) => chip(value, () => change(groups.length > 1 ? { groups: groups.filter((other) => other !== value) } : { by: "", groups: [] })));
  keepingFocus(byId("groups"), () => put(byId("groups"), which && html("span", { class: "aside" }, which), chips, groups.length < MOST_GROUPS && picker));
}

export function drawForm() {
  const corpus = known.status?.ready && known.overview?.corpus;
  const isNew = byId("ask").hidden && corpus;
  byId("ask").hidden = !corpus;
  if (!corpus) return;
  const now = JSON.stringify([state.text, state.exclude, state.set, state.concept]);
  if (now !== shown) [byId("text").value, byId("exclude").value, shown] = [state.text, state.exclude, now];
  const isKept = Boolean(state.set || state.concept);
  press(byId("view"), hasForms() ? "shares" : "rates");
  byId("view").hidden = isKept;
  byId("leave-out").hidden = isKept || !corpus.has_text;
  byId("text").placeholder = hasForms() && !isKept ? "Older form, newer form" : "A word, another word, a phrase";
  for (const entry of byId("help").querySelectorAll("[data-trees]")) entry.hidden = entry.dataset.trees !== corpus.trees;
  for (const entry of byId("help").querySelectorAll("[data-tags]")) entry.hidden = !corpus.tags.length;
  put(byId("tags"), `The tags here include ${corpus.tags.join(", ")}`);
  drawSplit(corpus.columns);
  if (isNew && !isKept && !state.text) byId("text").focus();
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  change(typed());
};
for (const each of byId("view").children) each.onclick = () => change({ ...typed(), view: each.value, focus: -1 });
byId("by").onchange = () => change({ ...typed(), by: byId("by").value, groups: [] });
byId("help-button").onclick = () => {
  byId("help").hidden = !byId("help").hidden;
  byId("help-button").ariaExpanded = !byId("help").hidden;
};
