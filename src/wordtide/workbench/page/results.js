// Follows the study's files and runs, and says how far the results are.
import { byId, tell, toast } from "./parts.js";
import { ask } from "./server.js";
import { announce, events, known } from "./state.js";

const BUSY_MS = 400;
const IDLE_MS = 2000;
const OPENING = { summary: "Opening the corpus …", has_text: true, tags: [], columns: [], rose: [], fell: [], common: [] };
let timer, version;
let turn = 0;

function draw(status) {
  const { running, failed, outdated, ready, problem, said, file } = status;
  const stopped = failed && !running && `The run stopped.\n${said.slice(-6).join("\n")}`;
  const changed = !ready && !running && `The texts, or their settings in ${file}, have changed. Press “Update results” to go on.`;
  tell(byId("trouble"), problem ? `${problem}\nMend that in an editor, and the workbench goes on.` : stopped || changed || "");
  tell(byId("run-state"), running ? (ready && said.findLast((line) => line.endsWith("..."))) || "Updating the results ..." : !outdated ? "" : status.report ? "The report is out of date." : "There is no report yet.");
  Object.assign(byId("progress"), { hidden: !running, value: status.done });
  byId("update").hidden = running || !outdated || Boolean(problem);
  byId("report").hidden = running || !status.report;
  byId("counting").hidden = ready || !running;
  tell(byId("said"), said.slice(-12).join("\n"));
  announce("status");
}

function show(status, overview) {
  Object.assign(known, { status, overview });
  announce("study");
}

export async function watchStudy() {
  clearTimeout(timer);
  const mine = ++turn;
  const status = await ask("status");
  if (mine !== turn) return;
  if (status.isClosed) return tell(byId("trouble"), status.error);
  if (!status.error) {
    draw(status);
    if (status.version !== version) {
      // The question can be typed while the corpus is opened, which takes some seconds.
      const parts = [await ask("overview")];
      if (mine !== turn) return;
      if (!known.overview && !parts[0].error) show(status, { ...parts[0], corpus: status.ready && parts[0].has_corpus ? OPENING : null, replacements: [], isOpening: true });
      parts.push(await ask("contents"));
      if (mine !== turn) return;
      const { error, ...overview } = Object.assign({}, ...parts);
      if (error) tell(byId("trouble"), error);
      else {
        version = status.version;
        show(status, overview);
      }
    }
  }
  timer = setTimeout(watchStudy, status.running ? BUSY_MS : IDLE_MS);
}

byId("update").onclick = async () => {
  byId("update").hidden = true;
  const { error } = await ask("update");
  if (error) toast(error, true);
  watchStudy();
};
events.addEventListener("edit", watchStudy);
