"""Observed shares in bins of time, with the sample sizes that their precision amounts to."""

from dataclasses import dataclass, replace

import numpy as np

from wordtide.stats.curves.counts import FormCounts, combine, sum_by
from wordtide.stats.curves.fitting import Curve, fit_curve
from wordtide.stats.curves.models import spline
from wordtide.stats.inference import wilson


@dataclass(frozen=True)
class Shares:
    """A row for each bin that has tokens, and a column for each form."""

    bins: np.ndarray
    time: np.ndarray  # the mean over the bin's tokens
    counts: np.ndarray
    share: np.ndarray  # in the typical stratum, if there are strata
    effective: np.ndarray  # as many independent tokens would be as precise; NaN for bare proportions
    lone: np.ndarray  # for each bin, whether it is known to hold just one of several clusters

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        return wilson(self.share, self.effective)

    def difference(self, before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Between rows: the change in share, and its 95% interval (Newcombe 1998, method 10)."""
        (low, high), change = self.interval(), self.share[after] - self.share[before]
        below, above = self.share - low, high - self.share
        return (
            change,
            change - np.hypot(below[after], above[before]),
            change + np.hypot(above[after], below[before]),
        )


def observed_shares(sample: FormCounts, bins: np.ndarray) -> Shares:
    """`bins` has a code for each row of the sample."""
    code, example = combine(bins)
    counts = sum_by(code, sample.counts)
    totals = counts.sum(axis=1, keepdims=True)
    time = sum_by(code, sample.time * sample.counts.sum(axis=1)) / totals[:, 0]
    share, effective = counts / totals, totals * np.full(counts.shape, 1 if sample.counted else np.nan)
    expected = share[code]
    if sample.stratified:
        share, expected = _in_typical_stratum(fit_curve(sample, spline(sample)), code, counts)
    if sample.clusters and sample.counted:
        effective = effective / _design_effects(sample, code, expected)
    lone = np.zeros(len(counts), bool)
    if sample.clusters:
        lone = np.bincount(code[combine(code, sample.clusters[0])[1]]) == 1
    return Shares(bins[example], time, counts, share, effective, lone)


def _in_typical_stratum(smooth: Curve, code: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shares that, moved by each stratum's odds, give the bin's counts; and each row's moved shares."""
    sample = smooth.sample
    stratum = sample.cells.stratum[sample.cells.of_row]
    pair, row = combine(code, stratum)
    odds = np.exp(np.pad(smooth.offsets, ((0, 0), (1, 0))).clip(-30, 30))[stratum[row]]
    totals = sum_by(pair, sample.counts).sum(axis=1, keepdims=True)
    share = counts / counts.sum(axis=1, keepdims=True)
    for _ in range(500):  # iterative proportional fitting
        moved = share[code[row]] * odds
        moved /= moved.sum(axis=1, keepdims=True)
        ratio = np.divide(
            counts, sum_by(code[row], totals * moved), out=np.ones(counts.shape), where=counts > 0
        )
        share = share * ratio / (share * ratio).sum(axis=1, keepdims=True)
        if np.abs(ratio - 1).max() < 1e-7:
            break
    return share, moved[pair]


def _design_effects(sample: FormCounts, code: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The larger of two: what a jackknife over the bin's own clusters shows, and what their sizes imply.

    The second borrows from all bins how alike one cluster's tokens are, so it also serves a bin that
    holds a single document.
    """
    piece, row = combine(code, sample.clusters[0])  # one cluster's part of one bin
    bins, tokens = code[row], sample.counts.sum(axis=1, keepdims=True)
    sizes = sum_by(piece, tokens)
    totals, pieces = sum_by(bins, sizes), np.bincount(bins)[:, None]
    typical_size = sum_by(bins, sizes**2) / totals

    residuals = sum_by(piece, sample.counts - tokens * expected)
    shifts = residuals / np.maximum(totals[bins] - sizes, 1e-9) * (pieces[bins] > 1)
    variance = (pieces - 1) / pieces * sum_by(bins, shifts**2)
    binomial = sum_by(code, tokens * expected * (1 - expected)) / totals**2
    # A curve through every bin would absorb a cluster that has a bin to itself.
    supple = min(6, max(sample.periods // 3, int((pieces > 1).sum()) - 1))
    implied = 1 + (typical_size - 1) * _correlation(sample, piece, sizes, supple)
    return np.maximum(np.minimum(variance / (binomial + 1e-30), typical_size), implied).clip(min=1)


def _correlation(sample: FormCounts, piece: np.ndarray, sizes: np.ndarray, supple: int) -> np.ndarray:
    """For each form, the correlation of tokens within a cluster, about a smooth curve (Williams 1982)."""
    # A verbose cluster must not pull the curve to itself, and so hide how far off it lies.
    damped = replace(sample, counts=sample.counts / (1 + 0.05 * sizes[piece]))
    smooth = fit_curve(damped, spline(sample, supple))
    p, tokens = np.exp(smooth.log_p)[damped.cells.of_row], sample.counts.sum(axis=1, keepdims=True)
    squares = sum_by(piece, sample.counts - tokens * p) ** 2 / (sum_by(piece, tokens * p * (1 - p)) + 1e-9)
    several = sizes[:, 0] > 1
    size, example = np.unique(sizes[several, 0], return_inverse=True)
    squares, terms = sum_by(example, squares[several]), smooth.parameters / (p.shape[1] - 1)
    df = several.sum() * (1 - terms / len(sizes))
    if df <= 0:
        return np.zeros(p.shape[1])
    low, high = np.zeros(p.shape[1]), np.ones(p.shape[1])
    for _ in range(30):
        middle = (low + high) / 2
        too_low = (squares / (1 + (size[:, None] - 1) * middle)).sum(axis=0) > df
        low, high = np.where(too_low, middle, low), np.where(too_low, high, middle)
    # The curve also absorbs part of the differences between clusters that span several bins.
    absorbed = min(terms / (sample.clusters[0].max() + 1) - terms / len(sizes), 0.5)
    return np.minimum(low / (1 - absorbed), 1)
