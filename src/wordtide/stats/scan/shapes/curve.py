"""A curve that follows one row's rates, with its 95% band, and assumes no shape.

The root of the rate is taken to wander as a random walk seen through noise (a local level model), but for a few
sudden breaks. The likelihood chooses how fast it wanders. The curve is then the same weighted mean of the rates
themselves, so it never leaves their range, and it keeps their total.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpttrf, dpttrs
from scipy.special import ndtri

from wordtide.stats.inference import Z
from wordtide.stats.scan.rows import ratio

# The squared departure, over its variance, of a step between neighbours that breaks the curve: normal noise reaches
# it once in 100,000 periods. A lone period must depart further, as it takes two breaks.
BREAK, SPIKE = 20.0, 30.0
TOWERING = 3.0  # times its neighbours' rate: no mere noise of periods, if the period's documents agree
MOST_BREAKS = 16  # steps or spikes; more, and a looser curve is the better account
STIFFNESSES = 16  # tried, from a curve through every period to one that is nearly level


@dataclass(frozen=True)
class Series:
    """One row's counts by period."""

    years: np.ndarray
    counts: np.ndarray
    tokens: np.ndarray
    scatter: (
        np.ndarray
    )  # the variance of each count, as its period's documents show it; NaN where they are too few

    def rate(self, first: int, last: int) -> float:
        """The share of the tokens from one period to another."""
        return float(self.counts[first : last + 1].sum() / self.tokens[first : last + 1].sum())


@dataclass(frozen=True)
class RateCurve:
    """Shares of the tokens, by period."""

    rate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    excess: float  # see `_dispersion`

    def dispersion(self, rate: float) -> float:
        """How many times as much a count at this rate varies about the curve as independent tokens would."""
        return float(_dispersion(self.excess, rate))


def fit_curve(series: Series, slack: float = 1.0) -> RateCurve:
    """The curve of a series that has at least two periods; `slack` times looser than the likeliest."""
    rates, typical = series.counts / series.tokens, np.median(series.tokens)
    # Past the typical size, a period's own topics matter more than its sampling, so more text adds little.
    weights = np.minimum(series.tokens, 2 * series.tokens * typical / (series.tokens + typical))
    scatter = np.where(np.isnan(series.scatter), series.counts, series.scatter)
    least = max(1.0, float(ratio(scatter.sum(), series.counts.sum())))
    own = np.where(np.isnan(series.scatter), np.nan, ratio(scatter, series.counts).clip(1))
    # The root of a count has a quarter of its dispersion as its variance; down to half that where it comes in bursts.
    links = _links(np.sqrt(rates), weights, np.diff(series.years), least / 8, own / 4)
    walk = _Walk(weights, links / slack)
    rate = walk.smooth(rates).clip(0)
    freedom = weights @ (rate * (1 / weights - 1 / walk.precision))
    dispersion = max(least, float(ratio(weights @ (rates - rate) ** 2, freedom)))
    excess = (dispersion - 1) * float(ratio(rate.sum(), np.sum(rate**1.5)))
    # The score interval of a Poisson rate, in as many independent tokens as the curve rests on.
    unit = Z**2 * _dispersion(excess, rate) / walk.precision
    centre, half = rate + unit / 2, np.sqrt(unit * (rate + unit / 4))
    return RateCurve(rate, (centre - half).clip(0), np.minimum(centre + half, 1), excess)


def _dispersion(excess: float, rate: np.ndarray | float) -> np.ndarray:
    """A word is burstier where it is common. The root lies between bursts of a fixed size and noise in proportion."""
    return 1 + excess * np.sqrt(rate)


class _Walk:
    """The tridiagonal equations of periods with these `weights`, each tied to the next as strongly as its link."""

    def __init__(self, weights: np.ndarray, links: np.ndarray) -> None:
        self.weights, self.links = weights, links
        self.diagonal = weights + np.append(links, 0) + np.append(0, links)
        self.forward, self._multipliers, _ = dpttrf(self.diagonal, -links)

    def smooth(self, values: np.ndarray) -> np.ndarray:
        return dpttrs(self.forward, self._multipliers, self.weights * values)[0]

    @property
    def backward(self) -> np.ndarray:
        return dpttrf(self.diagonal[::-1], -self.links[::-1])[0][::-1]

    @property
    def precision(self) -> np.ndarray:
        """Of the level in each period, in the units of the weights."""
        return self.forward + self.backward - self.diagonal

    def squares(self, values: np.ndarray) -> float:
        """The noise and the wandering that it takes to give these values."""
        return float(self.weights @ ((values - values.mean()) * (values - self.smooth(values))))

    def misfit(self, values: np.ndarray, least: float) -> float:
        """Minus twice the restricted log likelihood, with a noise variance of at least `least`."""
        squares, freedom = self.squares(values), len(values) - 1
        noise = max(squares / freedom, least)
        return (
            freedom * np.log(noise) + squares / noise + np.log(self.forward).sum() - np.log(self.links).sum()
        )

    def steps(self, values: np.ndarray) -> np.ndarray:
        """For each link, the `squares` that breaking it would save."""
        left, right = self.forward[:-1] - self.links, self.backward[1:] - self.links
        return (np.diff(self.smooth(values)) * self.links) ** 2 * (1 / left + 1 / right + 1 / self.links)

    def spikes(self, values: np.ndarray) -> np.ndarray:
        """For each period, the `squares` that leaving it out would save."""
        return ratio(self.weights * (values - self.smooth(values)) ** 2, 1 - self.weights / self.precision)


def _links(
    roots: np.ndarray, weights: np.ndarray, gaps: np.ndarray, least: float, own: np.ndarray
) -> np.ndarray:
    """How strongly each period is tied to the next: less across a gap, and hardly at all across a break.

    The noise variance is at least `least`. A break must also stand out from its periods' `own`, where that is known,
    so that one document among many makes none.
    """
    usual = _usual_noise(roots, weights)
    plain = weights.mean() * np.median(gaps) / gaps
    whole, periods = np.ones(len(gaps), dtype=bool), len(roots)
    stiffnesses = np.geomspace(0.02, periods**2 / 4, STIFFNESSES)
    for _ in range(MOST_BREAKS + 1):
        walks = (_Walk(weights, np.where(whole, stiffness, 1e-4) * plain) for stiffness in stiffnesses)
        walk = min(walks, key=lambda walk: walk.misfit(roots, least))
        saved = np.append(walk.steps(roots) * whole, walk.spikes(roots))
        noise = ((walk.squares(roots) - saved) / max(whole.sum() - 1, 1)).clip(None, usual).clip(least)
        others = roots - ratio(roots - walk.smooth(roots), 1 - weights / walk.precision)
        noise[len(gaps) :][(roots > np.sqrt(TOWERING) * others) & ~np.isnan(own)] = 0
        noise = np.fmax(noise, np.append(np.fmax(own[1:], own[:-1]), own))
        strengths = saved / noise / np.repeat([BREAK, SPIKE], [periods - 1, periods])
        if strengths.max() < 1:
            break
        link, period = int(strengths.argmax()), int(strengths.argmax()) - len(gaps)
        whole[link if period < 0 else slice(max(period - 1, 0), period + 1)] = False
    return walk.links


def _usual_noise(roots: np.ndarray, weights: np.ndarray) -> float:
    """The noise variance, from the upper quartile of the moves, so that bursts do not hide each other."""
    moves = (np.diff(roots) ** 2 / (1 / weights[1:] + 1 / weights[:-1]))[roots[1:] + roots[:-1] > 0]
    return float(np.quantile(moves, 0.75) / ndtri(0.875) ** 2) if len(moves) else 0.0
