"""How much neighbouring years resemble each other, and what that does to a comparison of blocks of them."""

import numpy as np
from scipy import sparse

from wordtide.corpus.model import Documents
from wordtide.trends.grouping import as_rows, cross_table, group_means, pooled, ratio, runs

MOST_SPANS = 128  # finer bins are pooled, so that days and months are judged as years would be
HIGHEST = 0.7  # smooth change looks like a correlation of one, which would leave nothing to be found


def time_blocks(tokens: np.ndarray, most: int) -> np.ndarray:
    """Numbers the periods into blocks, midway between equal in tokens and equal in length."""
    return runs(np.sqrt(tokens), most)


def neighbour_correlation(reference: sparse.csc_array, documents: Documents, strata: np.ndarray) -> float:
    """The median over words of the lag-one correlation, from steps of one and of two spans.

    For a first-order autoregression, squared two-span steps are 1 + correlation times squared single ones.
    Short steps are little affected by slow change, which is the signal.
    """
    span = time_blocks(np.bincount(documents.period, documents.tokens), MOST_SPANS)[documents.period]
    tokens, rows = cross_table(documents.tokens, strata, span), as_rows(reference)
    if tokens.shape[1] < 4:
        return 0.0
    expected = (pooled(rows, strata, tokens.shape[0]) / tokens.sum(axis=1)) @ tokens
    roots = np.sqrt(ratio(pooled(rows, span, tokens.shape[1]), expected, otherwise=1))
    time = group_means(documents.periods.time[documents.period], documents.tokens, span)
    time -= time.mean()
    steps = np.diff(roots - np.outer(roots @ time / (time @ time), time), axis=1)
    single = (steps[:, 1:] ** 2 + steps[:, :-1] ** 2).sum(axis=1) / 2
    double = ((steps[:, 1:] + steps[:, :-1]) ** 2).sum(axis=1)
    varies = single > 1e-20
    return float(np.clip(np.median(double[varies] / single[varies]) - 1, 0, HIGHEST)) if varies.any() else 0.0


def inflation(correlation: float, periods: int, blocks: int) -> float:
    """How many times more the trend across blocks varies than it would with the blocks in random order."""
    span = np.arange(min(periods, MOST_SPANS))
    blocks = min(blocks, periods)
    edges = np.linspace(0, len(span), blocks + 1)[:, None]
    share = np.clip(np.minimum(edges[1:], span + 1) - np.maximum(edges[:-1], span), 0, 1)

    def against_shuffled(correlation: float) -> float:
        covariance = share @ correlation ** np.abs(span[:, None] - span) @ share.T
        time = np.arange(blocks) - (blocks - 1) / 2
        return time @ covariance @ time / (np.trace(covariance) - covariance.sum() / blocks)

    return against_shuffled(correlation) / against_shuffled(0.0)
