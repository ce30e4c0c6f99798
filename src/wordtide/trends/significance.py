"""The default test: a trend must stand out both among stretches of time and among authors."""

import numpy as np
from scipy.special import ndtr, ndtri

from wordtide.trends.correlation import MOST_SPANS, Blocks, Inflation
from wordtide.trends.design import FEWEST_PERIODS, Design
from wordtide.trends.grouping import cross_table, ratio
from wordtide.trends.shuffling import Shuffler
from wordtide.trends.tally import Tally

BLOCKS = 20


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


class PeriodTest:
    """Pools the periods into blocks, and asks how often blocks in random order show as strong a trend."""

    def __init__(self, design: Design) -> None:
        self.blocks = Blocks(design.documents, design.strata, BLOCKS)
        self.spans = Blocks(design.documents, design.strata, MOST_SPANS)
        self.shuffler = Shuffler(self.blocks.years, design.seed)
        self.inflation = Inflation(len(design.years), BLOCKS)
        self.pooled = design.correlation
        # A word's own correlation is a poor estimate in a short series, so it leans on the pooled one.
        spans = len(self.spans.years)
        self.trust = (spans - FEWEST_PERIODS) / (spans + FEWEST_PERIODS)

    def tail(self, tally: Tally, rates: np.ndarray, direction: np.ndarray) -> np.ndarray:
        shuffled = self.shuffler.upper_tail(self.blocks.roots(tally.by_period, rates) * direction[:, None])
        own = self.spans.correlations(tally.by_period, rates)
        inflation = self.inflation.at(self.trust * own + (1 - self.trust) * self.pooled)
        return ndtr(ndtri(shuffled) / np.sqrt(inflation))


class TrendTest:
    def __init__(self, design: Design) -> None:
        self.tokens = design.stratum_tokens.sum(axis=1)
        self.clusters = ClusterTest(design)
        self.periods = PeriodTest(design) if design.tests_periods else None

    def p(self, tally: Tally) -> np.ndarray:
        """Two-sided: the larger of the two tests' p values, for a trend in the same direction."""
        rates = tally.by_stratum / self.tokens
        z = self.clusters.z(tally, rates)
        tail = ndtr(-np.abs(z))
        if self.periods:
            tail = np.maximum(tail, self.periods.tail(tally, rates, np.sign(z)))
        return np.clip(2 * tail, np.finfo(float).tiny, 1)


def least_p(design: Design) -> float:
    """No word can do better than this, as z is at most the root of the number of clusters."""
    voters = np.count_nonzero(np.bincount(design.clusters[design.time_in_stratum != 0]))
    return float(2 * ndtr(-np.sqrt(voters)))
