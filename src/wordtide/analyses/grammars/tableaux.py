"""Tableaux as arrays: what every theory is fitted to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Tableaux:
    """A row is a candidate. The candidates of one tableau are neighbours."""

    violations: np.ndarray  # (candidates, constraints)
    counts: np.ndarray  # (candidates,)
    sizes: np.ndarray  # candidates in each tableau

    @cached_property
    def starts(self) -> np.ndarray:
        """The row of each tableau's first candidate."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owner(self) -> np.ndarray:
        """Each candidate's tableau."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def first(self) -> np.ndarray:
        """For each candidate, the row of its tableau's first."""
        return self.starts[self.owner]

    @cached_property
    def totals(self) -> np.ndarray:
        """For each candidate, the count of its whole tableau."""
        return self.summed(self.counts)

    @cached_property
    def gaps(self) -> np.ndarray:
        """Violations less those of the tableau's first candidate. Only such differences matter."""
        return self.violations - self.violations[self.first]

    def summed(self, values: np.ndarray) -> np.ndarray:
        """For each candidate, the sum of `values` over its tableau."""
        return np.add.reduceat(values, self.starts).repeat(self.sizes, axis=0)

    def least(self, values: np.ndarray) -> np.ndarray:
        """For each candidate, the least of `values` in its tableau."""
        return np.minimum.reduceat(values, self.starts).repeat(self.sizes, axis=0)

    def loglik(self, probabilities: np.ndarray) -> float:
        """Of the counts, given each candidate's probability."""
        seen = self.counts > 0
        with np.errstate(divide="ignore"):
            return float(self.counts[seen] @ np.log(probabilities[seen]))

    def only(self, keep: np.ndarray) -> Tableaux:
        """The candidates that a mask selects."""
        if keep.all():
            return self
        sizes = np.unique(self.owner[keep], return_counts=True)[1]
        return Tableaux(self.violations[keep], self.counts[keep], sizes)

    def with_constraints(self, columns: np.ndarray) -> Tableaux:
        """With only these columns of violations."""
        return replace(self, violations=self.violations[:, columns])

    def blocks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each size of tableau: its candidates' rows, and beside each the rows of its competitors."""
        for size in np.unique(self.sizes[self.sizes > 1]):
            rows = self.starts[self.sizes == size, None] + np.arange(size)
            others = (np.arange(size)[:, None] + np.arange(1, size)) % size
            yield rows.ravel(), rows[:, others].reshape(-1, size - 1)

    def types(self) -> tuple[Tableaux, np.ndarray]:
        """Tableaux with the same differences merged, and the row that each candidate went to."""
        gaps, known = self.gaps + 0.0, dict[bytes, int]()  # adding zero turns -0.0 into 0.0
        spans = zip(self.starts.tolist(), self.sizes.tolist(), strict=True)
        kinds = np.array([known.setdefault(gaps[at : at + n].tobytes(), len(known)) for at, n in spans])
        exemplars = np.zeros(len(kinds), bool)
        exemplars[np.unique(kinds, return_index=True)[1]] = True
        merged = self.only(exemplars[self.owner])
        rows = merged.starts[kinds[self.owner]] + np.arange(len(self.owner)) - self.first
        return replace(merged, counts=np.bincount(rows, self.counts, len(merged.counts))), rows


@dataclass(frozen=True)
class Clusters:
    """How the tokens of some tableaux divide among speakers or other clusters. The arrays run in step."""

    rows: np.ndarray
    counts: np.ndarray
    group: np.ndarray  # an index into names
    names: list[str]
    noun: str  # what they are, in the plural


@dataclass(frozen=True)
class Drift:
    """Numeric predictors that move ranking values: by `values * slopes @ direction` in each tableau."""

    values: np.ndarray  # (tableaux, slopes)
    direction: np.ndarray  # (slopes, constraints)


class TooLargeError(Exception):
    """A theory would need minutes for these tableaux."""
