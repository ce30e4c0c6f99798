"""Which hit each row of a coded file is about, though the text may have been tokenised or cleaned since."""

from collections import Counter, defaultdict
from itertools import chain

import numpy as np
import pandas as pd

from wordtide.corpus.hits.ids import as_numbers, hit_ids, token_ids
from wordtide.corpus.hits.surroundings import Context, Surroundings
from wordtide.corpus.model import Documents
from wordtide.corpus.queries.search import Hits, Streams

GONE = -1  # the row's document, or what it matched, is no longer in the study
UNPLACED = -2
# A context that has lost some text is known by what is left: about five words, and most of one side.
LEAST_BYTES, LEAST_SHARE = 25, 0.4
MARGIN = 8  # bytes by which a hit must agree better than any other
RESUMES = 6  # bytes that must agree after a gap, so that chance does not bridge it
MENDED = 3  # bytes of a letter that may since have been mended


def place(
    rows: pd.DataFrame, streams: Streams, documents: Documents, hits: Hits, excluded: Hits
) -> np.ndarray:
    """For each row, its hit's position among `hits`, or GONE or UNPLACED.

    `rows` has `hit`, and perhaps `id`, `left`, `match` and `right`. A row is placed by its id, then by its id as
    0.2.0 made them, and then by its context. `excluded` are the hits that the set leaves out.
    """
    ids, groups = as_numbers(rows["hit"].tolist()), [hits, excluded]
    places = _looked_up(ids, np.concatenate([hit_ids(streams, documents, group) for group in groups]))
    if len(rest := np.flatnonzero(places == UNPLACED)) and streams.is_running_text:
        text = Surroundings(streams, documents, Hits(*map(np.concatenate, zip(*groups, strict=True))))
        cells = [(Context.of(row), row.get("id", "")) for row in rows.iloc[rest].to_dict("records")]
        guesses, is_sure = _by_token_ids(ids[rest], streams, documents, groups)
        # Those ids know only five tokens on each side.
        for row in np.flatnonzero(is_sure).tolist():
            is_sure[row] = not text.belongs_elsewhere(cells[row][0], guesses[row])
        places[rest[is_sure]] = guesses[is_sure]
        doubtful = [cells[row] for row in np.flatnonzero(~is_sure)]
        places[rest[~is_sure]] = _by_context(doubtful, ids[rest[~is_sure]], guesses[~is_sure], places, text)
    elif len(rest):  # n-grams, which have no context to change
        places[rest] = GONE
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


def _looked_up(ids: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each id's position in `known`, or UNPLACED unless it is there just once."""
    once = pd.Series(np.arange(len(known)), known)[~pd.Index(known).duplicated(keep=False)]
    return once.reindex(ids, fill_value=UNPLACED).to_numpy(copy=True)


def _by_token_ids(
    ids: np.ndarray, streams: Streams, documents: Documents, groups: list[Hits]
) -> tuple[np.ndarray, np.ndarray]:
    """The places that these ids would have had in 0.2.0, and whether the id settles each."""
    places, is_sure = np.full(len(ids), UNPLACED), np.zeros(len(ids), bool)
    for resplit in (False, True):
        parts = (token_ids(streams, documents, hits, resplit) for hits in groups)
        identity, order, alike = map(np.concatenate, zip(*parts, strict=True))
        # Order tells alike hits apart only while they are as many as they were. The file may show more, or fewer.
        were_more, were_fewer = (
            np.isin(identity + alike, ids),
            (alike > 1) & ~np.isin(identity + alike - 1, ids),
        )
        found = _looked_up(ids, identity + order)
        rows = np.flatnonzero((places == UNPLACED) & (found >= 0))
        rows = rows[~were_more[found[rows]]]
        places[rows], is_sure[rows] = found[rows], ~were_fewer[found[rows]]
    return places, is_sure


def _by_context(
    rows: list[tuple[Context, str]],
    ids: np.ndarray,
    guesses: np.ndarray,
    taken: np.ndarray,
    text: Surroundings,
) -> np.ndarray:
    """Each row's place, where just one hit of its document fits it and no other row claims that hit.

    A row is a context and a document's id. Its guess stands unless its context speaks against it.
    """
    contexts, places = text.contexts, guesses.copy()
    matches, is_free = {context.match for context in contexts}, ~np.isin(np.arange(len(contexts)), taken)
    claims: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for row, (old, name) in enumerate(rows):
        guess, documents = [places[row]] if places[row] >= 0 else [], text.documents_named(name)
        if not guess and ((name and not documents) or (old.match and old.match not in matches)):
            places[row] = GONE
        elif old.left or old.right:
            candidates = text.hits_in(documents) if name else text.hits_touching(old)
            best = _best(old, {at: contexts[at] for at in [*candidates, *guess] if is_free[at]})
            best = tuple(at for at in best if not text.belongs_elsewhere(old, at))
            if places[row] not in best:
                # Where the text stands as it was and has no hit, it is the queries that have changed.
                places[row] = GONE if not best and text.has(documents, old) else UNPLACED
                claims[best].append(row)
    rivals = Counter(chain(places.tolist(), *claims))
    for best, claimants in claims.items():
        claimants.sort(key=lambda row: ids[row])
        # Hits that were alike have consecutive ids, in the order of the text.
        in_order = (np.diff(ids[claimants]) == 1).all()
        if len(best) == len(claimants) and in_order and all(rivals[at] == 1 for at in best):
            places[claimants] = best
    return places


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
