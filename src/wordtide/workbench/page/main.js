// Joins the parts of the page: whenever the state or the study changes, it asks for what is now missing.
import { drawAnswer, shadePeriods } from "./curves.js";
import { showEvidence } from "./evidence.js";
import { drawForm } from "./form.js";
import { byId, tell } from "./parts.js";
import { watchStudy } from "./results.js";
import { askInstead, drop } from "./server.js";
import { announce, events, hasForms, hasSubject, known, readAddress, state, subject } from "./state.js";
import { drawStudy, drawWelcome } from "./study.js";

const SLOW_MS = 400; // after which a search can be cancelled
let asked, drawn, slowTimer;

function wait(isWaiting) {
  clearTimeout(slowTimer);
  byId("waiting").hidden = true;
  byId("answer").ariaBusy = isWaiting;
  if (isWaiting) slowTimer = setTimeout(() => (byId("waiting").hidden = false), SLOW_MS);
}

function showAnswer(answer, error) {
  known.answer = answer;
  drawn = null;
  wait(false);
  tell(byId("error"), error);
  draw();
}

// `isQuiet` keeps the last answer in view, and leaves the lines alone.
async function askSubject(isQuiet = false) {
  if (!isQuiet) {
    drop("evidence");
    known.answer = null;
    byId("evidence").hidden = true;
    wait(true);
  }
  const answer = await askInstead("curves", hasForms() ? "shares" : "rates", subject());
  if (answer) showAnswer(answer.error ? null : answer, answer.error);
}

function draw() {
  const { answer } = known;
  byId("answer").hidden = !answer;
  const display = JSON.stringify([state.unit, state.smooth, state.fit]);
  if (answer && drawn !== display) drawAnswer();
  drawn = display;
  if (answer) shadePeriods();
  drawForm();
  showEvidence();
}

function follow() {
  const isShown = known.status?.ready && known.overview;
  const isOpen = isShown && !known.overview.isOpening;
  byId("welcome").hidden = !isShown || hasSubject() || !(isOpen || known.overview.corpus);
  drawStudy();
  if (isShown && !isOpen) wait(hasSubject());
  const wanted = isOpen && hasSubject() ? JSON.stringify([subject(), known.status.corpus]) : null;
  if (wanted === asked || (isShown && !isOpen)) return known.answer ? draw() : drawForm();
  asked = wanted;
  if (wanted) {
    askSubject();
    drawForm();
  } else {
    drop("curves");
    showAnswer(null);
  }
}

byId("cancel").onclick = () => {
  drop("curves");
  showAnswer(null, "The search was cancelled.");
  asked = null;
  byId("text").focus();
};
events.addEventListener("change", follow);
events.addEventListener("coded", () => known.answer && askSubject(true));
events.addEventListener("study", () => {
  const before = asked;
  drawWelcome();
  follow();
  if (asked && asked === before && byId("answer").ariaBusy !== "true") askSubject(true);
});
addEventListener("popstate", () => {
  readAddress();
  announce("change");
});
readAddress();
watchStudy();
