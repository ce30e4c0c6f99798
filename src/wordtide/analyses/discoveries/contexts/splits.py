"""Words that are also written as two, such as `per cent` and `co-operation`."""

from typing import NamedTuple

import numpy as np

from wordtide.analyses.discoveries.contexts.kernels import HYPHENED, find_splits
from wordtide.analyses.discoveries.contexts.text import FIRST_WORD, Piece, Text
from wordtide.corpus.lookup import Lookup

NO_HYPHEN = 0xFFFF  # the number of no word


class Splits(NamedTuple):
    """Ways to write a frequent word as two: their numbers in the text's names, and a length: 3 with a hyphen."""

    first: np.ndarray
    second: np.ndarray
    lengths: np.ndarray

    @classmethod
    def possible(cls, text: Text) -> "Splits":
        """Each cut of a word into two that the text has, with a space and with a hyphen."""
        number = {name: at for at, name in enumerate(text.names) if name}
        pairs = sorted(
            (number[word[:cut]], number[word[cut:]])
            for word in text.names[FIRST_WORD : text.end_of_words]
            for cut in range(1, len(word))
            if word[:cut] in number and word[cut:] in number
        )
        first, second = np.array(pairs, np.int64).reshape(-1, 2).repeat(2, axis=0).T
        return cls(first, second, np.tile([2, 3], len(pairs)))

    def take(self, rows: np.ndarray) -> "Splits":
        """Some of them."""
        return Splits(*(values[rows] for values in self))

    def names(self, text: Text) -> list[str]:
        """As they are written."""
        rows = zip(*self, strict=True)
        return [text.names[first] + " -"[length - 2] + text.names[second] for first, second, length in rows]


class SplitFinder:
    """Finds these splits in the text."""

    def __init__(self, text: Text, splits: Splits) -> None:
        self._hyphen = text.names.index("-") if "-" in text.names else NO_HYPHEN
        keys = (splits.lengths - 2) * HYPHENED | splits.first << 16 | splits.second
        self._table = Lookup.of(keys, np.arange(len(keys)))

    def within(self, piece: Piece) -> tuple[np.ndarray, np.ndarray]:
        """The positions at which a split starts, and which it is."""
        return find_splits(piece.words, *self._table, self._hyphen)
