"""What is the same for every word: who wrote when, and what is compared with what."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from wordtide.corpus.counts.documents import subset
from wordtide.corpus.model import Documents
from wordtide.errors import UserError, suggest
from wordtide.files.anonymous import anonymous
from wordtide.files.cells import mapped
from wordtide.stats.scan.grid import Grids
from wordtide.stats.scan.grouping import (
    Groups,
    centred,
    codes,
    cross_table,
    crossed,
    group_means,
    members,
    ranks,
    years_within_periods,
)

FEWEST_PERIODS = 3  # a line through two periods fits them exactly, and leaves nothing to judge it by
MOST_GROUPS = 60  # each is a scan of its own
NO_VALUE = "(no value)"
# Enough to estimate how noisy words are at each frequency. Rarer words than this have no rate to speak of.
REFERENCE_RANKS, LEAST_IN_REFERENCE = 1500, 10


def reference_words(totals: np.ndarray) -> np.ndarray:
    """Given each word's count, a sample of words: all the most frequent, and ever fewer of the rarer ones."""
    ranked = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= LEAST_IN_REFERENCE)]
    ranks = np.unique(np.geomspace(1, max(len(ranked), 1), REFERENCE_RANKS).round().astype(int))
    return ranked[ranks[: len(ranked)] - 1]


@dataclass(frozen=True)
class Design:
    """The documents of a scan, and how they are grouped. Make one with `Design.of`."""

    documents: Documents
    cluster: str | None
    adjust: list[str]
    by: tuple[str, list[str]] | None  # the column, and every value to be analysed
    permutations: int
    seed: int
    reference: Callable[[], sparse.csc_array]  # which are slow to load, and often not needed
    originals: np.ndarray
    repeated: np.ndarray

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
        reference: sparse.csc_array | Callable[[], sparse.csc_array] | None = None,
        originals: np.ndarray | None = None,
        repeated: np.ndarray | None = None,
    ) -> Design:
        """`cluster`, `adjust` and `by` name metadata columns.

        `reference` is documents x `reference_words`, less repeated text, or gives that. Without it, each word's
        noise is judged from that word alone. `originals` is each document's earliest copy, and `repeated` is how
        many of its tokens repeat earlier text.
        """
        count = len(documents.id)
        given = sparse.csc_array((count, 0)) if reference is None else reference
        return cls(
            documents,
            cluster,
            adjust or [],
            by and (by[0], _chosen_values(documents, *by)),
            permutations,
            seed,
            cache(given) if callable(given) else lambda: given,
            np.arange(count) if originals is None else originals,
            np.zeros(count, np.int64) if repeated is None else repeated,
        )

    def part(self, rows: np.ndarray) -> Design:
        """The design of some of the documents."""
        copies = ranks(self.originals[rows])
        return replace(
            self,
            documents=subset(self.documents, rows),
            by=None,
            reference=cache(lambda: self.reference()[rows]),
            originals=members(copies)[copies],
            repeated=self.repeated[rows],
        )

    @cached_property
    def groups(self) -> dict[str, tuple[np.ndarray, Design]]:
        """For each value of `by`, its documents' positions and their own design."""
        if self.by is None:
            return {}
        number, values = codes(mapped(lambda value: value or NO_VALUE, self.documents.metadata[self.by[0]]))
        chosen = {value: np.flatnonzero(number == values.index(value)) for value in self.by[1]}
        return {value: (rows, self.part(rows)) for value, rows in chosen.items()}

    @cached_property
    def says_something_new(self) -> np.ndarray:
        """Whether each document is more than a repeat of earlier text."""
        is_original = self.originals == np.arange(len(self.originals))
        new = is_original & (self.repeated < self.documents.tokens)
        return new if new.any() else is_original

    @cached_property
    def evidence(self) -> Design:
        """What the tests see: each text once, however often it is repeated."""
        new = self.says_something_new
        design = self if new.all() else self.part(np.flatnonzero(new))
        if not design.repeated.any():
            return design
        tokens = np.maximum(design.documents.tokens - design.repeated, 1)
        return replace(design, documents=replace(design.documents, tokens=tokens), repeated=0 * tokens)

    @cached_property
    def clusters(self) -> np.ndarray:
        """Each document's cluster. A document that names nobody is its own, and a copy has its original's."""
        source = np.arange(len(self.originals))
        if self.units == "clusters":
            number, values = self._named_clusters
            nobody = anonymous(values)
            unnamed = np.array([value in nobody for value in values])[number]
            source = crossed(number, np.where(unnamed, source, 0))
        return ranks(source[self.originals])

    @cached_property
    def _named_clusters(self) -> tuple[np.ndarray, list[str]]:
        return codes(self.documents.metadata[self.cluster] if self.cluster else [])

    @property
    def units(self) -> str:
        """What casts the votes. Where one author wrote everything, a claim is about that author's documents."""
        return "clusters" if len(self._named_clusters[1]) > 1 else "documents"

    @cached_property
    def cluster_count(self) -> int:
        return int(self.clusters.max()) + 1

    def folds(self, most: int) -> np.ndarray:
        """Each document's fold. Whole clusters are dealt out in order of date, so each fold spans the corpus."""
        dates = group_means(self.time[self.documents.period], self.documents.tokens, self.clusters)
        return dates.argsort(kind="stable").argsort()[self.clusters] % most

    @cached_property
    def strata(self) -> np.ndarray:
        """Each document's combination of the `adjust` columns."""
        strata = np.zeros(len(self.documents.id), dtype=np.int64)
        for column in self.adjust:
            strata = crossed(strata, codes(self.documents.metadata[column])[0])
        return strata

    @cached_property
    def tokens(self) -> np.ndarray:
        """By period."""
        return np.bincount(self.documents.period, self.documents.tokens)

    @cached_property
    def stratum_tokens(self) -> sparse.csr_array:
        """Strata x periods."""
        return cross_table(self.documents.tokens, self.strata, self.documents.period)

    @cached_property
    def stratum_sizes(self) -> np.ndarray:
        """Tokens, by stratum."""
        return np.bincount(self.strata, self.documents.tokens)

    @property
    def middles(self) -> np.ndarray:
        """The middle of each period, which the textbook tests use."""
        return np.asarray(self.documents.periods.time, dtype=float)

    @cached_property
    def years(self) -> np.ndarray:
        """Each period's date. One of several years is dated by its text, which may lie far from its middle."""
        year = years_within_periods(self.documents)
        return (
            self.middles if year is None else group_means(year, self.documents.tokens, self.documents.period)
        )

    @property
    def span(self) -> float:
        """The years from the first period to the last."""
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
        """The dates at which lines are fitted."""
        return Grids(self.time)

    @cached_property
    def by_period(self) -> Groups:
        """The documents, grouped by period."""
        return Groups(self.documents.period)

    @cached_property
    def in_stratum(self) -> sparse.csr_array:
        """Documents x strata: 1 where a document belongs."""
        return cross_table(np.ones(len(self.strata)), np.arange(len(self.strata)), self.strata)

    @property
    def tests_periods(self) -> bool:
        """Whether a lasting trend can be told from a mere difference."""
        return len(self.evidence.years) >= FEWEST_PERIODS

    @cached_property
    def least_p(self) -> float:
        """No word's p value can be smaller, as z is at most the root of the number of clusters that vote."""
        evidence = self.evidence
        voters = np.count_nonzero(np.bincount(evidence.clusters[evidence.time_in_stratum != 0]))
        return float(2 * ndtr(-np.sqrt(voters)))

    @property
    def test(self) -> str:
        """What the trend test rests on, in words."""
        return f"periods and {self.units}" if self.tests_periods else f"{self.units} only"


def _chosen_values(documents: Documents, column: str, picked: list[str]) -> list[str]:
    known = sorted({value or NO_VALUE for value in codes(documents.metadata[column])[1]})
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
