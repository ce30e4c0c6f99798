// The wider text around a line, and what is known of its document.
import { button, byId, put, word } from "./parts.js";
import { askInstead } from "./server.js";
import { html } from "./shared/dom.js";

const FIRST_REACH = 80; // tokens on each side
const MOST_REACH = 5000;
const dialog = byId("passage");

export async function openPassage(line, handlers, reach = FIRST_REACH) {
  const text = await askInstead("passage", "passage", { start: line.start, length: line.length, reach });
  if (!text) return;
  const match = html("mark", {}, text.match || " ∅");
  const pieces = text.error ? [text.error] : [text.more_before ? "… " : "", text.left, match, text.right, text.more_after ? " …" : ""];
  const about = Object.entries({ document: line.id, date: line.date, ...line.about }).filter(([name, value]) => value !== "" && (name === "date" || value !== line.date));
  const hasMore = (text.more_before || text.more_after) && reach < MOST_REACH;
  const focused = dialog.open ? document.activeElement.dataset.key : "close";
  put(
    dialog,
    html("h2", { id: "passage-title" }, word(line.id.split("/").at(-1))),
    html("p", { class: "passage", dir: "auto", tabindex: 0 }, ...pieces),
    html("dl", {}, ...about.flatMap(([name, value]) => [html("dt", {}, name), html("dd", { dir: "auto" }, String(value))])),
    html(
      "div",
      { class: "controls" },
      hasMore ? button("Show more", () => openPassage(line, handlers, Math.min(4 * reach, MOST_REACH)), { "data-key": "more" }) : "",
      button("↑ Line before", () => handlers.onStep(-1), { "data-key": "previous" }),
      button("↓ Next line", () => handlers.onStep(1), { "data-key": "next" }),
      button("Close", () => dialog.close(), { class: "primary", "data-key": "close" }),
    ),
  );
  dialog.onclose = handlers.onClose;
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector(`[data-key="${focused}"]`) ?? dialog.querySelector(".primary")).focus();
  const box = match.parentNode;
  if (box) box.scrollTop = match.offsetTop - box.clientHeight / 2;
}

// A click beside the dialog lands on its backdrop.
dialog.onclick = ({ target, clientX: x, clientY: y }) => {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
};
