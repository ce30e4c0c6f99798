"""The compiled loops for overlaps and nearness. They are imported when needed, as most searches have neither."""

import numpy as np

from wordtide.compiled import U, compiled


@compiled
def claim(order: np.ndarray, start: np.ndarray, length: np.ndarray, is_taken: np.ndarray) -> np.ndarray:
    """Whether each match is kept. In this order, one is kept if its positions are free, and then takes them."""
    is_kept = np.zeros(len(order), np.bool_)
    for row in order:
        is_free = True
        for at in range(start[row], start[row] + length[row]):
            is_free &= not is_taken[U(at)]
        for at in range(start[row], start[row] + length[row]):
            is_taken[U(at)] |= is_free
        is_kept[row] = is_free
    return is_kept


@compiled
def are_within(
    ends: np.ndarray, starts: np.ndarray, words: int, stream: np.ndarray, is_word: np.ndarray
) -> np.ndarray:
    """Whether each start is at most the so-manyth word from the end beside it, in one document."""
    found, measured, reach = np.empty(len(ends), np.bool_), -1, 0
    for row, start in enumerate(starts):
        if start != measured:  # many ends share the next start of a rare word
            measured, reach, left = start, start - 1, words
            while stream[U(reach)] and (left := left - is_word[stream[U(reach)]]):
                reach -= 1
        found[row] = reach < ends[row] <= start
    return found
