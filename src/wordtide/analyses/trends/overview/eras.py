"""The corpus's own periods, by variability-based neighbour clustering (Gries and Hilpert 2008)."""

from typing import NamedTuple

import numpy as np

from wordtide.stats.scan.rows import ratio

MOST_ERAS = 8  # as many as a sentence can list
LEAST_SHARE = 0.03  # of all variation, for a boundary to be worth naming
ABOVE_NOISE = 3.0  # times the median merge, which joins stretches that differ by little but chance
MARKED = 2.0  # times a word's rate elsewhere


class Merge(NamedTuple):
    """Rows start..split joined rows split..end."""

    start: int
    split: int
    end: int
    height: float  # the standard deviations of all merges so far, summed
    cost: float  # the sum of squares that this merge added


def neighbour_clusters(values: np.ndarray) -> list[Merge]:
    """Joins, again and again, the two neighbouring clusters of rows whose pooled rows vary least.

    With several columns, the standard deviation is the root of their mean variance.
    """
    values = values - values.mean(axis=0)
    products = np.pad((values @ values.T).cumsum(axis=0).cumsum(axis=1), (1, 0)) / values.shape[1]
    squares = np.pad((values**2).mean(axis=1).cumsum(), (1, 0))

    def variation(start: np.ndarray, end: np.ndarray) -> np.ndarray:
        block = products[end, end] - 2 * products[start, end] + products[start, start]
        return np.maximum(squares[end] - squares[start] - block / (end - start), 0)

    edges, merges, height = np.arange(len(values) + 1), [], 0.0
    while len(edges) > 2:
        joined = variation(edges[:-2], edges[2:])
        deviations = np.sqrt(joined / (edges[2:] - edges[:-2] - 1))
        best = int(deviations.argmin())
        start, split, end = edges[best : best + 3].tolist()
        apart = variation(edges[best : best + 2], edges[best + 1 : best + 3]).sum()
        height += deviations[best]
        merges.append(Merge(start, split, end, height, joined[best] - apart))
        edges = np.delete(edges, best + 1)
    return merges


def era_starts(merges: list[Merge]) -> list[int]:
    """Undoes the last merges, as far back as the last one that joined clearly different things."""
    costs = np.array([merge.cost for merge in merges])
    clear = costs > max(LEAST_SHARE * costs.sum(), ABOVE_NOISE * np.median(costs))
    undone = np.flatnonzero(clear[::-1][: MOST_ERAS - 1]).max(initial=-1) + 1
    return sorted([0, *(merge.split for merge in merges[::-1][:undone])])


def markers(counts: np.ndarray, tokens: np.ndarray, inside: slice, most: int) -> np.ndarray:
    """The columns that most mark some rows, by root of rate x log(rate / rate elsewhere).

    The rate is the median over those rows, so that one event or one document does not make a marker.
    """
    rate = np.median(ratio(counts[inside], tokens[inside]), axis=0)
    outside = np.ones(len(counts), dtype=bool)
    outside[inside] = False
    times = rate * tokens[outside].sum(axis=0) / (counts[outside].sum(axis=0) + 0.5)
    score = np.sqrt(rate) * np.log(np.maximum(times, 1)) * (times >= MARKED)
    best = np.argsort(-score, kind="stable")[:most]
    return best[score[best] > 0]
