"""What is the same for every word: who wrote when, and what is compared with what."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from wordtide.corpus.counts.documents import subset
from wordtide.corpus.model import Documents
from wordtide.errors import UserError, suggest
from wordtide.stats.scan.correlation import pooled_correlation
from wordtide.stats.scan.grid import Grids
from wordtide.stats.scan.grouping import Groups, centred, codes, cross_table, crossed

FEWEST_PERIODS = 10  # to put in random order: fewer have too few orders to tell a trend from luck
MOST_GROUPS = 60
NO_VALUE = "(no value)"


@dataclass(frozen=True)
class Design:
    documents: Documents
    cluster: str | None
    adjust: list[str]
    by: tuple[str, list[str]] | None  # the column, and every value to be analysed
    permutations: int
    seed: int
    correlation: float = 0.0  # between neighbouring periods, pooled over words

    @classmethod
    def of(
        cls,
        documents: Documents,
        *,
        cluster: str | None = None,
        adjust: list[str] | None = None,
        by: tuple[str, list[str]] | None = None,
        permutations: int = 9999,
        seed: int = 0,
        reference: sparse.csc_array | None = None,
    ) -> Design:
        """`reference` is documents x the most frequent words. Without it, periods count as unrelated."""
        groups = by and (by[0], _chosen_values(documents, *by))
        design = cls(documents, cluster, adjust or [], groups, permutations, seed)
        if reference is None or not design.tests_periods:
            return design
        return replace(design, correlation=pooled_correlation(reference, documents, design.strata))

    @cached_property
    def clusters(self) -> np.ndarray:
        """Each document's cluster. A document that names none is its own."""
        alone = np.arange(len(self.documents.id))
        if self.cluster is None:
            return alone
        number, values = codes(self.documents.metadata[self.cluster])
        unnamed = np.array([not value for value in values])[number]
        return crossed(number, np.where(unnamed, alone, 0))

    @cached_property
    def strata(self) -> np.ndarray:
        """Each document's combination of the `adjust` columns."""
        strata = np.zeros(len(self.documents.id), dtype=np.int64)
        for column in self.adjust:
            strata = crossed(strata, codes(self.documents.metadata[column])[0])
        return strata

    @cached_property
    def cluster_count(self) -> int:
        return int(self.clusters.max()) + 1

    @cached_property
    def tokens(self) -> np.ndarray:
        """By period."""
        return np.bincount(self.documents.period, self.documents.tokens)

    @cached_property
    def stratum_tokens(self) -> sparse.csr_array:
        """Strata x periods."""
        return cross_table(self.documents.tokens, self.strata, self.documents.period)

    @property
    def years(self) -> np.ndarray:
        return np.asarray(self.documents.periods.time, dtype=float)

    @property
    def span(self) -> float:
        return float(self.years[-1] - self.years[0])

    @cached_property
    def time(self) -> np.ndarray:
        """The periods' dates on a scale from 0 to 1, which the fits use."""
        return (self.years - self.years[0]) / (self.span or 1)

    @cached_property
    def time_in_stratum(self) -> np.ndarray:
        """Each document's time, from the mean time of its stratum's tokens."""
        return centred(self.time[self.documents.period], self.documents.tokens, self.strata)

    @cached_property
    def grids(self) -> Grids:
        return Grids(self.time)

    @cached_property
    def by_period(self) -> Groups:
        return Groups(self.documents.period)

    @cached_property
    def by_stratum(self) -> Groups:
        return Groups(self.strata)

    @property
    def tests_periods(self) -> bool:
        return len(self.years) >= FEWEST_PERIODS

    @property
    def units(self) -> str:
        return "documents" if self.cluster is None else "clusters"

    @property
    def test(self) -> str:
        return f"periods and {self.units}" if self.tests_periods else f"{self.units} only"

    @cached_property
    def groups(self) -> dict[str, tuple[np.ndarray, Design]]:
        """For each value of `by`, its documents' positions and their own design."""
        if self.by is None:
            return {}
        number, values = codes([value or NO_VALUE for value in self.documents.metadata[self.by[0]]])
        members = {value: np.flatnonzero(number == values.index(value)) for value in self.by[1]}
        return {
            value: (rows, replace(self, documents=subset(self.documents, rows), by=None))
            for value, rows in members.items()
        }


def _chosen_values(documents: Documents, column: str, picked: list[str]) -> list[str]:
    known = sorted({value or NO_VALUE for value in documents.metadata[column]})
    chosen: list[str] = []
    for value in picked:
        alike = [value] if value in known else [k for k in known if k.casefold() == value.strip().casefold()]
        if not alike:
            raise UserError(f"trends.by: no document has the {column} '{value}'. {suggest(value, known)}")
        chosen += alike
    chosen = list(dict.fromkeys(chosen)) or known
    if len(chosen) > MOST_GROUPS:
        raise UserError(
            f"trends.by: '{column}' has {len(chosen):,} values, and at most {MOST_GROUPS} can be compared. "
            f"Pick some, as in `by: {{{column}: [{chosen[0]}, {chosen[1]}]}}`."
        )
    return chosen
