// Small pieces that every part of the page uses.
import { html } from "./shared/dom.js";

const TOAST_MS = 6000;
let toastTimer;

export const byId = (id) => document.getElementById(id);
export const word = (text) => html("bdi", {}, text);
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const badge = (label, text = label) => html("span", { class: `verdict ${label.replaceAll(" ", "-")}` }, text);
export const put = (node, ...children) => node.replaceChildren(...children.flat().filter(Boolean));

export function button(content, onclick, attributes = {}) {
  return Object.assign(html("button", { type: "button", ...attributes }, ...[content].flat()), { onclick });
}

export const chip = (text, onRemove) => button([word(text), " ×"], onRemove, { class: "chip", "aria-label": `Remove ${text}` });

// Shows a message in this node, or hides the node if there is none. Its indented lines point at a mistake, so must align.
export function tell(node, message) {
  const [text, ...pointing] = (message ?? "").split(/\n(?= {4})/);
  if (node.dataset.told !== String(message)) put(node, text, pointing.length > 0 && html("code", {}, pointing.map((line) => line.slice(4)).join("\n")));
  node.dataset.told = message;
  node.hidden = !message;
}

export function toast(message, isProblem = false) {
  clearTimeout(toastTimer);
  const node = byId("toast");
  node.className = isProblem ? "bad" : "";
  put(node, html("span", {}, message), isProblem && button("Close", () => put(node)));
  if (!isProblem) toastTimer = setTimeout(() => put(node), TOAST_MS);
}

export function press(group, value) {
  for (const each of group.children) each.ariaPressed = each.value === String(value);
}

// A list of a column's values to pick from. Where there are too many to list, the value is typed.
export function valuePicker(column, prompt, onPick, taken = []) {
  if (column.total > column.values.length) {
    const input = html("input", { type: "text", placeholder: prompt, "aria-label": prompt });
    return Object.assign(input, { onchange: () => input.value && onPick(input.value) });
  }
  const values = column.values.filter((value) => !taken.includes(value)).sort(new Intl.Collator("en", { numeric: true }).compare);
  const select = html("select", { "aria-label": prompt }, html("option", { value: "" }, prompt), ...values.map((value) => html("option", { value }, value)));
  return Object.assign(select, { onchange: () => select.value && onPick(select.value), hidden: !values.length });
}

// Draws again, and gives the focus back to the element with the same `data-key`.
export function keepingFocus(node, draw) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  draw();
  if (key) [...node.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key)?.focus({ preventScroll: true });
}
