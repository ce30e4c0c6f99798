"""Texts as the compiled loops take them: one array of bytes, with a line end after each text."""

from collections.abc import Sequence

import numpy as np

from wordtide.compiled import U, compiled
from wordtide.files import cells

NEWLINE = 10


def as_lines(texts: Sequence[str], before: int, after: int) -> np.ndarray:
    """With so many more line ends before and after them all, so that no look behind or ahead needs a test."""
    starts, data = cells.utf8(texts)
    lines = np.empty(before + len(data) + len(texts) + after, np.uint8)
    lines[:before] = lines[len(lines) - after :] = NEWLINE
    data.flags.writeable = False  # or numba would compile the loop twice
    _copy(starts, data, lines[before:])
    return lines


@compiled
def _copy(starts: np.ndarray, data: np.ndarray, lines: np.ndarray) -> None:
    for text in range(len(starts) - 1):
        source, target = data[starts[text] : starts[text + 1]], lines[starts[text] + text :]
        for at in range(U(len(source))):
            target[at] = source[at]
        target[len(source)] = NEWLINE
