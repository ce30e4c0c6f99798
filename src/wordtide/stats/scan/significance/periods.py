"""Does the trend last? A t test of the line through a word's root rates, with strength borrowed from other words.

A few periods say little of how noisy a word is, but other words say more. So its scatter about the line is shrunk
towards that of words that vary as much between documents, as limma does for genes (Smyth 2004).
"""

import numpy as np
from scipy.special import digamma, polygamma, stdtr

from wordtide.compiled import compiled
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.rows import Cells, cells, ratio
from wordtide.stats.scan.significance.correlation import ROOT, Blocks, Correlation, Inflation
from wordtide.stats.scan.tally import Tally

BLOCKS = 20  # longer series are pooled, which takes in most of the likeness of neighbouring periods
WORDS_A_DEGREE = 10  # reference words needed for each degree of freedom that is borrowed
Noise = dict[str, np.ndarray]  # all that the test learns from each reference word


class Sampling:
    """How much a word varies between the documents of a design."""

    def __init__(self, design: Design) -> None:
        self.sizes = design.documents.tokens / design.tokens.sum()

    def of(self, tally: Tally) -> np.ndarray:
        """The variance that this gives the log of each word's overall rate."""
        total, sizes = np.maximum(tally.total, 1), self.sizes
        squares, products = _squares_and_products(cells(tally.by_document), sizes)
        return np.maximum(squares / total**2 - 2 * products / total + sizes @ sizes, 1e-12)


@compiled
def _squares_and_products(rows: Cells, sizes: np.ndarray) -> np.ndarray:
    sums = np.zeros((2, len(rows.starts) - 1))
    for row in range(len(rows.starts) - 1):
        squares = products = 0.0
        for at in range(rows.starts[row], rows.starts[row + 1]):
            squares += rows.values[at] ** 2
            products += rows.values[at] * sizes[rows.columns[at]]
        sums[0, row], sums[1, row] = squares, products
    return sums


class Scatter:
    """The scatter to expect of a word, and the degrees of freedom that this knowledge is worth.

    It is learnt from reference words' `sampling` variances and their `variances` about their lines, on `df`.
    """

    def __init__(self, sampling: np.ndarray, variances: np.ndarray, df: int) -> None:
        usable = variances > 1e-20
        x = np.log(sampling[usable])
        self.df, self._knots, self._logs = 0.0, np.zeros(1), np.zeros(1)
        if len(x) < WORDS_A_DEGREE:
            return
        # Smyth's moments of the log variances, about a smooth curve.
        y = np.log(variances[usable]) - digamma(df / 2) + np.log(df / 2)
        powers = np.vander(x - x.mean(), 4 if len(x) >= 10 * WORDS_A_DEGREE else 2)
        fitted = powers @ np.linalg.lstsq(powers, y)[0]
        squares = (y - fitted) ** 2
        # One standard error is added, so that words do not pass for alike by luck.
        excess = squares.mean() + squares.std() / np.sqrt(len(x)) - polygamma(1, df / 2)
        choices = np.geomspace(len(x) / WORDS_A_DEGREE, 0.1, 100)
        self.df = float(np.interp(excess, polygamma(1, choices / 2), choices))
        order = x.argsort()
        self._knots, self._logs = x[order], fitted[order] + digamma(self.df / 2) - np.log(self.df / 2)

    def expected(self, sampling: np.ndarray) -> np.ndarray:
        """The scatter usual for words with this variance of sampling."""
        return np.exp(np.interp(np.log(sampling), self._knots, self._logs))

    def sway(self, sampling: np.ndarray) -> np.ndarray:
        """The share of the expected scatter that sampling does not account for."""
        return np.maximum(1 - sampling / self.expected(sampling), 0) if self.df else np.ones(len(sampling))


class PeriodTest:
    """For a design of three periods or more. Given an earlier test's `noise`, it needs no reference words."""

    def __init__(self, design: Design, noise: Noise | None = None) -> None:
        self.blocks, self.sampling = Blocks(design, BLOCKS), Sampling(design)
        # A block's noise is partly from sampling, which falls with its size, but mostly its own, which does not.
        tokens = self.blocks.tokens.sum(axis=0)
        self.weights = tokens**0.25 / (tokens**0.25).sum()
        time = self.blocks.years - self.weights @ self.blocks.years
        self.time = time / np.sqrt(self.weights @ time**2)
        self.df = len(time) - 2
        first = np.arange(len(time)) < max(1, len(time) // 10)
        ends = first[::-1] * 1.0 - first
        self.ends = ends / (ends @ self.time)  # gives the slope from the first tenth to the last
        self.leverage = ROOT**2 * (self.weights * self.time) ** 2 @ (tokens.sum() / tokens)
        self.correlation = Correlation(design)
        self.noise = noise or self._noise_of(Tally.of(design.reference(), design))
        sampling = self.noise["sampling"]
        self.scatter = Scatter(sampling, self.noise["variance"], self.df)
        self.correlation.learn(self.noise["total"], self.noise["correlation"], self.scatter.sway(sampling))
        self.inflation = Inflation(len(design.years), BLOCKS)

    def tail(self, tally: Tally, direction: np.ndarray) -> np.ndarray:
        """Each word's one-sided p value for a trend in its `direction`, which is 1 or -1."""
        roots, sampling = self.blocks.roots(tally), self.leverage * self.sampling.of(tally)
        slope, variance = self._line(roots)
        # A peak away from the middle tilts the line too, but does not last: the ends must bear out half the slope.
        slope = np.minimum(direction * slope, 2 * direction * (roots @ self.ends))
        df = self.df + self.scatter.df
        variance = (self.df * variance + self.scatter.df * self.scatter.expected(sampling)) / df
        variance *= self.inflation.at(self.correlation.of(tally, self.scatter.sway(sampling)))
        return stdtr(df, -ratio(slope, np.sqrt(variance + 1e-24)))

    def _noise_of(self, reference: Tally) -> Noise:
        return {
            "total": reference.total,
            "sampling": self.leverage * self.sampling.of(reference),
            "variance": self._line(self.blocks.roots(reference))[1],
            "correlation": self.correlation.estimates(reference),
        }

    def _line(self, roots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each word's slope, and the variance that its scatter gives that slope."""
        slope = roots @ (self.weights * self.time)
        residuals = roots - (roots @ self.weights)[:, None] - np.outer(slope, self.time)
        return slope, residuals**2 @ self.weights / self.df
