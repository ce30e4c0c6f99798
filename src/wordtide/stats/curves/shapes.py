"""Which shape a binary choice takes over time."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import chdtrc, expit

from wordtide.stats.curves.counts import FormCounts, sum_by
from wordtide.stats.curves.errors import CurveErrors, Dispersion, curve_errors, scatter
from wordtide.stats.curves.fitting import Curve, fit_curve, fit_finite
from wordtide.stats.curves.models import FLAT, LOGISTIC, fit_rivals
from wordtide.stats.curves.shares import Shares, observed_shares
from wordtide.stats.inference import Estimate

Name = Literal[
    "S-curve",
    "part of an S-curve",
    "exponential",
    "linear",
    "rise and fall",
    "fall and rise",
    "irregular",
    "change of unknown shape",
    "no change",
]
BEND = 0.2113  # a logistic bends most at this share of its range, and at 1 minus it
STRICT = 0.1  # of the level, for tests that add to the test of the slope, so that false alarms stay rare
MATERIAL = 0.02  # of the change in deviance: a smaller misfit is no reason to give up a curve
CLEAR = 2.0  # a lead in QAIC
SIGMOIDS = ("logistic", "logistic_ceiling", "logistic_floor", "logistic_floor_ceiling")
PLAIN = ("linear", "exponential", "exponential_older")
TURNING = ("rise_and_fall", "spline")


@dataclass(frozen=True)
class Turn:
    """The stretches of time before, at and after a peak or a trough."""

    spans: list[tuple[float, float]]
    shares: Shares


@dataclass(frozen=True)
class Shape:
    name: Name
    model: str  # the curve that the verdict rests on
    fits: dict[str, Curve]
    dispersion: Dispersion
    level: float  # of the test of the slope
    logistic: CurveErrors
    slope: Estimate
    p: float  # of the change that is named
    misfit: bool  # the data depart from the plain logistic, beyond chance and by enough to matter
    uneven: bool  # periods scatter about the logistic by more than chance, and clusters do not explain it
    turn: Turn | None = None

    def lead(self, model: str, over: str) -> float:
        return self.dispersion.qaic(self.fits[over]) - self.dispersion.qaic(self.fits[model])

    def best(self, models: tuple[str, ...]) -> str:
        return min((m for m in models if m in self.fits), key=lambda m: self.dispersion.qaic(self.fits[m]))

    def progress(self, model: str) -> np.ndarray:
        """How far an S has come, from 0 to 1, at the start and at the end of the data."""
        intercept, slope = self.fits[model].theta[:2]
        return expit(np.sign(slope) * (intercept + slope * np.array([0, 1])))

    def improves(self, model: str, on: str) -> bool:
        simple, rich, flat = self.fits[on], self.fits.get(model), self.fits["flat"]
        return (
            rich is not None
            and rich.parameters > simple.parameters
            and rich.loglik - simple.loglik > MATERIAL * (rich.loglik - flat.loglik)
            and self.dispersion.p(simple, rich) < STRICT * self.level
        )


def logistic_slope(sample: FormCounts) -> tuple[CurveErrors, Estimate]:
    """The logistic, and its slope per unit of time."""
    logistic = curve_errors(fit_finite(sample, LOGISTIC))
    slope = logistic.estimate(lambda theta: theta[1] / sample.span)
    if logistic.fit.separated and sample.counted:
        slope = slope._replace(p=_utmost_dispersion(sample).p(fit_curve(sample, FLAT), logistic.fit))
    return logistic, slope


def find_shape(sample: FormCounts, level: float = 0.05) -> Shape:
    """For a sample of two forms, with no obstacle."""
    sample = sample.varying()
    logistic, slope = logistic_slope(sample)
    fits = fit_rivals(logistic.fit)
    dispersion = _dispersion(logistic, fits.get("spline"))
    bare = sample.counted and not sample.clusters
    uneven = bare and any(chdtrc(df, factor * df) < STRICT * level for factor, df in scatter(logistic.fit))
    shape = Shape("no change", "flat", fits, dispersion, level, logistic, slope, slope.p, False, uneven)
    if not logistic.fit.separated:
        shape = replace(shape, misfit=any(shape.improves(m, "logistic") for m in (*SIGMOIDS, *TURNING)))
    return _turning(shape) or _one_way(shape)


def _dispersion(logistic: CurveErrors, spline: Curve | None) -> Dispersion:
    """Measured about the spline, so that a poor curve's misfit does not pass for noise."""
    sample = logistic.fit.sample
    if logistic.fit.separated and sample.counted:
        return _utmost_dispersion(sample)
    yardsticks = [curve_errors(spline), logistic] if spline else [logistic]
    measured = [fitted.dispersion(np.eye(len(fitted.fit.theta))[1:]) for fitted in yardsticks]
    # In sparse data a spline swings wildly when a cluster is left out, more than clustering can explain.
    if sample.clusters and sample.counted and measured[0].factor > _utmost_dispersion(sample).factor:
        return min(measured, key=lambda dispersion: dispersion.factor)
    return measured[0]


def _utmost_dispersion(sample: FormCounts) -> Dispersion:
    """As if each cluster made one choice for all its tokens. Separated data leave no residuals to do better with."""
    if not sample.clusters:
        return Dispersion([(1.0, np.inf)])
    sizes = sum_by(sample.clusters[0], sample.counts.sum(axis=1))
    return Dispersion([(max(1.0, sizes @ sizes / sizes.sum()), len(sizes) - 1)])


def _turning(shape: Shape) -> Shape | None:
    """A curve that turns must beat all that do not, and the observed shares must show both of its legs."""
    if "spline" not in shape.fits or shape.logistic.fit.separated:
        return None
    model = shape.best(TURNING)
    changed = any(shape.improves(turning, "flat") for turning in TURNING)
    if not changed or shape.lead(model, shape.best(("flat", *SIGMOIDS, *PLAIN))) < CLEAR:
        return None
    fit = shape.fits[model]
    curve = fit.shares(fit.sample.times)[:, 1]
    sign = max((1, -1), key=lambda sign: _smaller_leg(sign * curve).max())
    if _smaller_leg(sign * curve).max() <= 0.15 * np.ptp(curve):
        return None
    turn = _turn(fit.sample, sign * curve)
    change, low, high = (legs[:, 1] for legs in turn.shares.difference(np.array([0, 1]), np.array([1, 2])))
    if (change * [sign, -sign] <= 0).any() or (low * high <= 0).any() or turn.shares.lone[1]:
        return None
    name: Name = "rise and fall" if sign > 0 else "fall and rise"
    p = shape.dispersion.p(shape.fits["flat"], fit)
    return replace(shape, name=name, model=model, p=p, misfit=True, turn=turn)


def _smaller_leg(curve: np.ndarray) -> np.ndarray:
    """For each point as a peak: the smaller of the rise to it and the fall from it."""
    return curve - np.maximum(np.minimum.accumulate(curve), np.minimum.accumulate(curve[::-1])[::-1])


def _turn(sample: FormCounts, curve: np.ndarray) -> Turn:
    """Pools the dates near the peak, and those near the lowest point on either side of it."""
    peak = int(_smaller_leg(curve).argmax())
    near = _smaller_leg(curve)[peak] / 4
    bins, spans = np.full(len(sample.time), 3), []
    for code, centre in enumerate([int(curve[:peak].argmin()), peak, peak + int(curve[peak:].argmin())]):
        stretch = np.cumsum(np.diff(np.abs(curve - curve[centre]) > near, prepend=False))
        start, end = sample.times[stretch == stretch[centre]][[0, -1]]
        bins[(sample.time >= start) & (sample.time <= end)] = code
        spans.append((float(start), float(end)))
    return Turn(spans, observed_shares(sample, bins))


def _one_way(shape: Shape) -> Shape:
    fits, sloping = shape.fits, shape.slope.p < shape.level
    if not sloping:
        curves = [model for model in (*SIGMOIDS[1:], *TURNING) if shape.improves(model, "flat")]
        if not curves:
            return shape
        shape = replace(shape, p=min(shape.dispersion.p(fits["flat"], fits[model]) for model in curves))
    if len(fits["flat"].sample.times) < 4:
        return replace(
            shape, name="change of unknown shape", model="logistic" if sloping else "rise_and_fall"
        )
    if fits["logistic"].separated:
        return _sigmoid(shape, "logistic")

    sigmoid = "logistic"
    for richer in (shape.best(("logistic_ceiling", "logistic_floor")), "logistic_floor_ceiling"):
        sigmoid = richer if shape.improves(richer, sigmoid) else sigmoid
    plain = shape.best(PLAIN)
    if all(shape.improves("spline", model) for model in (sigmoid, plain)):
        return replace(shape, name="irregular", model="spline", misfit=True)
    if not (sloping or shape.improves(sigmoid, "flat")):
        sigmoid = shape.best((*SIGMOIDS[1:], *TURNING))
        if sigmoid in TURNING:
            return replace(shape, name="irregular", model=sigmoid, misfit=True)
    as_sigmoid = _sigmoid(shape, sigmoid)
    # A whole S is a strong claim and must fit best; part of one yields only to a clearly better curve.
    if shape.lead(plain, sigmoid) > (0 if as_sigmoid.name == "S-curve" else CLEAR):
        return replace(shape, name="linear" if plain == "linear" else "exponential", model=plain)
    return as_sigmoid


def _sigmoid(shape: Shape, model: str) -> Shape:
    start, end = shape.progress(model)
    whole = start <= BEND and end >= 1 - BEND
    name: Name = "S-curve" if whole else "part of an S-curve"
    if model == "logistic":
        return replace(shape, name=name, model=model)
    p = min(shape.p, shape.dispersion.p(shape.fits["flat"], shape.fits[model]))
    return replace(shape, name=name, model=model, p=p, misfit=True)
