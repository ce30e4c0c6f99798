// Asking the server. A question that is dropped closes its connection, which stops the work on it.

const CLOSED = "The workbench has been closed. All that you kept and coded is saved. To go on, run “wordtide serve” again and open the new address.";
const underWay = new Map();

// Gives the answer, which may be `{ error }`.
export async function ask(name, question = {}, signal = null) {
  try {
    const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(question), signal });
    if (response.status === 403) return { error: CLOSED, isClosed: true };
    return response.ok ? await response.json() : { error: `That could not be answered (${response.statusText}). The terminal may say why.` };
  } catch {
    return { error: CLOSED, isClosed: true };
  }
}

// As `ask`, in place of any earlier question in this lane. Gives null if it is itself dropped.
export async function askInstead(lane, name, question) {
  drop(lane);
  const { signal } = underWay.set(lane, new AbortController()).get(lane);
  const answer = await ask(name, question, signal);
  return signal.aborted ? null : answer;
}

export const drop = (lane) => underWay.get(lane)?.abort();
