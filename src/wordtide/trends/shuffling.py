"""Permutation p values down to one in many billions, for all words at once.

Once a word's values are sorted, the orders that give a strong trend are the nearly sorted ones, whatever
the word. So one sample of orders, drawn mostly from near there and weighted back to equal chances
(importance sampling), serves every word, where plain shuffling would need millions of draws for each.
"""

import math

import numpy as np

# How strongly each share of the sample prefers sorted orders. Zero is plain shuffling.
PULLS = np.array([0, 0, 0, 0.04, 0.08, 0.12, 0.16, 0.2, 0.25, 0.3, 0.37, 0.45, 0.6, 0.8, 1.2, 2])
DRAWS_EACH = 512
TIE = 1e-6


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Centred and of length one, so that a product is a correlation. A constant row becomes zeros."""
    shifted = values - values[..., :1]
    shifted = shifted - shifted.mean(axis=-1, keepdims=True)
    length = np.linalg.norm(shifted, axis=-1, keepdims=True)
    return shifted / np.where(length > 0, length, 1)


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
    """Orders from a mixture of Mallows distributions, and the chance of each under that mixture."""
    orders = np.zeros((len(PULLS) * DRAWS_EACH, size), dtype=np.int64)
    inversions, normaliser = np.zeros(len(orders)), np.ones(len(PULLS))
    for place in range(1, size):
        cumulative = np.exp(-PULLS[:, None] * np.arange(place + 1)).cumsum(axis=1)
        normaliser *= cumulative[:, -1]
        limits = np.repeat(cumulative[:, :-1] / cumulative[:, -1:], DRAWS_EACH, axis=0)
        overtaken = (random.random((len(orders), 1)) > limits).sum(axis=1)
        orders[:, place] = place - overtaken
        orders[:, :place] += orders[:, :place] >= orders[:, [place]]
        inversions += overtaken
    return orders, (np.exp(-inversions[:, None] * PULLS) / normaliser).mean(axis=1)
