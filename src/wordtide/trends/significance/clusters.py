"""Do the authors agree?"""

import numpy as np

from wordtide.trends.design import Design
from wordtide.trends.grouping import cross_table
from wordtide.trends.rows import ratio
from wordtide.trends.tally import Tally


class ClusterTest:
    """Each cluster's excess of the word, weighted by date, is one vote. z is their sum over its spread."""

    def __init__(self, design: Design) -> None:
        time, tokens = design.time_in_stratum, design.documents.tokens
        self.dates = cross_table(time, np.arange(len(time)), design.clusters)
        self.dated_tokens = cross_table(time * tokens, design.clusters, design.strata)
        self.overlap = self.dated_tokens.T @ self.dated_tokens

    def z(self, tally: Tally, rates: np.ndarray) -> np.ndarray:
        # A vote is observed - expected. The square is multiplied out, so that `observed` stays sparse.
        observed = tally.by_document @ self.dates
        mixed = (observed @ self.dated_tokens).toarray()
        total = observed.sum(axis=1)
        observed.data **= 2
        squares = observed.sum(axis=1)
        spread = squares + np.einsum("ij,ij->i", rates @ self.overlap - 2 * mixed, rates)
        return ratio(total, np.sqrt(np.where(spread > 1e-13 * squares, spread, 0)))
