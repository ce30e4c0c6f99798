"""A block of words, counted in the ways that several statistics need."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.rows import as_rows, as_sparse, with_values


@dataclass(frozen=True)
class Tally:
    """Each array has a row a word."""

    by_document: sparse.csr_array
    by_period: np.ndarray
    by_stratum: sparse.csr_array
    rates: sparse.csr_array  # a token's chance of being the word, by stratum
    total: np.ndarray

    @classmethod
    def of(cls, counts: sparse.sparray, design: Design) -> Tally:
        """From documents x words."""
        rows = as_rows(counts)
        by_period = design.by_period.pool(rows)
        total = by_period.sum(axis=1)
        by_stratum = rows @ design.in_stratum if design.adjust else as_sparse(total[:, None])
        rates = with_values(by_stratum, by_stratum.data / design.stratum_sizes.take(by_stratum.indices))
        return cls(rows, by_period, by_stratum, rates, total)

    @cached_property
    def squares(self) -> sparse.csr_array:
        """`by_document`, squared."""
        return with_values(self.by_document, self.by_document.data**2)
