"""Taking words a few at a time, so that their counts by document fit in memory."""

import numpy as np

CELLS_AT_ONCE = 40_000_000


def portions(words: np.ndarray, cells: np.ndarray, at_once: int = CELLS_AT_ONCE) -> list[np.ndarray]:
    """The words in runs that have about `at_once` cells. A word has a cell for each document that uses it."""
    return np.split(words, np.flatnonzero(np.diff(np.cumsum(cells) // at_once)) + 1)
