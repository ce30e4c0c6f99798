"""A block of words, counted in the ways that several statistics need."""

from __future__ import annotations

from dataclasses import dataclass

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

    @classmethod
    def of(cls, counts: sparse.csc_array, design: Design) -> Tally:
        rows = as_rows(counts)
        by_stratum = design.by_stratum.pool(rows) if design.adjust else rows.sum(axis=1)[:, None]
        return cls(rows, design.by_period.pool(rows), by_stratum)

    @property
    def total(self) -> np.ndarray:
        return self.by_stratum.sum(axis=1)
