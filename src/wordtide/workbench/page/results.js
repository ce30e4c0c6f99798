// Follows the study's files and runs, and says how far the results are.
import { byId, tell, toast } from "./parts.js";
import { ask } from "./server.js";
import { announce, events, known } from "./state.js";

const BUSY_MS = 400;
const IDLE_MS = 2000;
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

export async function watchStudy() {
  clearTimeout(timer);
  const mine = ++turn;
  const status = await ask("status");
  if (mine !== turn) return;
  if (status.isClosed) return tell(byId("trouble"), status.error);
  if (!status.error) {
    draw(status);
    if (status.version !== version) {
      const overview = await ask("overview");
      if (mine !== turn) return;
      if (overview.error) tell(byId("trouble"), overview.error);
      else [version, known.overview, known.status] = [status.version, overview, status];
      announce("study");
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
