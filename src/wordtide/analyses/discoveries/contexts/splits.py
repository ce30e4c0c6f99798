"""Words that are also written as two, such as `per cent` and `co-operation`."""

import numpy as np
from scipy import sparse

from wordtide.analyses.discoveries.contexts.kernels import find_pairs
from wordtide.analyses.discoveries.contexts.text import FIRST_WORD, Piece, Text

MOST_SPLITS = 2_000  # far more than any corpus has shown
NO_HYPHEN = 0xFFFF  # the number of no word


class Splits:
    """Each way to cut a frequent word into two that the text has often enough.

    `whole`, `first` and `second` are numbers in the text's names. `counts` and `repeats` are documents x splits.
    """

    def __init__(self, text: Text, documents: int, least: int) -> None:
        number = {name: at for at, name in enumerate(text.names) if name}
        self._hyphen = number.get("-", NO_HYPHEN)
        whole = {
            number[word[:cut]] << 16 | number[word[cut:]]: at
            for at, word in enumerate(text.names[FIRST_WORD : text.end_of_words], FIRST_WORD)
            for cut in range(1, len(word))
            if word[:cut] in number and word[cut:] in number
        }
        self._pairs = np.array(sorted(whole), np.int64)
        # Each pair is two ways: with a space, and with a hyphen.
        self._split_of_way = np.arange(2 * len(whole))
        totals = np.zeros(2 * len(whole), np.int64)
        for piece in text.pieces():  # all the ways by document could outgrow the memory
            *_, splits = self._placed(piece)
            totals += np.bincount(splits, minlength=len(totals))
        ways = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals >= least), MOST_SPLITS)]
        self._split_of_way[:] = -1
        self._split_of_way[ways] = np.arange(len(ways))
        self.counts, self.repeats = self._count(text, (documents, len(ways)))
        pairs = self._pairs[ways // 2]
        self.whole = np.array([whole[pair] for pair in pairs.tolist()], np.int64)
        self.first, self.second, self.lengths = pairs >> 16, pairs & 0xFFFF, 2 + ways % 2
        self.names = [
            text.names[first] + " -"[length - 2] + text.names[second]
            for first, second, length in zip(self.first, self.second, self.lengths, strict=True)
        ]

    def within(self, piece: Piece) -> tuple[np.ndarray, np.ndarray]:
        """The positions at which a split starts, and which it is."""
        starts, pairs = find_pairs(piece.words, self._pairs, self._hyphen)
        splits = self._split_of_way[2 * pairs + (piece.words[starts + 1] == self._hyphen)]
        return starts[splits >= 0], splits[splits >= 0]

    def _placed(self, piece: Piece) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For the splits in counted documents: their positions, their documents, and which they are."""
        starts, splits = self.within(piece)
        document = piece.documents[np.searchsorted(piece.bounds, starts, side="right") - 1]
        return starts[document >= 0], document[document >= 0], splits[document >= 0]

    def _count(self, text: Text, shape: tuple[int, int]) -> list[sparse.csc_array]:
        cells: list[list[np.ndarray]] = [[], []]
        for piece in text.pieces():
            starts, document, splits = self._placed(piece)
            for found, kept in zip(cells, (slice(None), piece.is_repeated[starts]), strict=True):
                cell, counts = np.unique((document << 32 | splits)[kept], return_counts=True)
                found.append(np.array([counts, cell >> 32, cell & 0xFFFFFFFF], np.int32))
        joined = (np.hstack(cells.pop(0)) for _ in range(2))
        return [sparse.csc_array((counts, (rows, columns)), shape) for counts, rows, columns in joined]
