// Changing the study's config.
import { button, toast } from "./parts.js";
import { ask } from "./server.js";
import { announce, known, question } from "./state.js";

export const KINDS = { term: "term", concept: "concept", set: "variant set", event: "event", comparison: "comparison" };

// Gives the kind and the name under which it is kept, or nothing if it could not be.
export async function keep(what) {
  const kept = await ask("keep", { ...question(), ...what });
  if (kept.error) return toast(kept.error, true);
  toast(`Kept the ${KINDS[kept.kind]} “${kept.name}” in ${known.status.file}.`);
  announce("edit");
  return kept;
}

export async function remove(kind, name) {
  const { error } = await ask("remove", { kind, name });
  toast(error ?? `Removed “${name}” from ${known.status.file}.`, Boolean(error));
  announce("edit");
  return !error;
}

export function keepButton(label, what, key = label) {
  const node = button(label, async () => {
    if (node.ariaDisabled === "true") return;
    node.ariaDisabled = true;
    await keep(what());
    node.ariaDisabled = false;
  });
  node.dataset.key = key;
  return node;
}
