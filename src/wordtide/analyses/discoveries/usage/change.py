"""How much each word's company changed, beyond the corpus's own drift and the noise of sampling."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtr

from wordtide.analyses.discoveries.contexts.sample import Sample
from wordtide.analyses.discoveries.usage.kernels import compare_halves
from wordtide.parallel import in_slices

FOLDS = 16  # enough for a jackknife, whose cost grows with their square
NAMED = 5  # collocates on each side: no more, since an archive holds no run of over five words
LEAST_USES, LEAST_FOLDS = 30, 5  # in each half
FEWEST_WORDS = 20  # to tell what drift is usual
PEERS = 400  # words about as frequent, whose median change is the drift
BEYOND = 2.0  # times the drift: the least change that is claimed
# A large change has a large error too. Judged by its own error alone, it would rank below a small and tidy one.
FOR_SPREAD = 3.0
PLACES = np.array([0, 0, 1, 2, 3, 3])  # the word before, the word after, and the others on each side
LEAST_ERROR = 1e-4  # above that of rounding, for a word that is always in one formula
ROWS_FOR_RATES = 300_000


class Changes(NamedTuple):
    """A row for each form that could be tested."""

    form: np.ndarray
    change: np.ndarray  # 0 for the same company, and 1 for none in common
    drift: np.ndarray
    score: np.ndarray
    p: np.ndarray
    gained: np.ndarray  # NAMED words, or 0
    lost: np.ndarray


def measure_changes(
    sample: Sample,
    forms: np.ndarray,
    is_word: np.ndarray,
    is_late: np.ndarray,
    fold: np.ndarray,
    threads: int = 1,
) -> Changes | None:
    """Tests those of `forms` that have uses enough in both halves; None if there are too few such.

    `forms` run from the commonest down. `is_word` says which collocates count. `is_late` and `fold` are by document.
    """
    cells = (fold + FOLDS * is_late).astype(np.uint8)[sample.document]
    owner = np.repeat(np.arange(len(sample.sizes), dtype=np.int32) * 2 * FOLDS, sample.sizes)
    sizes = np.bincount(owner + cells, minlength=2 * FOLDS * len(sample.sizes)).reshape(-1, 2, FOLDS)[forms]
    enough = ((sizes.sum(axis=2) >= LEAST_USES) & (np.count_nonzero(sizes, axis=2) >= LEAST_FOLDS)).all(
        axis=1
    )
    forms, sizes = forms[enough], sizes[enough].reshape(-1, 2 * FOLDS).astype(np.float32)
    if len(forms) < FEWEST_WORDS:
        return None
    some, offsets = sample.windows[:: len(sample.windows) // ROWS_FOR_RATES + 1], PLACES * len(is_word)
    may_be_named = np.tile(is_word, PLACES.max() + 1)
    rates = np.where(
        may_be_named, np.bincount((some + offsets).ravel(), minlength=len(may_be_named)) / len(some), np.inf
    )

    def compare(some: slice) -> tuple[np.ndarray, ...]:
        bounds = sample.starts[forms[some]], sample.starts[forms[some] + 1]
        products, named = compare_halves(sample.windows, offsets, cells, *bounds, rates, FOLDS, NAMED)
        return *_jackknife(products, sizes[some]), named

    change, error, named = in_slices(compare, len(forms), threads)
    drift = _among_peers(change)
    spread = _among_peers(np.abs(change - drift)) / ndtri(0.75)
    voters = np.count_nonzero(sizes.reshape(-1, 2, FOLDS), axis=2).min(axis=1)
    p = stdtr(voters - 1, -(change - BEYOND * np.maximum(drift, 0)) / error)
    score = (change - drift) / np.hypot(error, FOR_SPREAD * spread)
    return Changes(forms, change, drift, score, p, named[:, 0], named[:, 1])


def _among_peers(values: np.ndarray) -> np.ndarray:
    """For words from the commonest down, the median of those about as frequent."""
    ranks = np.arange(len(values))
    peers = np.array_split(ranks, max(1, len(values) // PEERS))
    return np.interp(ranks, [rows.mean() for rows in peers], [np.median(values[rows]) for rows in peers])


def _jackknife(products: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's change and its standard error, from `compare_halves` and the uses in each cell.

    The change is 1 less the likeness of early and late uses, as a share of the likeness within the halves. Only
    uses in different folds are compared, so neither a small sample nor one author's habits can pass for change.
    """

    def likeness(one: slice, other: slice) -> np.ndarray:
        """The mean product of two uses: with all folds, and then without each."""
        sums = []
        for cells in (products[:, one, other], sizes[:, one, None] * sizes[:, None, other]):
            apart = cells * (1 - np.eye(FOLDS, dtype=np.float32))
            rows, columns = (np.einsum(path, apart).astype(float) for path in ("wij->wi", "wij->wj"))
            sums.append(rows.sum(axis=1, keepdims=True) - np.pad(rows + columns, ((0, 0), (1, 0))))
        return sums[0] / sums[1]

    early, late = slice(FOLDS), slice(FOLDS, None)
    within = (likeness(early, early) + likeness(late, late)) / 2
    change = (within - likeness(early, late)) / np.maximum(within, 1e-9)
    return change[:, 0].clip(max=1), np.sqrt((FOLDS - 1) * change[:, 1:].var(axis=1)) + LEAST_ERROR
