"""The test of a lasting trend, which must stand out both among stretches of time and among authors."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.significance.clusters import ClusterTest
from wordtide.stats.scan.significance.periods import Noise, PeriodTest
from wordtide.stats.scan.tally import Tally

LEVEL = 0.05
TINY = np.finfo(float).tiny


class TrendTest:
    """A trend must hold both across clusters and across periods."""

    def __init__(self, design: Design, noise: Noise | None = None) -> None:
        self.clusters = ClusterTest(design)
        self.periods = PeriodTest(design, noise) if design.tests_periods else None

    def p(self, tally: Tally, direction: np.ndarray | None = None) -> np.ndarray:
        """Two-sided: the larger of the two tests' p values. NaN with fewer than three periods.

        It is 1 unless both find the same direction, and that is `direction` where one is given.
        """
        if not self.periods:
            return np.full(len(tally.total), np.nan)
        z = self.clusters.z(tally)
        direction = np.sign(z) if direction is None else direction
        return np.clip(2 * np.maximum(ndtr(-z * direction), self.periods.tail(tally, direction)), TINY, 1)


def support(p: ArrayLike) -> np.ndarray:
    """The share of a change that is left at the near end of its interval: 0 from p = 0.05 up, and towards 1."""
    return 1 - ndtri(LEVEL / 2) / ndtri(np.fmin(p, LEVEL) / 2)
