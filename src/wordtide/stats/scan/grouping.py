"""Sorting documents and periods into groups, and pooling counts over them."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from wordtide.compiled import compiled
from wordtide.corpus.model import Documents
from wordtide.files.cells import coded
from wordtide.stats.scan.rows import Cells, cells


class Groups:
    """A numbering of the documents, such as by period, over which counts are pooled."""

    def __init__(self, group: np.ndarray, size: int = 0) -> None:
        self.size = size or int(group.max()) + 1
        self.group = group.astype(np.uint32)

    def pool(self, rows: sparse.csr_array) -> np.ndarray:
        """Words x groups, from words x documents."""
        return _pool(cells(rows), self.group, self.size)


@compiled
def _pool(rows: Cells, group: np.ndarray, size: int) -> np.ndarray:
    pooled = np.zeros((len(rows.starts) - 1, size))
    for row in range(len(pooled)):
        for at in range(rows.starts[row], rows.starts[row + 1]):
            pooled[row, group[rows.columns[at]]] += rows.values[at]
    return pooled


def codes(values: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """A number for each value, and the values that the numbers stand for, as first met."""
    column = coded(values)
    return column.codes.astype(np.int64), column.values


def ranks(numbers: np.ndarray) -> np.ndarray:
    """Each number's place among the distinct ones. None is negative. Where they lie close, that needs no sort."""
    if (most := int(numbers.max(initial=0))) > 8 * len(numbers):
        return np.unique(numbers, return_inverse=True)[1]
    is_used = np.zeros(most + 1, bool)
    is_used[numbers] = True
    return (np.cumsum(is_used) - 1)[numbers]


def crossed(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number for each combination that occurs, in the order of `first`."""
    return ranks(first.astype(np.int64) * (second.max() + 1) + second)


def members(group: np.ndarray) -> np.ndarray:
    """The first member of each group."""
    first = np.full(group.max() + 1, len(group))
    np.minimum.at(first, group, np.arange(len(group)))
    return first


def cross_table(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
    """The sum of the values in each row and column."""
    return sparse.csr_array((values.astype(float), (rows, columns)))


def group_means(values: np.ndarray, weights: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each group's weighted mean of the values."""
    return np.bincount(group, values * weights) / np.bincount(group, weights)


def centred(values: np.ndarray, weights: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each value less its group's mean; exactly zero in a group whose values are all alike."""
    shifted = values - values[members(group)][group]
    return shifted - group_means(shifted, weights, group)[group]


def runs(sizes: np.ndarray, most: int) -> np.ndarray:
    """Numbers neighbours into `most` runs of about equal size, or one each where they are fewer."""
    most = min(most, len(sizes))
    edges = np.concatenate([[0.0], np.cumsum(sizes, dtype=float)])
    run, start = np.empty(len(sizes), dtype=np.int64), 0
    for index in range(most):
        target = edges[start] + (edges[-1] - edges[start]) / (most - index)
        end = np.clip(np.abs(edges - target).argmin(), start + 1, len(sizes) - (most - index - 1))
        run[start:end], start = index, end
    return run


def starts(run: np.ndarray) -> np.ndarray:
    """Where each run of equal numbers begins."""
    return np.flatnonzero(np.diff(run, prepend=-1))


def grouping_columns(documents: Documents) -> dict[str, tuple[np.ndarray, list[str]]]:
    """The metadata columns that sort documents into groups: not titles, constants, or parts of the date."""
    columns = {}
    for name, column in documents.metadata.items():
        group, values = codes(column)
        if not 2 <= len(values) <= len(group) / 2 or np.mean(np.bincount(group)[group] > 1) <= 0.5:
            continue
        numbered = all(value[:1].isdigit() for value in values)
        if not numbered or crossed(documents.period, group).max() > documents.period.max():
            columns[name] = group, values
    return columns


def years_within_periods(documents: Documents) -> np.ndarray | None:
    """Each document's year, or the middle one of its years, if periods are longer than a year; or else None."""
    periods = documents.periods
    if not periods.label[-1].lstrip("-").isdigit() or [*map(int, periods.label)] == periods.ordinal.tolist():
        return None
    number, dates = codes(documents.date)
    ends = (re.findall(r"(?:^|(?<=/))-?\d+|\d{3,}", date) for date in dates)
    return np.array([(int(years[0]) + int(years[-1])) // 2 for years in ends])[number]


def time_blocks(tokens: np.ndarray, most: int) -> np.ndarray:
    """Numbers the periods into blocks, midway between equal in tokens and equal in length."""
    return runs(np.sqrt(tokens), most)
