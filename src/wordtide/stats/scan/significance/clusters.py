"""Do the authors agree?"""

import numpy as np

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import cross_table
from wordtide.stats.scan.rows import for_products, ratio, weighted
from wordtide.stats.scan.tally import Tally


class ClusterTest:
    """Each cluster's excess of the word, weighted by date, is one vote. z is their sum over its spread."""

    def __init__(self, design: Design) -> None:
        self.time, documents = design.time_in_stratum, np.arange(len(design.clusters))
        alone = np.array_equal(design.clusters, documents)
        self.clusters = None if alone else cross_table(np.ones(len(documents)), documents, design.clusters)
        dated_tokens = cross_table(self.time * design.documents.tokens, design.clusters, design.strata)
        self.dated_tokens = for_products(dated_tokens)
        # Strata x strata would be vast where a few clusters each have many.
        clusters, strata = dated_tokens.shape
        self.overlap = for_products(dated_tokens.T @ dated_tokens) if clusters > strata else None

    def z(self, tally: Tally) -> np.ndarray:
        """Each word's trend as a z score, from its clusters' votes."""
        # A vote is observed - expected. The square is multiplied out, so that `observed` stays sparse.
        observed, rates = weighted(tally.by_document, self.time), tally.rates
        if self.clusters is not None:
            observed = observed @ self.clusters
        mixed = observed @ self.dated_tokens
        total = observed.sum(axis=1)
        observed.data **= 2
        squares = observed.sum(axis=1)
        expected = (
            (rates @ self.dated_tokens.T) ** 2 if self.overlap is None else rates * (rates @ self.overlap)
        )
        spread = squares + expected.sum(axis=1) - 2 * (rates * mixed).sum(axis=1)
        return ratio(total, np.sqrt(np.where(spread > 1e-13 * squares, spread, 0)))
