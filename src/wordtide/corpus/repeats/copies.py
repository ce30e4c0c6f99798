"""Which of several copies is the original; and telling copies by their counts, where there is no text."""

import numpy as np
from scipy import sparse

from wordtide.corpus.model import Documents
from wordtide.files import arrow

LEAST_WORDS = 12  # different ones. The counts of fewer may well agree by chance


def by_date(documents: Documents) -> np.ndarray:
    """The documents' numbers, earliest first. Those of one date stay in their order."""
    return np.lexsort([arrow.ranked(documents.date)[1], documents.period])


def earliest_alike(hashes: np.ndarray, order: np.ndarray) -> np.ndarray:
    """For each document, the first in `order` that has its hash. One whose hash is 0 is like no other."""
    originals, order = np.arange(len(hashes)), order[hashes[order] != 0]
    _, first, kind = np.unique(hashes[order], return_index=True, return_inverse=True)
    originals[order] = order[first[kind]]
    return originals


def originals_by_counts(documents: Documents, counts: sparse.csc_array) -> np.ndarray:
    """For each document, the earliest with the same length and the same row of `counts` (documents x words)."""
    keys = np.random.default_rng(0).integers(1 << 63, size=counts.shape[1] + 1, dtype=np.uint64)
    hashes = counts.astype(np.uint64) @ keys[1:] + documents.tokens.astype(np.uint64) * keys[0]
    return earliest_alike(hashes * (counts.count_nonzero(axis=1) >= LEAST_WORDS), by_date(documents))
