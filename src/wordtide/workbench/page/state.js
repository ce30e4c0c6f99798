// All that the page shows follows from `state`, which is kept in its address, so that Back and Reload work.

const SUBJECT = { text: "", exclude: "", view: "rates", set: "", concept: "", by: "", groups: [] };
const READING = { focus: -1, first: "", last: "", where: {}, sort: "date", page: 0 };
const DISPLAY = { tab: "lines", unit: "rate", smooth: "0", fit: false };
const DEFAULTS = { ...SUBJECT, ...READING, ...DISPLAY };
const pick = (keys) => Object.fromEntries(Object.keys(keys).map((key) => [key, state[key]]));

export const MOST_GROUPS = 8; // as many as there are colours
export const state = {};
export const known = { overview: null, status: null, answer: null }; // the server's last word on each
export const events = new EventTarget(); // "change" of state, and "edit" of the study's files

export const subject = () => pick(SUBJECT);
export const question = () => pick({ ...SUBJECT, ...READING });
export const hasSubject = () => Boolean(state.text || state.set || state.concept);
export const hasForms = () => Boolean(state.set) || (state.view === "shares" && !state.concept);
// The set or concept of the study that is the subject, if one is.
export const keptEntry = () => known.overview.kept[state.set ? "set" : "concept"].find(({ name }) => name === (state.set || state.concept));
export const isPartOfColumn = (groups) => groups.length < known.overview.corpus.columns.find(({ name }) => name === state.by)?.total;
export const announce = (name) => events.dispatchEvent(new Event(name));

export function change(changes) {
  const before = JSON.stringify(subject());
  Object.assign(state, Object.keys(changes).some((key) => !(key in DISPLAY)) && { page: 0 }, changes);
  const written = Object.entries(state).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(DEFAULTS[key]));
  const address = `#${new URLSearchParams(written.map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]))}`;
  history[before === JSON.stringify(subject()) ? "replaceState" : "pushState"](null, "", address);
  announce("change");
}

// Turns to another subject, with nothing left over from the last.
export function open(changes) {
  change({ ...SUBJECT, ...READING, tab: "lines", ...changes });
  scrollTo(0, 0);
}

export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [key, usual] of Object.entries(DEFAULTS)) {
    try {
      state[key] = !given.has(key) ? usual : typeof usual === "string" ? given.get(key) : JSON.parse(given.get(key));
    } catch {
      state[key] = usual;
    }
  }
}
