// The links and buttons of the report, but for the explorer's.
import { download } from "./dom.js";
import { decoded, embedded, unpack } from "./packed.js";

// A link within the page is a step that Back undoes. It leaves an address that holds the explorer's state as it is.
function follow(link) {
  const target = document.getElementById(link.hash.slice(1));
  history.pushState(null, "", location.hash.includes("=") ? location.hash : link.hash);
  target.querySelector(":scope > details:only-child")?.setAttribute("open", "");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

const fileName = (figure, ending) => `${figure.dataset.stem.replace("/figures/", "/").replaceAll("/", "-")}.${ending}`;

const ACTIONS = {
  "save-figure"(button) {
    const figure = button.closest("figure");
    download(fileName(figure, "svg"), "image/svg+xml", decoded(figure.querySelector("img").src.split(",")[1]));
  },
  async "save-data"(button) {
    const figure = button.closest("figure");
    download(fileName(figure, "csv"), "text/csv", await unpack(embedded("figure-data")[figure.dataset.stem]));
  },
  fit(button) {
    button.ariaPressed = button.closest("figure").classList.toggle("fitted");
  },
  unfold(button) {
    const table = button.closest(".table");
    table.classList.remove("folded");
    table.querySelector(".scroll").focus({ preventScroll: true });
  },
};

document.addEventListener("click", (event) => {
  const [link, button] = [event.target.closest('a[href^="#"]'), event.target.closest("[data-action]")];
  if (button) ACTIONS[button.dataset.action](button);
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  follow(link);
});

// Scroll bars may be hidden, so whatever runs past the edge says so.
const edges = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const frame = target.closest(".scroll");
    requestAnimationFrame(() => frame.parentElement.classList.toggle("overflows", frame.scrollWidth > frame.clientWidth + 1));
  }
});
for (const part of document.querySelectorAll(".scroll, .scroll > *")) edges.observe(part);
for (const table of document.querySelectorAll(".table:has([data-action=unfold])")) table.classList.add("folded");

// Figures take half of the time of opening, so they wait until the page is in use, and then come one by one.
addEventListener("load", async () => {
  await new Promise((resume) => setTimeout(resume, 500));
  for (const image of document.images) {
    image.loading = "eager";
    await image.decode().catch(() => {});
  }
});
