"""How much neighbouring periods resemble each other, and what that does to a line through blocks of them."""

import numpy as np

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import cross_table, group_means, starts, time_blocks
from wordtide.stats.scan.rows import dense_product, ratio
from wordtide.stats.scan.tally import Tally

ROOT = 1 / 3  # the power that makes skewed rates nearly normal (Wilson and Hilferty 1931)
STEADIEST_WORDS = 200  # the most frequent, whose rates show the correlation through the least sampling noise
FINE_BLOCKS = 128  # finer bins are pooled, so that days and months are judged much as years would be
UNTRUSTED = 10  # up to this many periods, a word's own correlation is mostly chance
# Smooth change looks like a correlation of one, which would leave nothing to be found. So the correlation that
# is allowed for has a limit. In a short series the two are hardest to tell apart, and the limit grows from zero.
HIGHEST, TOO_SHORT, HIGHEST_PER_PERIOD = 0.7, 5, 0.07
LEAST_SWAY = 0.25  # with less of the scatter due to the periods, scaling up by it would only magnify noise


class Blocks:
    """The periods of a design, pooled into at most `most` runs of neighbours."""

    def __init__(self, design: Design, most: int) -> None:
        documents, of_period = design.documents, time_blocks(design.tokens, most)
        self.of_document = of_period[documents.period]
        self.of_period, self.starts = of_period, starts(of_period)
        self.tokens = cross_table(documents.tokens, design.strata, self.of_document)
        self.years = group_means(design.years, design.tokens, of_period)

    def observed_and_expected(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        """Words x blocks: the counts, and those that a constant rate in each stratum would give."""
        return np.add.reduceat(tally.by_period, self.starts, axis=1), dense_product(tally.rates, self.tokens)

    def roots(self, tally: Tally) -> np.ndarray:
        """Words x blocks: the root of observed / expected, whose noise hardly depends on its level."""
        return ratio(*self.observed_and_expected(tally), otherwise=1) ** ROOT


class Correlation:
    """The lag-one correlation between a word's rates in neighbouring periods.

    A word's `sway` is the share of its scatter that is due to the periods themselves. The rest is sampling, which
    is not correlated.
    """

    def __init__(self, design: Design) -> None:
        self.blocks = Blocks(design, FINE_BLOCKS)
        periods = len(self.blocks.years)
        self.trust = max(0, (periods - UNTRUSTED) / (periods + UNTRUSTED))
        self.limit = max(0, HIGHEST_PER_PERIOD * (periods - TOO_SHORT))
        self.pooled = 0.0  # of a word that is all sway

    def learn(self, totals: np.ndarray, estimates: np.ndarray, sway: np.ndarray) -> None:
        """Pools the `estimates` of the reference words."""
        if len(steadiest := np.argsort(-totals, kind="stable")[:STEADIEST_WORDS]):
            typical = np.median(estimates[steadiest])
            scaled = typical / max(np.median(sway[steadiest]), LEAST_SWAY)
            self.pooled = float(np.clip(scaled, 0, min(self.limit, HIGHEST)))

    def of(self, tally: Tally, sway: np.ndarray) -> np.ndarray:
        """Each word's. Its own estimate is poor in a short series, so it leans on the pooled one."""
        estimate = self.trust * self.estimates(tally) + (1 - self.trust) * self.pooled * sway
        return np.clip(estimate, 0, np.minimum(self.limit * np.maximum(sway, LEAST_SWAY), HIGHEST))

    def estimates(self, tally: Tally) -> np.ndarray:
        """For a first-order autoregression, squared steps over two blocks are 1 + correlation times those over one.

        Such short steps are little affected by slow change, which is the signal.
        """
        roots, time = self.blocks.roots(tally), self.blocks.years - self.blocks.years.mean()
        steps = np.diff(roots - np.outer(roots @ time / (time @ time), time), axis=1)
        single = (steps[:, 1:] ** 2 + steps[:, :-1] ** 2).sum(axis=1) / 2
        double = ((steps[:, 1:] + steps[:, :-1]) ** 2).sum(axis=1)
        return np.minimum(ratio(double, np.where(single > 1e-20, single, 0), otherwise=1) - 1, 1)


class Inflation:
    """How many times more a slope across blocks varies than the scatter about its line would suggest."""

    def __init__(self, periods: int, blocks: int) -> None:
        span, blocks = np.arange(min(periods, FINE_BLOCKS)), min(blocks, periods)
        edges = np.linspace(0, len(span), blocks + 1)[:, None]
        share = np.clip(np.minimum(edges[1:], span + 1) - np.maximum(edges[:-1], span), 0, 1)
        self.correlations = np.linspace(0, HIGHEST, 15)
        covariance = share @ self.correlations[:, None, None] ** np.abs(span[:, None] - span) @ share.T
        time = np.arange(blocks) - (blocks - 1) / 2
        slope = time @ covariance @ time / (time @ time)
        scatter = np.trace(covariance, axis1=1, axis2=2) - covariance.sum(axis=(1, 2)) / blocks - slope
        self.times = slope / scatter / (slope / scatter)[0]

    def at(self, correlation: np.ndarray | float) -> np.ndarray:
        """The inflation where neighbouring periods have this correlation."""
        return np.asarray(np.interp(correlation, self.correlations, self.times))
