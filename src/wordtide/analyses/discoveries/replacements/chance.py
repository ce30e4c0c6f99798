"""The scores that pairs would get, if each form had the contexts of a random form as frequent.

A pair would keep its support, and draw its closeness from the pairs of its two frequencies. So the scores are
distributed as the convolution of the two, and nothing need be shuffled.
"""

import numpy as np

BANDS = 7  # of frequency, each twice the last. In the top one, the sample of a form's contexts is full
STEP = 0.005  # of the grid, from -1 to 1, on which values are summed
GRID = round(2 / STEP) + 1


class Bands:
    """Forms by frequency, from their `totals`. `pairs` is the number of ordered pairs in each two bands."""

    def __init__(self, totals: np.ndarray) -> None:
        doublings = np.log2(np.maximum(totals / totals[totals > 0].min(), 1))
        self._band = doublings.astype(int).clip(max=BANDS - 1)
        sizes = np.bincount(self._band[totals > 0], minlength=BANDS)
        self.pairs = (np.outer(sizes, sizes) - np.diag(sizes)).ravel()

    def histograms(self, old: np.ndarray, new: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Pairs of bands x the grid: how many of these pairs of forms have each value. NaN is no value."""
        known = ~np.isnan(values)
        bands = self._band[old[known]] * BANDS + self._band[new[known]]
        place = np.rint((values[known].clip(-1, 1) + 1) / STEP).astype(int)
        return np.bincount(bands * GRID + place, minlength=BANDS**2 * GRID).reshape(-1, GRID)


def reaching(
    supports: np.ndarray, closeness: np.ndarray, drawn_from: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """How many pairs are expected to reach each score.

    `supports` and `closeness` are histograms, and `drawn_from` is how many pairs in each two bands the draw is among.
    """
    chances = closeness / np.maximum(drawn_from, 1)[:, None]
    at_least = np.sum(list(map(np.convolve, supports, chances)), axis=0)[::-1].cumsum()[::-1]
    return at_least[np.floor((scores + 2) / STEP).astype(int).clip(0, len(at_least) - 1)]


def q_values(by_chance: np.ndarray) -> np.ndarray:
    """For pairs from the best down, given how many chance would put as high (Benjamini and Hochberg 1995)."""
    false_share = by_chance / np.arange(1, len(by_chance) + 1)
    return np.minimum.accumulate(false_share[::-1])[::-1].clip(max=1)
