"""Makes counts ready for fitting: how much each source weighs, and how groups are compared."""

from dataclasses import replace

import numpy as np

from wordtide.stats.curves.counts import FormCounts, Standard, sum_by
from wordtide.stats.curves.firth import log_probabilities
from wordtide.stats.curves.fitting import ROUGH, fit_curve, fit_finite, stratum_mix
from wordtide.stats.curves.models import LOGISTIC, spline

WORTHWHILE = 1.1  # for a smaller gain in precision, estimates stay the plain ones that any software gives
SMALL_GROUP = 50  # tokens: in a larger group, the bias that `gain` removes is under 2%
FURTHEST = 3  # a standardised share is at most this many times the highest that any period shows


def weighed(counts: FormCounts, alike: float | None = None) -> FormCounts:
    """The rows that say something of change, with their weights. For counts with no obstacle.

    `alike` is the correlation of a cluster's tokens, if it need not be measured.
    """
    sample = counts.varying()
    if sample.stratified and sample.counted:
        sample = _within_small_groups(sample)
    if sample.clusters and sample.counted:
        sample = _by_source(sample, alike)
    return replace(sample, standard=_standard(sample, counts)) if sample.stratified else sample


def _within_small_groups(sample: FormCounts) -> FormCounts:
    """Fitting a level to a group of n tokens makes differences within it n / (n - 1) times too large.

    So the model expects that, and the group counts for n - 1 tokens. For pairs this is exactly the
    conditional likelihood (Andersen 1970), and for larger groups it is so to the first order.
    """
    sizes = sum_by(sample.stratum, sample.tokens)[sample.stratum]
    gain = np.where(sizes < SMALL_GROUP, sizes / (sizes - 1), 1)
    return replace(sample, gain=gain, weight=sample.weights / gain)


def _by_source(sample: FormCounts, alike: float | None) -> FormCounts:
    """A cluster of n tokens that correlate by r is worth n / (1 + (n - 1) r) tokens (Williams 1982)."""
    cluster = sample.clusters[0]
    sizes = sum_by(cluster, sample.tokens)
    if alike is None:
        alike = float(likeness(sample, cluster, sample.periods // 3)[sample.counts.any(axis=0)].mean())
    weight = 1 / (1 + (sizes - 1) * alike)
    if (sizes @ weight) * (sizes @ (1 / weight)) < WORTHWHILE * sizes.sum() ** 2:
        return replace(sample, likeness=alike)
    # On this scale, weighted tokens are as precise as they seem, if they are independent.
    weight *= (sizes @ weight) / (sizes @ weight**2)
    return replace(sample, likeness=alike, weight=sample.weights * weight[cluster], by_source=True)


def _standard(sample: FormCounts, everything: FormCounts) -> Standard:
    """The group that curves describe has the same overall shares as all the tokens, at their dates."""
    fitter = fit_finite if sample.counts.any(axis=0).all() else fit_curve
    cells, fit = everything.unadjusted().cells, fitter(sample, LOGISTIC)
    log_odds = LOGISTIC.log_odds(fit.theta, sample.scaled(cells.time), cells.context)
    shift = np.zeros(log_odds.shape[1])
    for _ in range(100):  # iterative proportional fitting
        expected = cells.totals @ np.exp(log_probabilities(log_odds + shift))
        ratio = np.log((cells.counts.sum(axis=0) + 1e-9) / (expected + 1e-9))
        shift += ratio[1:] - ratio[0]
        if np.ptp(ratio) < 1e-6:
            break
    gain = sum_by(sample.cells.stratum, sample.cells.gain) / np.bincount(sample.cells.stratum)
    seen = sum_by(everything.period, everything.counts)
    seen = seen[seen.any(axis=1)]
    highest = (seen / seen.sum(axis=1, keepdims=True)).max(axis=0)
    mix = stratum_mix(sample.cells, fit.linearised()[1])
    return Standard(mix, mix @ fit.offsets - shift * (mix @ gain), np.minimum(1, FURTHEST * highest))


def likeness(sample: FormCounts, piece: np.ndarray, supple: int) -> np.ndarray:
    """For each form, the correlation of tokens within a `piece` (a code for each row; Williams 1982).

    It is measured about a spline of up to `supple` terms.
    """
    sizes, tokens = sum_by(piece, sample.tokens), sample.tokens[:, None]
    # A verbose cluster must not pull the curve to itself, and so hide how far off it lies.
    damped = replace(sample, weight=1 / (1 + 0.05 * sizes[piece]))
    smooth = fit_curve(damped, spline(sample, min(6, supple)), tolerance=ROUGH)
    p = np.exp(smooth.log_p)[damped.cells.of_row]
    squares = sum_by(piece, sample.counts - tokens * p) ** 2 / (sum_by(piece, tokens * p * (1 - p)) + 1e-9)
    several = sizes > 1
    size, example = np.unique(sizes[several], return_inverse=True)
    squares, terms = sum_by(example, squares[several]), smooth.parameters / (p.shape[1] - 1)
    df = several.sum() * (1 - terms / len(sizes))
    if df <= 0:
        return np.zeros(p.shape[1])
    low, high = np.zeros(p.shape[1]), np.ones(p.shape[1])
    for _ in range(20):
        middle = (low + high) / 2
        too_low = (squares / (1 + (size[:, None] - 1) * middle)).sum(axis=0) > df
        low, high = np.where(too_low, middle, low), np.where(too_low, high, middle)
    # The curve also absorbs part of the differences between clusters that span several pieces.
    absorbed = min(terms / (sample.clusters[0].max() + 1) - terms / len(sizes), 0.5)
    return np.minimum(low / (1 - absorbed), 1)
