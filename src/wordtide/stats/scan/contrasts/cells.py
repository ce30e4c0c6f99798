"""Documents sorted into cells, such as a group in a period, and the sources' votes on a contrast of cells."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtr

from wordtide.compiled import compiled
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import Groups, cross_table
from wordtide.stats.scan.rows import Cells, as_rows, cells, for_products

CELLS_AT_ONCE = 250_000  # words x cells: few enough to stay in the processor's cache


class DocumentCells:
    """`cell` numbers each document's cell, from 0 to `size`, and `voter` its source."""

    def __init__(self, tokens: np.ndarray, cell: np.ndarray, size: int, voter: np.ndarray) -> None:
        self.by_cell, self.by_voter = Groups(cell, size), Groups(voter)
        self.tokens = np.bincount(cell, tokens, size)
        written = cross_table(tokens, cell, voter)
        written.resize(size, self.by_voter.size)
        self.written = for_products(written)  # cells x voters

    def votes(self, rows: sparse.csr_array, weights: np.ndarray, rates: np.ndarray) -> np.ndarray:
        """Words x voters: each voter's counts less those that `rates` would give, times `weights`.

        `rows` is words x documents. `weights` and `rates` are words x cells.
        """
        observed = _weighted_sums(
            cells(rows), weights, self.by_cell.group, self.by_voter.group, self.by_voter.size
        )
        return observed - (weights * rates) @ self.written


@compiled
def _weighted_sums(
    rows: Cells, weights: np.ndarray, cell: np.ndarray, voter: np.ndarray, voters: int
) -> np.ndarray:
    sums = np.zeros((len(weights), voters))
    for word in range(len(weights)):
        for at in range(rows.starts[word], rows.starts[word + 1]):
            document = rows.columns[at]
            sums[word, voter[document]] += rows.values[at] * weights[word, cell[document]]
    return sums


def tail_of_votes(z: np.ndarray, voters: int) -> np.ndarray:
    """The one-sided p value of votes whose sum is `z` times their norm. It is at least that of all agreeing."""
    # Votes judged against their own spread cannot pass the root of their number. A t statistic can.
    t = z * np.sqrt((voters - 1) / np.maximum(voters - z**2, 1e-9))
    return np.maximum(stdtr(max(voters - 1, 1), -t), 2.0**-voters)


def evidence_rows(
    counts: sparse.sparray, repeats: sparse.sparray | None, design: Design, chosen: np.ndarray
) -> sparse.csr_array:
    """Words x the `chosen` documents of `design.evidence`, from documents x words, less repeated text."""
    if repeats is not None and repeats.nnz:
        counts = counts - repeats
    documents = np.flatnonzero(design.says_something_new)[chosen]
    return as_rows(counts if len(documents) == counts.shape[0] else counts[documents])


def in_blocks(
    columns: Callable[[sparse.csr_array], dict[str, np.ndarray]], rows: sparse.csr_array, width: int
) -> pd.DataFrame:
    """`columns` of some words at a time, where its arrays have `width` values a word."""
    most = max(16, CELLS_AT_ONCE // width)
    blocks = [columns(rows[start : start + most]) for start in range(0, max(rows.shape[0], 1), most)]
    return pd.DataFrame({name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]})
