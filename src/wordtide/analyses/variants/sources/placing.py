"""Which hit each row of a coded file is about, though the text may have been tokenised or cleaned since."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from wordtide.analyses.variants.sources.hit_ids import as_numbers, hit_ids, letters, letters_in, token_ids
from wordtide.corpus.model import Documents
from wordtide.corpus.queries.search import Hits, Streams

GONE = -1  # the row's document, or what it matched, is no longer in the study
UNPLACED = -2
CONTEXT_TOKENS = 24  # on each side: more than a row's ten, however they are cut
# A context that has lost some text is known by what is left: about five words, and most of one side.
LEAST_BYTES, LEAST_SHARE = 25, 0.4
MARGIN = 8  # bytes by which a hit must agree better than any other
RESUMES = 6  # bytes that must agree after a gap, so that chance does not bridge it
MENDED = 3  # bytes of a letter that may since have been mended


class Context(NamedTuple):
    """Letters in UTF-8, so that a Chinese sign weighs as much as a short word. `left` reads backwards."""

    left: bytes
    match: bytes
    right: bytes


def place(
    rows: pd.DataFrame, streams: Streams, documents: Documents, hits: Hits, excluded: Hits
) -> np.ndarray:
    """For each row, its hit's position among `hits`, or GONE or UNPLACED.

    `rows` has `hit`, and perhaps `id`, `left`, `match` and `right`. A row is placed by its id, then by its id as
    0.2.0 made them, and then by its context. `excluded` are the hits that the set leaves out.
    """
    ids, places = as_numbers(rows["hit"].tolist()), np.full(len(rows), UNPLACED)
    is_sure = np.zeros(len(rows), bool)
    for known in _known_ids(ids, streams, documents, [hits, excluded]):
        known = known[~known.index.duplicated(keep=False)]
        found = known.index.get_indexer(pd.Index(ids))
        new = (places == UNPLACED) & (found >= 0)
        places[new], is_sure[new] = (known[name].to_numpy()[found[new]] for name in ("place", "is_sure"))
        if UNPLACED not in places:
            break
    if not is_sure.all() and streams.is_running_text:
        both = Hits(*map(np.concatenate, zip(hits, excluded, strict=True)))
        doubtful = rows.assign(number=ids, guess=places)[~is_sure]
        places[~is_sure] = _by_context(doubtful, places[is_sure], streams, documents, both)
    return np.where(places >= len(hits.start), GONE, places)


def agreement(old: bytes, new: bytes) -> int:
    """How many bytes from the start of `new` are in `old`, in order, where stretches of `old` may have gone."""
    at = done = agreed = 0
    while at < len(old) and done < len(new):
        if old[at] == new[done]:
            at, done, agreed = at + 1, done + 1, agreed + 1
            continue
        pieces = ((skip, new[done + skip : done + skip + RESUMES]) for skip in range(MENDED + 1))
        resumed = ((old.find(piece, at), done + skip) for skip, piece in pieces if len(piece) == RESUMES)
        at, done = next((pair for pair in resumed if pair[0] >= 0), (len(old), done))
    return agreed


def _known_ids(
    ids: np.ndarray, streams: Streams, documents: Documents, groups: list[Hits]
) -> Iterator[pd.DataFrame]:
    """By each kind of id in turn: the hit's place, and whether the id settles it. `ids` are the file's."""
    current = np.concatenate([hit_ids(streams, documents, hits) for hits in groups])
    yield pd.DataFrame({"place": np.arange(len(current)), "is_sure": True}, current)
    for resplit in (False, True):
        parts = (token_ids(streams, documents, hits, resplit) for hits in groups)
        identity, order, alike = map(np.concatenate, zip(*parts, strict=True))
        # Order tells alike hits apart only while they are as many as they were. The file may show fewer, or more.
        are_as_many = (alike == 1) | np.isin(identity + alike - 1, ids)
        known = pd.DataFrame({"place": np.arange(len(identity)), "is_sure": are_as_many}, identity + order)
        yield known[~np.isin(identity + alike, ids)]


def _by_context(
    rows: pd.DataFrame, taken: np.ndarray, streams: Streams, documents: Documents, hits: Hits
) -> np.ndarray:
    """Each row's place, where just one hit of its document fits it and no other row claims that hit.

    A row's `guess` stands unless its context speaks against it. `number` is its id.
    """
    contexts = _contexts(streams, hits)
    matches, within = {context.match for context in contexts}, _hits_by_name(documents, hits)
    is_free = ~np.isin(np.arange(len(contexts)), taken)
    ids, places = rows["number"].to_numpy(), rows["guess"].to_numpy(copy=True)
    claims: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for row, cells in enumerate(rows.to_dict("records")):
        left, match, right = (letters(cells.get(side, "")).encode() for side in Context._fields)
        name, guess = cells.get("id", ""), [places[row]] if places[row] >= 0 else []
        candidates = within.get(name, within.get(name.rpartition("/")[2]))
        if not guess and ((name and candidates is None) or (match and match not in matches)):
            places[row] = GONE
        elif left or right:
            old = Context(left[::-1], match, right)
            if candidates is None:
                candidates = [at for at, new in enumerate(contexts) if _touches(old, new)]
            best = _best(old, {at: contexts[at] for at in [*candidates, *guess] if is_free[at]})
            if places[row] not in best:
                places[row] = UNPLACED
                claims[best].append(row)
    rivals = Counter(chain(places.tolist(), *claims))
    for best, claimants in claims.items():
        claimants.sort(key=lambda row: ids[row])
        # Hits that were alike have consecutive ids, in the order of the text.
        in_order = (np.diff(ids[claimants]) == 1).all()
        if len(best) == len(claimants) and in_order and all(rivals[at] == 1 for at in best):
            places[claimants] = best
    return places


def _contexts(streams: Streams, hits: Hits) -> list[Context]:
    before = streams.window(hits.start - 1, CONTEXT_TOKENS, -1)[:, ::-1]
    sides = before, streams.matched(hits), streams.window(hits.start + hits.length, CONTEXT_TOKENS)
    texts = (letters_in(streams, types).cast("large_binary").to_pylist() for types in sides)
    return [Context(left[::-1], match, right) for left, match, right in zip(*texts, strict=True)]


def _hits_by_name(documents: Documents, hits: Hits) -> dict[str, list[int]]:
    """The hits in each document, also under the file that it is part of, and under that without its folder."""
    in_document = pd.Series(hits.document).groupby(hits.document).indices
    within: dict[str, list[int]] = {}
    bare: dict[str, dict[str, None]] = defaultdict(dict)
    for number, id in enumerate(documents.id):
        for name in {id, id.partition("#")[0]}:
            within.setdefault(name, []).extend(in_document.get(number, ()))
            bare[name.rpartition("/")[2]][name] = None
    return {name: within[next(iter(full))] for name, full in bare.items() if len(full) == 1} | within


def _touches(old: Context, new: Context) -> bool:
    return old.left[:RESUMES] == new.left[:RESUMES] or old.right[:RESUMES] == new.right[:RESUMES]


def _best(old: Context, candidates: dict[int, Context]) -> tuple[int, ...]:
    """The candidates that fit best, if they fit well enough and clearly better than the rest."""
    whole = len(old.left) + len(old.right)
    scores = {
        at: agreement(old.left, new.left) + agreement(old.right, new.right)
        for at, new in candidates.items()
        if old.match in (b"", new.match)
    }
    top = max(scores.values(), default=0)
    if top < min(whole, max(LEAST_BYTES, LEAST_SHARE * whole)):
        return ()
    is_doubtful = top < whole and any(top - MARGIN < score < top for score in scores.values())
    return () if is_doubtful else tuple(sorted(at for at, score in scores.items() if score == top))
