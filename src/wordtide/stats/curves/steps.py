"""A binary choice as a short series of shares with their covariance, in which any two stretches can be compared."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import logit, stdtr, stdtrit

from wordtide.stats.curves.counts import MOST_GROUPS, FormCounts, combine, sum_by
from wordtide.stats.curves.shares import standardised, within_reach

MOST_STEPS = 80  # more than a figure can show apart
NOISE_FROM = 7  # with fewer steps, bends in the course cannot be told from noise
MEDIAN_SQUARE = 0.455  # of a standard normal variable


@dataclass(frozen=True)
class Steps:
    """A step is a period, or a few neighbouring ones. A stretch is a slice of the steps."""

    periods: np.ndarray  # (steps, 2): the first and the last in each
    time: np.ndarray
    share: np.ndarray  # of the newer form: weighted, and standardised if there are strata
    weight: np.ndarray
    counts: np.ndarray  # (steps, 2), as observed
    sampling: np.ndarray  # the covariance of the shares, in units of share * (1 - share)
    noise: float  # in those units, the variance that is each step's own, beyond `sampling`
    clusters: np.ndarray  # (2, clusters, steps): the weight of all tokens, and of the newer form's

    @property
    def covariance(self) -> np.ndarray:
        """Of the shares, in units of share * (1 - share)."""
        return self.sampling + self.noise * np.eye(len(self.time))

    def ends(self, stretch: slice) -> tuple[int, int]:
        """Its first period and its last."""
        return self.periods[stretch][0, 0], self.periods[stretch][-1, 1]

    def mean(self, stretch: slice) -> float:
        """The weighted share."""
        return float(np.average(self.share[stretch], weights=self.weight[stretch]))

    def observed(self, stretch: slice) -> float:
        """The share with every token counted alike."""
        return float(self.counts[stretch, 1].sum() / self.counts[stretch].sum())

    def sources(self, stretch: slice) -> float:
        """How many clusters it holds; infinite for bare counts."""
        return float(self.clusters[0, :, stretch].any(axis=1).sum()) if self.clusters.size else np.inf

    def p(self, before: slice, after: slice) -> float:
        """Of no difference, on the arcsine scale, where a share's variance does not depend on its level."""
        gap = 2 * np.diff(np.arcsin(np.sqrt([self.mean(before), self.mean(after)])))[0]
        error, df = self._error(before, after, power=0)
        return float(2 * stdtr(df, -abs(gap) / error))

    def widest_odds_ratio(self, before: slice, after: slice) -> float:
        """A larger ratio of odds, in either direction, is ruled out at the 5% level."""
        shares = np.array([self.mean(before), self.mean(after)])
        if not (shares * (1 - shares)).all():
            return np.inf
        error, df = self._error(before, after, power=-0.5)
        return float(np.exp(min(50, np.ptp(logit(shares)) + stdtrit(df, 0.95) * error)))

    def _error(self, before: slice, after: slice, power: float) -> tuple[float, float]:
        """Of a difference on the arcsine scale (`power` 0) or in log odds (-0.5), with its degrees of freedom.

        The larger stands of what the covariance implies and what a jackknife over clusters shows.
        """
        contrast, shifts = np.zeros(len(self.time)), np.zeros(self.clusters.shape[1])
        for sign, stretch in ((-1, before), (1, after)):
            share, weight = self.mean(stretch), self.weight[stretch]
            variance = share * (1 - share) + 0.1 / weight.sum()
            contrast[stretch] = sign * variance**power * weight / weight.sum()
            size, newer = self.clusters[:, :, stretch].sum(axis=2)
            if np.count_nonzero(size) == 1:
                return np.inf, 1
            shifts += sign * variance ** (power - 0.5) * (newer - share * size) / (weight.sum() - size)
        sampling, noise = contrast @ self.sampling @ contrast, self.noise * contrast @ contrast
        variance = float(max(sampling + noise, shifts @ shifts))
        # Satterthwaite's rule. A median of squares is about as well known as a mean of half as many.
        doubt = (variance - noise) ** 2 / max(1, len(shifts) - 2) * bool(len(shifts))
        doubt += noise**2 / (len(self.time) / 2)
        return variance**0.5, float(variance**2 / (doubt + 1e-9 * variance**2))


def in_steps(sample: FormCounts) -> Steps:
    """For `weighed` counts of two forms."""
    period, size = combine(sample.period)[0], sample.weights * sample.tokens
    step = period
    if sample.periods > MOST_STEPS:
        middles = sample.scaled(sum_by(period, sample.time) / np.bincount(period))
        step = combine(np.minimum(middles * MOST_STEPS, MOST_STEPS - 1).astype(int)[period])[0]
    weight, counts = sum_by(step, size), standardised(sample).counts if sample.standard else sample.weighted
    shares, time = sum_by(step, counts) / weight[:, None], sum_by(step, size * sample.time) / weight
    share = (within_reach(sample, shares) if sample.standard else shares)[:, 1].clip(0, 1)

    independent = sum_by(step, sample.weights * size) / weight**2 if sample.counted else 1e-8 + 0 * weight
    alike, clusters = min(sample.likeness, 0.99), np.zeros((2, 0, len(time)))
    sampling = np.diag((1 - alike) * independent)
    if sample.clusters:
        parts = sparse.csr_array((size / weight[step], (sample.clusters[0], step)))
        sampling += alike * (parts.T @ parts).toarray()
        group = sample.clusters[0] % MOST_GROUPS
        sums = sum_by(group * len(time) + step, np.c_[size, counts[:, 1]], (group.max() + 1) * len(time))
        clusters = sums.T.reshape(2, -1, len(time))
    noise = _noise(time, share, sampling) if len(time) >= NOISE_FROM else 0.0
    if sample.standard:
        errors, mean = sum_by(step, standardised(sample).errors)[:, 1] / weight[:, None], share.mean()
        sampling += errors @ errors.T / (mean * (1 - mean) + 1e-9)
    codes = np.unique(sample.period)
    step_of_period = step[combine(period)[1]]
    edges = np.searchsorted(step_of_period, np.arange(len(time) + 1))
    periods = np.c_[codes[edges[:-1]], codes[edges[1:] - 1]]
    return Steps(periods, time, share, weight, sum_by(step, sample.counts), sampling, noise, clusters)


def bends(time: np.ndarray) -> np.ndarray:
    """(steps - 2, steps): each row gives the change of slope at a step."""
    return np.diff(np.diff(np.eye(len(time)), axis=0) / np.diff(time).clip(1e-12)[:, None], axis=0)


def _noise(time: np.ndarray, share: np.ndarray, sampling: np.ndarray) -> float:
    """From how far steps lie off the line between their neighbours (Gasser et al. 1986).

    The median is not moved by the few real corners of a course.
    """
    rows = bends(time)
    curvature = rows / (time[2:] - time[:-2]).clip(1e-12)[:, None]
    # A smooth wave bends at every step. Unlike noise, it leaves far less in the bends of its bends.
    return min(_excess(rows, share, sampling), 4 * _excess(bends(time[1:-1]) @ curvature, share, sampling))


def _excess(rows: np.ndarray, share: np.ndarray, sampling: np.ndarray) -> float:
    """The median variance of some contrasts of the shares, beyond that of sampling."""
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    chance = ((rows @ sampling) * rows).sum(axis=1)
    # Anscombe's (1948) correction, without which a step of two or three tokens would seem noisy.
    angles = 2 * np.arcsin(np.sqrt((share + 3 / 8 * sampling.diagonal()) / (1 + 3 / 4 * sampling.diagonal())))
    excess = (rows @ angles) ** 2 / MEDIAN_SQUARE - chance
    # Steps with few tokens, or with next to none of a form, could not show noise.
    mixed = np.sqrt(rows**2 @ (share * (1 - share))) + 1e-9
    weights = mixed / (chance + np.median(chance))
    return max(0.0, float(np.quantile(excess, 0.5, weights=weights, method="inverted_cdf")))
