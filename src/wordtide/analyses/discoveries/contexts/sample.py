"""An even sample of each form's occurrences, with the words around them."""

from typing import NamedTuple

import numpy as np

from wordtide.analyses.discoveries.contexts.kernels import REACH, take_contexts
from wordtide.analyses.discoveries.contexts.splits import SplitFinder, Splits
from wordtide.analyses.discoveries.contexts.text import Text

MOST_IN_HALF = 400  # occurrences of a form: more would make its profile little sharper
MOST_IN_ALL = 5_000_000  # which bounds the time and memory, however large the corpus


class Sample(NamedTuple):
    """A row for each occurrence. A form is a word of the text's names or, numbered after those, a split."""

    windows: np.ndarray  # the REACH words before it, and those after it
    document: np.ndarray  # its number in the counts
    position: np.ndarray
    starts: np.ndarray  # each form's first row, and then the number of rows

    @property
    def sizes(self) -> np.ndarray:
        """How many rows each form has."""
        return np.diff(self.starts)

    def where(self, is_kept: np.ndarray) -> "Sample":
        """Some of the rows."""
        rows = np.flatnonzero(is_kept)
        return Sample(
            self.windows.take(rows, axis=0),
            self.document[rows],
            self.position[rows],
            np.searchsorted(rows, self.starts),
        )


def take_sample(text: Text, splits: Splits, totals: np.ndarray, halves: np.ndarray) -> Sample:
    """`totals` is halves x forms: the occurrences outside repeated text. `halves` is by document; -1 skips one."""
    most = MOST_IN_HALF
    while np.minimum(totals, most).sum() > MOST_IN_ALL:
        most = most * 9 // 10
    room = np.minimum(totals, most).astype(np.int64)
    ends = np.cumsum(room.T).reshape(-1, 2).T.copy()
    free, step, due = ends - room, room / np.maximum(totals, 1), np.full(room.shape, 0.5)
    rows = (
        np.zeros((room.sum(), 2 * REACH), np.uint16),
        np.full(room.sum(), -1, np.int32),
        np.empty(room.sum(), np.int64),
    )
    lengths = np.append(np.ones(len(text.names), np.int64), splits.lengths)
    finder, quota, halves = SplitFinder(text, splits), (step, due, free, ends), np.append(halves, -1)
    for piece in text.pieces():
        starts, found = finder.within(piece)
        for uses in (
            (piece.words, starts[:0], piece.bounds.astype(np.int64)),
            ((len(text.names) + found).astype(np.uint16), starts, np.searchsorted(starts, piece.bounds)),
        ):
            take_contexts(tuple(piece), uses, lengths, halves[piece.documents], quota, rows)
    sample = Sample(*rows, np.append(0, ends[1]))
    return sample if (free == ends).all() else sample.where(sample.document >= 0)
