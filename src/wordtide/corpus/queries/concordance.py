"""Hits as lines of text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from wordtide.corpus.model import TAG, Documents
from wordtide.corpus.queries.search import Hits, Streams
from wordtide.corpus.tokens.tokenizers import IDEOGRAPHS
from wordtide.files import arrow

ConcordanceLines = dict[int, list[dict[str, str]]]  # by group: each line's id, date, left, match and right

CONTEXT_TOKENS = 10
PERIOD_LINE = ("period", "date", "id", "left", "match", "right")
# The streams keep no spaces, so lines are spaced by the usual conventions.
_UNSPACED = rf"[{IDEOGRAPHS}\u3000-\u303f\uff00-\uffef]"
_JOINS_LEFT = regex.compile(rf"[.,;:!?%…/\-\p{{Pe}}\p{{Pf}}]+$|'s$|n't$|{_UNSPACED}")
_JOINS_RIGHT = regex.compile(rf"[$£/\-\p{{Ps}}\p{{Pi}}]+$|.*{_UNSPACED}$")


def as_text(streams: Streams, types: np.ndarray) -> pa.Array:
    """A string for each row of types."""
    forms, words = streams.lexicon.distinct(types)
    places, signs = not_plain(forms)
    joins_left, joins_right = np.zeros((2, len(forms)), bool)
    for joins, rule in ((joins_left, _JOINS_LEFT), (joins_right, _JOINS_RIGHT)):
        joins[places] = [not sign or bool(rule.match(sign)) for sign in signs]
    spaced = ~joins_left[words]
    spaced[:, 0] = False
    spaced[:, 1:] &= ~joins_right[words[:, :-1]]
    spellings = pa.concat_arrays([forms, pc.binary_replace_slice(forms, 0, 0, " ")])
    return spelt_out(spellings, words + len(forms) * spaced)


def not_plain(forms: pa.Array) -> tuple[np.ndarray, list[str]]:
    """The forms that are more than ASCII letters and digits, and so need a closer look, after their places."""
    places = pc.indices_nonzero(pc.invert(pc.ascii_is_alnum(forms)))
    return arrow.numbers(places), forms.take(places).to_pylist()


def spelt_out(pieces: pa.Array, rows: np.ndarray) -> pa.Array:
    """For each row of numbers, those pieces as one string."""
    # They lie end to end in one buffer, so a row is a slice of it.
    _, offsets, data = pieces.take(arrow.column(rows.ravel())).buffers()
    return arrow.strings(np.frombuffer(offsets, np.int64, rows.size + 1)[:: rows.shape[1]].copy(), data)


def tags_of(streams: Streams, hits: Hits) -> pa.Array:
    """Each hit's tags, with spaces between them."""
    numbers = streams.matched(hits, TAG)
    rows = arrow.lists(np.append(0, (numbers > 0).sum(axis=1).cumsum()), numbers[numbers > 0])
    tags = arrow.column(streams.lexicon.labels[TAG]).take(rows.values)
    return pc.binary_join(pa.LargeListArray.from_arrays(rows.offsets, tags), arrow.column([" "])[0])


def sides(streams: Streams, hits: Hits) -> dict[str, np.ndarray]:
    """The types of the left context, the match and the right context."""
    width = CONTEXT_TOKENS if streams.is_running_text else 1
    return {
        "left": streams.window(hits.start - 1, width, -1)[:, ::-1] * streams.is_running_text,
        "match": streams.matched(hits),
        "right": streams.window(hits.start + hits.length, width) * streams.is_running_text,
    }


def spread(group: np.ndarray, period: np.ndarray, most: int) -> np.ndarray:
    """Up to `most` rows of each group, in order of time, and evenly over the periods in which it occurs."""
    order = np.argsort(group.astype(np.int64) * (period.max(initial=0) + 1) + period, kind="stable")
    chosen = []
    for rows in np.split(order, np.flatnonzero(np.diff(group[order])) + 1):
        firsts = np.append(np.flatnonzero(np.diff(period[rows], prepend=-1)), len(rows))
        # Every period is equally long on this scale, however many rows it has.
        along = (np.arange(most) + 0.5) * (len(firsts) - 1) / most
        places = np.interp(along, np.arange(len(firsts)), firsts).astype(int)
        chosen.append(rows if len(rows) <= most else rows[np.unique(places)])
    return np.concatenate(chosen)


def as_lines(streams: Streams, documents: Documents, hits: Hits) -> ConcordanceLines:
    """Each group's hits, with their sources."""
    columns = {name: arrow.take(getattr(documents, name), hits.document) for name in ("id", "date")}
    columns |= {side: arrow.Texts(as_text(streams, types)) for side, types in sides(streams, hits).items()}
    lines: ConcordanceLines = {}
    for row, group in enumerate(hits.group.tolist()):
        lines.setdefault(group, []).append({name: cells[row] for name, cells in columns.items()})
    return lines


def period_lines(streams: Streams, documents: Documents, hits: Hits) -> list[list[str]]:
    """A row for each hit, with the cells of PERIOD_LINE."""
    if not len(hits.start):
        return []
    periods = arrow.take(documents.periods.label, documents.period[hits.document])
    sources = (arrow.take(cells, hits.document) for cells in (documents.date, documents.id))
    texts = (as_text(streams, types).to_pylist() for types in sides(streams, hits).values())
    return list(map(list, zip(periods, *sources, *texts, strict=True)))
