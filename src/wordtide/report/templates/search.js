// Finds what a reader types among the explorer's words, or says why it is not there.
import { formatted } from "./dom.js";
import { unpack } from "./packed.js";

const ASK = "To chart it, type it into “wordtide serve”, or add it to trends.terms and run again.";
let uncharted;

export const plain = (text) => text.normalize("NFC").replaceAll("’", "'").toLowerCase().replace(/\s+/g, " ");

// 3 for the word itself, 2 for its beginning or a wildcard, 1 for a part of it.
export function closeness(part) {
  const pieces = part.split("*");
  return (token) => {
    if (token === part) return 3;
    if (pieces.length === 1) return token.startsWith(part) ? 2 : Number(token.includes(part));
    let at = 0;
    const inOrder = pieces.slice(0, -1).every((piece) => (at = token.indexOf(piece, at)) >= 0 && (at += piece.length) >= 0);
    return 2 * (inOrder && token.startsWith(pieces[0]) && token.slice(at).endsWith(pieces.at(-1)));
  };
}

// Why something that was typed is not among the explorer's words.
export async function absence({ vocabulary, kind }, typed) {
  const { least, most_unlisted: mostUnlisted, filtered, reduced } = vocabulary;
  uncharted ??= Promise.all([unpack(vocabulary.words), unpack(vocabulary.counts)]).then(
    ([words, counts]) => new Map(words.map((word, at) => [plain(word), counts[at]]).reverse()),
  );
  const [word, count] = [`“${typed}”`, (await uncharted).get(plain(typed))];
  if (count >= least) return `${word} occurs ${formatted(count)} times, but was left out to keep this file small. It is in trends/trends.csv.`;
  if (count) return `${word} occurs only ${count === 1 ? "once" : `${formatted(count)} times`}, and words are analysed from ${least} uses. ${ASK}`;
  if (/[|{}~_]|^[!/]|^(tgrep|dep):/.test(typed)) return `${word} is a query, which needs the texts themselves. ${ASK}`;
  if (/[\p{L}\p{N}*][ \-–/]+[\p{L}\p{N}*]/u.test(typed)) {
    const phrases = kind.includes("phrase") ? ", your terms and the phrases that wordtide picked out" : " and your terms";
    return `${word} is several words. However common it is, this page holds only single words${phrases}. ${ASK}`;
  }
  if (typed.includes("*")) return `No word with ${least} uses or more matches ${word}.`;
  const reasons = [
    mostUnlisted ? `occurs ${mostUnlisted < least ? `under ${least} times` : `at most ${formatted(mostUnlisted)} times`}, if at all` : "does not occur as a word of the corpus",
    filtered && `or is among those not counted: ${filtered}`,
  ];
  return `${word} ${reasons.filter(Boolean).join(", ")}.${reduced && ` Words are counted as ${reduced} here, so try its base form.`}`;
}
