"""Permutation p values down to one in many billions, for all words at once.

Once a word's values are sorted, the orders that give a strong trend are the nearly sorted ones, whatever
the word. So one sample of orders, drawn mostly from near there and weighted back to equal chances
(importance sampling), serves every word, where plain shuffling would need millions of draws for each.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from wordtide.stats.scan.rows import unit_rows

# How strongly each part of the sample prefers sorted orders. Zero is plain shuffling.
PULLS = [0, 0, 0, 0, 0, 0.04, 0.08, 0.11, 0.14, 0.17, 0.2, 0.23, 0.26, 0.3, 0.35, 0.4, 0.5, 0.65, 0.9, 1.4, 2]
# Words with many like values (zeros, or the two levels of a step) need orders that are sorted only across
# those values. Each range of the sorted values, as shares, is shuffled within itself.
ALIKE: list[Sequence[tuple[float, float]]] = [
    *([(0, cut), (cut, 1)] for cut in (0.2, 0.35, 0.5, 0.65, 0.8)),
    *([(0, cut)] for cut in (0.35, 0.5, 0.65, 0.8)),
    *([(cut, 1)] for cut in (0.2, 0.35, 0.5, 0.65)),
]
PULLS_ACROSS = [0.3, 0.8]
DRAWS_EACH = 200
TIE = 1e-6


class Shuffler:
    """The chance that values in random order would rise with `scores`, which ascend, as much as they do."""

    def __init__(self, scores: np.ndarray, seed: int) -> None:
        orders, chance = _draw_orders(len(scores), np.random.default_rng([seed, 1]))
        self.scores = unit_rows(scores)
        self.shuffled = self.scores[orders].T.astype(np.float32)
        self.least = 1 / math.factorial(len(scores))
        weights = self.least / chance
        self.weights = (weights / weights.sum()).astype(np.float32)

    def upper_tail(self, values: np.ndarray) -> np.ndarray:
        unit = unit_rows(values)
        observed = (unit @ self.scores - TIE).astype(np.float32)
        ascending = np.sort(unit, axis=1).astype(np.float32)
        tail = np.empty(len(values))
        for start in range(0, len(values), 32):  # few enough words to stay in the processor's cache
            words = slice(start, start + 32)
            reached = ascending[words] @ self.shuffled >= observed[words, None]
            tail[words] = np.einsum("ij,j->i", reached.astype(np.float32), self.weights)
        return np.clip(tail, self.least, 1)


def _draw_orders(size: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Orders from a mixture of Mallows distributions, and the chance of each under that mixture.

    An order's chance falls by e^-pull for each pair that it inverts, not counting pairs within one group.
    """
    parts = [*product(PULLS, [[]]), *product(PULLS_ACROSS, ALIKE)]
    pulls, places = np.array([pull for pull, _ in parts]), np.arange(size)
    groups = np.tile(places, (len(parts), 1))  # each place's group, by the group's first place
    for row, (_, ranges) in zip(groups, parts, strict=True):
        for start, end in ranges:
            row[round(start * size) : round(end * size)] = round(start * size)
    sums = np.exp(-pulls[:, None] * places).cumsum(axis=1)

    orders: np.ndarray = np.zeros((size, len(parts), DRAWS_EACH), dtype=np.int8)
    for place in range(1, size):
        draws = random.random((len(parts), DRAWS_EACH)) * sums[:, [place]]
        orders[place] = place - (draws > sums.T[:place, :, None]).sum(axis=0)
        orders[:place] += orders[:place] >= orders[place]
    within = (groups.T[:, :, None] + random.random(orders.shape)).argsort(axis=0)
    orders = np.take_along_axis(orders, within, axis=0).reshape(size, -1)

    first, second = np.triu_indices(size, 1)
    counted = (groups[:, first] != groups[:, second]).astype(np.float32)
    inversions = counted @ (orders[first] > orders[second])
    depth = places - groups
    normalisers = (sums / np.take_along_axis(sums, depth, axis=1) * (depth + 1)).prod(axis=1, keepdims=True)
    return orders.T, (np.exp(-pulls[:, None] * inversions) / normalisers).mean(axis=0)
