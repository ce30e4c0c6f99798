"""The default test: a trend must stand out both among stretches of time and among authors."""

import numpy as np
from scipy.special import ndtr

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.significance.clusters import ClusterTest
from wordtide.stats.scan.significance.periods import PeriodTest
from wordtide.stats.scan.tally import Tally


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
