"""Observed shares in bins of time, with the sample sizes that their precision amounts to."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wordtide.stats.curves.counts import FormCounts, combine, sum_by
from wordtide.stats.curves.errors import curve_errors
from wordtide.stats.curves.fitting import ROUGH, fit_curve
from wordtide.stats.curves.models import LOGISTIC, spline
from wordtide.stats.curves.weights import likeness
from wordtide.stats.inference import wilson


@dataclass(frozen=True)
class Shares:
    """A row for each bin that has tokens, and a column for each form."""

    bins: np.ndarray
    time: np.ndarray  # the mean over the bin's tokens
    counts: np.ndarray
    share: np.ndarray  # standardised, if there are strata
    effective: np.ndarray  # as many independent tokens would be as precise; NaN for bare proportions
    lone: np.ndarray  # for each bin, whether it is known to hold just one of several clusters

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """The lower and upper 95% limits."""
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


class Standardised(NamedTuple):
    """A row for each row of some counts."""

    counts: np.ndarray  # weighted, as the standard group would have them
    expected: np.ndarray  # the shares that the curve gives the row's own group
    errors: (
        np.ndarray
    )  # (rows, forms, parameters): how `counts` move with each independent error in the curve


def observed_shares(sample: FormCounts, bins: np.ndarray, alike: float | None = None) -> Shares:
    """`bins` has a code for each row. Counts with strata must be `weighed`, and give standardised shares.

    `alike` is the correlation of a cluster's tokens, if it need not be measured within these bins.
    """
    code, example = combine(bins)
    counts = sum_by(code, sample.counts)
    totals = counts.sum(axis=1, keepdims=True)
    time = sum_by(code, sample.time * sample.tokens) / totals[:, 0]
    share, effective = counts / totals, totals * np.full(counts.shape, 1 if sample.counted else np.nan)
    expected = standardised(sample).expected if sample.standard else share[code]
    if sample.clusters and sample.counted:
        effective = effective / _design_effects(sample, code, expected, alike)
    if sample.standard:
        weight = sum_by(code, sample.weights * sample.tokens)[:, None]
        share = within_reach(sample, sum_by(code, standardised(sample).counts) / weight)
        evenness = weight**2 / sum_by(code, sample.weights**2 * sample.tokens)[:, None] / totals
        doubt = (sum_by(code, standardised(sample).errors) ** 2).sum(axis=2) / weight**2
        effective = 1 / (1 / (effective * evenness) + doubt / (share * (1 - share) + 1 / totals))
    lone = np.zeros(len(counts), bool)
    if sample.clusters:
        lone = np.bincount(code[combine(code, sample.clusters[0])[1]]) == 1
    return Shares(bins[example], time, counts, share, effective, lone)


@lru_cache(maxsize=4)
def standardised(sample: FormCounts) -> Standardised:
    """Each row gains the difference between the standard group's fitted share and its own group's.

    Unlike a ratio, a difference cannot magnify what a few tokens do.
    """
    fitted, supple = (
        curve_errors(fit_curve(sample, LOGISTIC)),
        curve_errors(fit_curve(sample, spline(sample), tolerance=ROUGH)),
    )
    spread = fitted.dispersion(np.eye(len(fitted.fit.theta))[1::2])
    if supple.fit.parameters > fitted.fit.parameters and spread.p(fitted.fit, supple.fit) < 0.05:
        fitted = supple
    fit, cells = fitted.fit, sample.cells
    own, standard = np.exp(fit.log_p), fit.shares(cells.time)
    _, weights, within = fit.linearised()
    later = standard[:, 1:]
    slopes = later[:, :, None] * (np.eye(later.shape[1]) - later[:, None, :])
    moves = slopes @ fit.model.jacobian(fit.theta, cells.u, cells.context) - weights @ within
    variances, axes = np.linalg.eigh(fitted.independent * spread.factor)
    moves = np.concatenate([-moves.sum(axis=1, keepdims=True), moves], axis=1) @ (
        axes * np.sqrt(variances.clip(0))
    )
    size, row = (sample.weights * sample.tokens)[:, None], cells.of_row
    return Standardised(sample.weighted + size * (standard - own)[row], own[row], size[:, None] * moves[row])


def within_reach(sample: FormCounts, shares: np.ndarray) -> np.ndarray:
    """Standardised shares (rows, forms), held to what was seen. The other forms take up any excess."""
    assert sample.standard
    highest = sample.standard.highest
    shares = shares.clip(0, highest)
    total = shares.sum(axis=1, keepdims=True)
    room = (highest - shares) / ((highest - shares).sum(axis=1, keepdims=True) + 1e-300)
    return np.where(total > 1, shares / total, shares + (1 - total) * room).round(12)


def _design_effects(
    sample: FormCounts, code: np.ndarray, expected: np.ndarray, alike: float | None
) -> np.ndarray:
    """The larger of two: what a jackknife over the bin's own clusters shows, and what their sizes imply.

    The second borrows from all bins how alike one cluster's tokens are, so it also serves a bin that
    holds a single document.
    """
    piece, row = combine(code, sample.clusters[0])  # one cluster's part of one bin
    bins, tokens = code[row], sample.tokens[:, None]
    sizes = sum_by(piece, tokens)
    totals, pieces = sum_by(bins, sizes), np.bincount(bins)[:, None]
    typical_size = sum_by(bins, sizes**2) / totals

    residuals = sum_by(piece, sample.counts - tokens * expected)
    shifts = residuals / np.maximum(totals[bins] - sizes, 1e-9) * (pieces[bins] > 1)
    variance = (pieces - 1) / pieces * sum_by(bins, shifts**2)
    binomial = sum_by(code, tokens * expected * (1 - expected)) / totals**2
    # A curve through every bin would absorb a cluster that has a bin to itself.
    supple = max(sample.periods // 3, int((pieces > 1).sum()) - 1)
    implied = 1 + (typical_size - 1) * (likeness(sample, piece, supple) if alike is None else alike)
    return np.maximum(np.minimum(variance / (binomial + 1e-30), typical_size), implied).clip(min=1)
