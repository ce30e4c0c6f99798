"""A block of words, counted in the ways that several statistics need."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.rows import as_rows


@dataclass(frozen=True)
class Tally:
    """Each array has a row a word."""

    by_document: sparse.csr_array
    by_period: np.ndarray
    by_stratum: np.ndarray
    rates: np.ndarray  # a token's chance of being the word, by stratum

    @classmethod
    def of(cls, counts: sparse.sparray, design: Design) -> Tally:
        """From documents x words."""
        rows = as_rows(counts)
        by_period = design.by_period.pool(rows)
        by_stratum = design.by_stratum.pool(rows) if design.adjust else by_period.sum(axis=1, keepdims=True)
        return cls(rows, by_period, by_stratum, by_stratum / design.stratum_sizes)

    @property
    def total(self) -> np.ndarray:
        """Each word's count."""
        return self.by_stratum.sum(axis=1)

    @cached_property
    def squares(self) -> sparse.csr_array:
        """`by_document`, squared."""
        rows = self.by_document
        return sparse.csr_array((rows.data**2, rows.indices, rows.indptr), rows.shape)

    def take(self, words: np.ndarray) -> Tally:
        """The tally of just these words."""
        return Tally(
            self.by_document[words], self.by_period[words], self.by_stratum[words], self.rates[words]
        )
