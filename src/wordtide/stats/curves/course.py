"""What a binary choice does over time: a curve that follows the data, and the legs that the data bear out."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.steps import Steps, bends, in_steps
from wordtide.stats.inference import wilson

LEAST_LEG = 0.1  # of the curve's range: a smaller leg is detail, however sure
LONG_LEG = 0.3  # of the range
SHORT_LEG_LEVEL = 0.001  # strict, as there are many places where chance could put a short leg
NEAR = 0.1  # of a leg: a stretch holds the steps that are this close to its turning point
FEWEST_SOURCES, FEWEST_TOKENS = 3, 100  # in a stretch, where its neighbours can supply them
MANY_STEPS = 30
DRAWS = 1000


@dataclass(frozen=True)
class Course:
    """A leg runs from one stretch to the next. The first stretch starts with the data, and the last ends them."""

    steps: Steps
    curve: np.ndarray  # the smoothed share at each step
    errors: np.ndarray  # (steps, steps): how the curve moves with each of its independent errors
    effective: np.ndarray  # as many independent tokens would make each step of the curve as precise
    stretches: list[slice]

    @property
    def legs(self) -> np.ndarray:
        """Each leg's change in share."""
        return np.diff([self.steps.mean(stretch) for stretch in self.stretches])

    @cached_property
    def p(self) -> float:
        """Of the least sure leg, with no allowance for how it was picked."""
        return max(self.steps.p(*leg) for leg in pairwise(self.stretches))

    @cached_property
    def fifths(self) -> list[slice]:
        """The fifths of the span that have tokens."""
        time = self.steps.time
        fifth = np.minimum(5 * (time - time[0]) // np.ptp(time), 4)
        return [slice(*ends) for ends in pairwise([0, *np.flatnonzero(np.diff(fifth)) + 1, len(time)])]

    @cached_property
    def widest_odds_ratio(self) -> float:
        """Between any two fifths of the span, a larger ratio of odds is ruled out."""
        return max(self.steps.widest_odds_ratio(*pair) for pair in combinations(self.fifths, 2))

    def band(self) -> tuple[np.ndarray, np.ndarray]:
        """The curve's 95% limits at each step."""
        return wilson(self.curve, self.effective)

    def end_to_end(self) -> Course:
        """As one leg, from the first quarter of the evidence to the last."""
        weight = np.sqrt(self.steps.weight)
        first, last = (int(np.searchsorted(np.cumsum(w), w.sum() / 4)) + 1 for w in (weight, weight[::-1]))
        first = min(first, len(weight) - 1)
        return replace(self, stretches=[slice(0, first), slice(max(first, len(weight) - last), len(weight))])

    def extremes(self, is_standardised: bool) -> Course:
        """As one leg, between the lowest fifth and the highest, by the shares that a finding quotes."""
        ranked = sorted(self.fifths, key=self.steps.mean if is_standardised else self.steps.observed)
        return replace(self, stretches=sorted([ranked[0], ranked[-1]], key=lambda stretch: stretch.start))

    def turns(self) -> list[slice]:
        """For each peak and trough, the steps that hold it with 95% confidence."""
        found, middles = [], [(stretch.start + stretch.stop) // 2 for stretch in self.stretches]
        for before, after, leg in zip(middles, middles[2:], self.legs, strict=False):
            low, high = _limits(before + (np.sign(leg) * self._draws[before : after + 1]).argmax(axis=0))
            found.append(slice(max(low - 1, 0), high + 2))  # it may lie on either side of the highest step
        return found

    def halfway(self) -> slice:
        """For a course of one leg, the steps that hold its middle with 95% confidence."""
        first, last = self.stretches
        middle = (self._draws[first].mean(axis=0) + self._draws[last].mean(axis=0)) / 2
        low, high = _limits((np.sign(self.legs[0]) * (self._draws - middle) < 0).sum(axis=0))
        return slice(max(low - 1, 0), high + 1)

    @cached_property
    def _draws(self) -> np.ndarray:
        normal = np.random.default_rng(0).normal(size=(len(self.curve), DRAWS))
        return self.curve[:, None] + self.errors @ normal


def trace(sample: FormCounts, level: float) -> Course:
    """For `weighed` counts of two forms. Legs are dropped, the smallest first, until the rest are sure.

    `level` is that of the test of a long leg.
    """
    steps = in_steps(sample)
    # Among few steps, noise cannot be told from the course, and the curve keeps closer to them.
    followed = replace(steps, noise=steps.noise * min(1, len(steps.time) / MANY_STEPS) ** 2)
    curve = np.full(len(steps.time), steps.mean(slice(None)))
    for _ in range(2):  # the first curve says how much each step varies
        variance = curve * (1 - curve)
        variance = variance + 0.1 * variance.mean() + 1e-9  # so that a share of 0 is not taken as certain
        curve, errors = _smooth(followed, variance)
    error = np.linalg.norm(errors, axis=1)
    points = _turning_points(curve, list(range(len(curve))))
    while True:
        sizes = np.abs(np.diff(curve[points]))
        doubtful = np.flatnonzero(sizes < LEAST_LEG * np.ptp(curve)).tolist()
        if not doubtful or len(points) == 2:
            stretches = _stretches(steps, curve, error, points)
            legs = zip(pairwise(stretches), np.diff(curve[points]) / (np.ptp(curve) + 1e-12), strict=True)
            doubtful = [
                at for at, (leg, way) in enumerate(legs) if not _is_sure(sample, steps, leg, way, level)
            ]
        if not doubtful or len(points) == 2:
            return Course(steps, curve, errors, variance / error**2, _with_summits(steps, stretches))
        leg = min(doubtful, key=sizes.__getitem__)
        # A leg at either end loses its outer point, and any other loses both.
        gone = {0} if leg == 0 else {leg + 1} if leg == len(sizes) - 1 else {leg, leg + 1}
        points = _turning_points(curve, [point for at, point in enumerate(points) if at not in gone])


def _smooth(steps: Steps, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A smoothing spline with its Bayesian errors (Wahba 1983), as stiff as is likeliest (REML)."""
    time = (steps.time - steps.time[0]) / np.ptp(steps.time)
    root = np.sqrt(variance)[:, None] * np.linalg.cholesky(steps.covariance)
    _, scales, axes = np.linalg.svd(bends(time) / np.sqrt(time[2:] - time[:-2]).clip(1e-6)[:, None] @ root)
    parts, kept = axes @ np.linalg.solve(root, steps.share), np.ones(len(time))
    if len(scales):
        suppleness = np.geomspace(1e-3 * scales[-1] ** 2, 1e4 * scales[0] ** 2, 60)[:, None]
        spread = scales**2 + suppleness
        deviance = (np.log(spread) + (scales * parts[:-2]) ** 2 / spread).sum(axis=1)
        kept[:-2] = (suppleness / spread)[deviance.argmin()]
    basis = root @ axes.T
    curve = (basis @ (kept * parts)).clip(steps.share.min(), steps.share.max())
    return curve, basis * np.sqrt(kept)


def _turning_points(curve: np.ndarray, points: list[int]) -> list[int]:
    """The first and last of `points`, and those between at which the curve through them turns."""
    ways = np.sign(np.diff(curve[points]))
    moving = np.flatnonzero(ways)
    return [points[0], *(points[at] for at in moving[1:][np.diff(ways[moving]) != 0]), points[-1]]


def _stretches(steps: Steps, curve: np.ndarray, error: np.ndarray, points: list[int]) -> list[slice]:
    """Each grows from its turning point, taking in the neighbour that is more like it."""
    sizes, stretches = np.abs(np.diff(curve[points])), list[slice]()
    fewest = min(FEWEST_TOKENS, steps.counts.sum() / 20)
    for at, point in enumerate(points):
        leg, gap = sizes[max(at - 1, 0) : at + 1].min(), np.abs(curve - curve[point])
        near = np.clip(error[point], NEAR * leg, leg / 4)
        least, most = stretches[-1].stop if at else 0, [*points, len(curve)][at + 1]
        start, stop = point if at else 0, point + 1 if most < len(curve) else most
        while sides := [side for side in (start - 1, stop) if least <= side < most]:
            side = min(sides, key=gap.__getitem__)
            held = slice(start, stop)
            enough = steps.sources(held) >= FEWEST_SOURCES and steps.counts[held].sum() >= fewest
            if gap[side] > near and (enough or gap[side] > leg / 2):
                break
            start, stop = min(start, side), max(stop, side + 1)
        stretches.append(slice(start, stop))
    return stretches


def _with_summits(steps: Steps, stretches: list[slice]) -> list[slice]:
    """Smoothing moves a lopsided peak or trough, so its stretch takes in neighbours that go further."""
    grown = list(stretches)
    for at in range(1, len(grown) - 1):
        start, stop, level = grown[at].start, grown[at].stop, steps.mean(grown[at])
        beyond = (steps.share - level) * (level - steps.mean(grown[at - 1])) > 0
        while start > grown[at - 1].stop and beyond[start - 1]:
            start -= 1
        while stop < grown[at + 1].start and beyond[stop]:
            stop += 1
        grown[at] = slice(start, stop)
    return grown


def _is_sure(sample: FormCounts, steps: Steps, leg: tuple[slice, slice], way: float, level: float) -> bool:
    """The shares that a sentence would quote must move the same `way` as the curve, in parts of its range."""
    if abs(way) < LONG_LEG:
        level = SHORT_LEG_LEVEL
    elif sample.counted and not sample.clusters:  # so long a leg is told, even if periods are noisy
        steps = replace(steps, noise=0)
    measures = [steps.mean] if sample.standard else [steps.mean, steps.observed]
    return all(way * (share(leg[1]) - share(leg[0])) > 0 for share in measures) and steps.p(*leg) < level


def _limits(positions: np.ndarray) -> list[int]:
    return np.quantile(positions, [0.025, 0.975], method="nearest").tolist()
