"""How much neighbouring years resemble each other, and what that does to a comparison of blocks of them."""

import numpy as np
from scipy import sparse

from wordtide.corpus.model import Documents
from wordtide.stats.scan.grouping import Groups, cross_table, group_means, starts, time_blocks
from wordtide.stats.scan.rows import as_rows, ratio

REFERENCE_WORDS = 300
FINE_BLOCKS = 128  # finer bins are pooled, so that days and months are judged much as years would be
# Smooth change looks like a correlation of one, which would leave nothing to be found. So the correlation
# that is allowed for has a limit, and a lower one where periods are few and the two are hardest to tell apart.
HIGHEST, HIGHEST_PER_PERIOD = 0.7, 1 / 60


class Blocks:
    """Neighbouring periods, pooled."""

    def __init__(self, documents: Documents, strata: np.ndarray, most: int) -> None:
        of_period = time_blocks(np.bincount(documents.period, documents.tokens), most)
        block = of_period[documents.period]
        self.starts = starts(of_period)
        self.tokens = cross_table(documents.tokens, strata, block)
        self.years = group_means(documents.periods.time[documents.period], documents.tokens, block)

    def roots(self, by_period: np.ndarray, rates: np.ndarray) -> np.ndarray:
        """Words x blocks: the root of observed / expected, given the words' rates in each stratum."""
        observed = np.add.reduceat(by_period, self.starts, axis=1)
        return np.sqrt(ratio(observed, rates @ self.tokens, otherwise=1))

    def correlations(self, by_period: np.ndarray, rates: np.ndarray) -> np.ndarray:
        """Each word's lag-one correlation, from its steps over one block and over two.

        For a first-order autoregression, squared double steps are 1 + correlation times squared single ones.
        Such short steps are little affected by slow change, which is the signal.
        """
        roots, time = self.roots(by_period, rates), self.years - self.years.mean()
        steps = np.diff(roots - np.outer(roots @ time / (time @ time), time), axis=1)
        single = (steps[:, 1:] ** 2 + steps[:, :-1] ** 2).sum(axis=1) / 2
        double = ((steps[:, 1:] + steps[:, :-1]) ** 2).sum(axis=1)
        return np.minimum(ratio(double, np.where(single > 1e-20, single, 0), otherwise=1) - 1, 1)


def reference_words(totals: np.ndarray) -> np.ndarray:
    """The words from which the correlation is estimated: the most frequent, whose rates are least noisy."""
    return np.argsort(-totals, kind="stable")[:REFERENCE_WORDS]


def pooled_correlation(reference: sparse.csc_array, documents: Documents, strata: np.ndarray) -> float:
    """The median correlation of the words in `reference`, which is documents x words."""
    rows, tokens = as_rows(reference), np.bincount(strata, documents.tokens)
    by_period = Groups(documents.period).pool(rows)
    rates = Groups(strata).pool(rows) / tokens
    correlations = Blocks(documents, strata, FINE_BLOCKS).correlations(by_period, rates)
    return float(np.clip(np.median(correlations), 0, HIGHEST)) if len(correlations) else 0.0


class Inflation:
    """How many times more the trend across blocks varies than it would with the blocks in random order."""

    def __init__(self, periods: int, blocks: int) -> None:
        span, blocks = np.arange(min(periods, FINE_BLOCKS)), min(blocks, periods)
        edges = np.linspace(0, len(span), blocks + 1)[:, None]
        share = np.clip(np.minimum(edges[1:], span + 1) - np.maximum(edges[:-1], span), 0, 1)
        self.correlations = np.linspace(0, min(HIGHEST, HIGHEST_PER_PERIOD * periods), 15)
        covariance = share @ self.correlations[:, None, None] ** np.abs(span[:, None] - span) @ share.T
        time = np.arange(blocks) - (blocks - 1) / 2
        shuffled = np.trace(covariance, axis1=1, axis2=2) - covariance.sum(axis=(1, 2)) / blocks
        times = time @ covariance @ time / shuffled
        self.times = times / times[0]

    def at(self, correlation: np.ndarray | float) -> np.ndarray:
        return np.asarray(np.interp(correlation, self.correlations, self.times))
