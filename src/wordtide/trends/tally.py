"""A block of words, counted in the ways that several statistics need."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wordtide.trends.design import Design
from wordtide.trends.grouping import pooled
from wordtide.trends.rows import as_rows


@dataclass(frozen=True)
class Tally:
    """Each array has a row a word."""

    by_document: sparse.csr_array
    by_period: np.ndarray
    by_stratum: np.ndarray

    @classmethod
    def of(cls, counts: sparse.csc_array, design: Design) -> Tally:
        rows = as_rows(counts)
        strata, periods = design.stratum_tokens.shape
        by_period = pooled(rows, design.documents.period, periods)
        by_stratum = pooled(rows, design.strata, strata) if strata > 1 else by_period.sum(1, keepdims=True)
        return cls(rows, by_period, by_stratum)

    @property
    def total(self) -> np.ndarray:
        return self.by_stratum.sum(axis=1)
