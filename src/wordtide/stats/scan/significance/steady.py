"""Is a change that would matter ruled out? An equivalence test, between every two fifths of the time span."""

import numpy as np
from scipy.special import stdtrit

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.significance.votes import Ballot
from wordtide.stats.scan.tally import Tally

PARTS, FOLD = 5, 1.5
FEWEST = 90  # with fewer occurrences, chance alone leaves room for such a difference between two halves


class SteadyTest:
    """A word is steady if the 95% interval of the ratio between any two fifths lies within `FOLD` either way.

    Fifths with no text are passed over. The ratios are one Newton step of a Poisson regression on the fifths and
    the strata, which is exact without strata, and their errors come from the sources' votes.
    """

    def __init__(self, design: Design) -> None:
        fifth = np.minimum(design.time * PARTS, PARTS - 1).astype(int)
        self.fifths = np.unique(fifth)[:, None] == fifth
        self.ballot = Ballot(design, self.fifths)
        sizes = self.ballot.sizes[0]
        sources = sizes.sum(axis=1) ** 2 / (sizes**2).sum(axis=1)  # as many of equal size would be worth
        self.first, self.second = np.triu_indices(len(sizes), 1)
        df = np.minimum(sources[self.first], sources[self.second])
        self.reach = stdtrit(df, 0.975)

    def is_steady(self, tally: Tally) -> np.ndarray:
        """Whether each word is shown to be steady. One with too few uses never is."""
        steady, words = np.zeros(len(tally.total), bool), np.flatnonzero(tally.total >= FEWEST)
        by_stratum, shares, parts = tally.by_stratum[words], self.ballot.shares.T, len(self.fifths)
        expected = by_stratum @ shares
        lost = (by_stratum @ (shares[:, :, None] * shares[:, None]).reshape(-1, parts**2)).reshape(
            -1, parts, parts
        )
        # The second term fixes the common level, and the small one what no stratum compares.
        information = expected[:, :, None] * expected[:, None] / tally.total[words, None, None] - lost
        information += np.eye(parts) * (expected + 1e-6)[:, None]
        inverse = np.linalg.inv(information)
        levels = 1 + np.einsum("wjk,wk->wj", inverse, tally.by_period[words] @ self.fifths.T - expected)
        # Only those whose counts would pass, were tokens independent, need the votes.
        hopeful = np.flatnonzero(self._passes(levels, inverse))
        words, inverse, levels = words[hopeful], inverse[hopeful], levels[hopeful]
        stretches = np.arange(parts)[:, None].repeat(len(words), axis=1)
        votes = np.stack([self.ballot.cast(tally, words, each)[2] for each in stretches], axis=1)
        pulls = inverse @ votes
        steady[words] = self._passes(levels, pulls @ pulls.transpose(0, 2, 1))
        return steady

    def _passes(self, levels: np.ndarray, covariance: np.ndarray) -> np.ndarray:
        """From each word's rates in the fifths, relative to its own, and their covariance."""
        j, k = self.first, self.second
        lower = np.minimum(levels[:, j], levels[:, k])
        error = np.sqrt(np.maximum(covariance[:, j, j] + covariance[:, k, k] - 2 * covariance[:, j, k], 0))
        mean = (levels[:, j] + levels[:, k]) / 2
        gap = np.log(ratio(np.maximum(levels[:, j], levels[:, k]), lower, otherwise=np.inf))
        return (gap + self.reach * ratio(error, mean) < np.log(FOLD)).all(axis=1)
