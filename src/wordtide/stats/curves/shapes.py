"""Whether a binary choice changes, and what to call its course."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, expit, xlogy

from wordtide.phrasing import listing
from wordtide.stats.curves.counts import FormCounts, sum_by
from wordtide.stats.curves.course import Course, trace
from wordtide.stats.curves.errors import CurveErrors, Dispersion, curve_errors, scatter
from wordtide.stats.curves.fitting import Curve, fit_curve, fit_finite
from wordtide.stats.curves.models import FLAT, LOGISTIC, fit_rivals
from wordtide.stats.curves.steps import NOISE_FROM
from wordtide.stats.curves.weights import weighed
from wordtide.stats.inference import Estimate, Z

BEND = 0.2113  # a logistic bends most at this share of its range, and at 1 minus it
STRICT = 0.1  # of the level, for tests that add to the test of the slope, so that false alarms stay rare
MATERIAL = 0.02  # of the change in deviance: a smaller misfit is no reason to give up a curve
CLEAR = 2.0  # a lead in QAIC (Burnham and Anderson 2002)
# The lead in QAIC that denies a curve. A rival leads a true S by 2 in up to 8% of samples, and by 6 in 0.7%.
DECISIVE = 6.0
MATTERS = 1.5  # the least ratio of odds that counts as a change: 40% to 50%, or 2% to 3%
STRAY = 0.1  # a share that is nearer to a curve is no reason to doubt it
SETBACK = 0.25  # of the longest leg: a shorter one does not name the course
SIGMOIDS = ("logistic", "logistic_ceiling", "logistic_floor", "logistic_floor_ceiling")
PLAIN = ("linear", "exponential", "exponential_older")
TURNING = ("rise_and_fall", "spline")
SMOOTH = "smooth"  # the model of a course that no simple curve describes


@dataclass(frozen=True)
class Shape:
    """The curves fitted to a binary choice, and the verdict on them."""

    fits: dict[str, Curve]
    dispersion: Dispersion
    logistic: CurveErrors
    slope: Estimate
    traced: Course
    course: Course  # with the stretches that bear out the verdict
    uneven: bool  # periods scatter about the logistic by more than chance, and clusters do not explain it
    level: float = 0.05  # of the test of the slope
    name: str = "unclear"
    model: str = SMOOTH  # the curve that describes the course
    p: float = np.nan  # against no change
    misfit: bool = False  # the data depart from the plain logistic, beyond chance and by enough to matter

    @property
    def sample(self) -> FormCounts:
        """The weighed counts."""
        return self.logistic.fit.sample

    @property
    def changes(self) -> bool:
        """Whether a change of any kind is shown."""
        return self.name not in ("no change", "unclear")

    @property
    def turns(self) -> bool:
        """Whether the course has two legs or more."""
        return len(self.course.stretches) > 2

    @property
    def directions(self) -> list[str]:
        """Of its long legs; none unless a change with a direction is shown."""
        return _ways(self.course) if self.changes and self.name != "irregular" else []

    @property
    def sigmoid(self) -> str:
        """The S-curve with just those limits that improve it."""
        sigmoid = "logistic"
        if "logistic_ceiling" in self.fits and not self.logistic.fit.separated:
            for richer in (self.best(("logistic_ceiling", "logistic_floor")), "logistic_floor_ceiling"):
                sigmoid = richer if self.improves(richer, sigmoid) else sigmoid
        return sigmoid

    @property
    def strays(self) -> bool:
        """Whether any step lies far off the curve that is named, and further than its tokens and clusters allow."""
        steps = self.course.steps
        fitted = self.fits[self.model].shares(steps.time)[:, 1]
        gaps = 2 * (np.arcsin(np.sqrt(steps.share)) - np.arcsin(np.sqrt(fitted)))
        p = len(gaps) * chdtrc(1, gaps**2 / steps.sampling.diagonal())  # Bonferroni
        return self.sample.counted and bool(((p < STRICT * 0.05) & (abs(steps.share - fitted) > STRAY)).any())

    @property
    def sudden_rival(self) -> slice | None:
        """The two steps between which one sudden move fits about as well as the curve that is named, if any do."""
        steps, fit = self.course.steps, self.fits[self.model]
        counts = steps.weight[:, None] * np.c_[1 - steps.share, steps.share]
        before = counts.cumsum(axis=0)[:-1]
        parts = np.array([before, (counts.sum(axis=0) - before).clip(0)])
        logliks = xlogy(parts, parts / parts.sum(axis=2, keepdims=True)).sum(axis=(0, 2))
        gain = logliks.max() - xlogy(counts, fit.shares(steps.time).clip(1e-12)).sum()
        is_allowed = -2 * gain / self.dispersion.factor < Z**2
        return slice(logliks.argmax(), logliks.argmax() + 2) if is_allowed else None

    def lead(self, model: str, over: str) -> float:
        """By how much one model is ahead of another in QAIC."""
        return self.dispersion.qaic(self.fits[over]) - self.dispersion.qaic(self.fits[model])

    def best(self, models: tuple[str, ...]) -> str:
        """Of those that were fitted, the one with the least QAIC."""
        return min((m for m in models if m in self.fits), key=lambda m: self.dispersion.qaic(self.fits[m]))

    def progress(self, model: str) -> np.ndarray:
        """How far an S has come, from 0 to 1, at the start and at the end of the data."""
        intercept, slope = self.fits[model].theta[:2]
        return expit(np.sign(slope) * (intercept + slope * np.array([0, 1])))

    def improves(self, model: str, on: str) -> bool:
        """Whether a richer curve fits better than a simpler one, beyond chance and by enough to matter."""
        simple, rich, flat = self.fits[on], self.fits.get(model), self.fits["flat"]
        return (
            rich is not None
            and rich.parameters > simple.parameters
            and rich.loglik - simple.loglik > MATERIAL * (rich.loglik - flat.loglik)
            and self.dispersion.p(simple, rich) < STRICT * self.level
        )

    def judged(self, level: float) -> Shape:
        """With the verdict that holds the risk of a false change to about `level`."""
        shape = replace(self, level=level, course=self.traced, model=SMOOTH)
        richer = () if self.logistic.fit.separated else (*SIGMOIDS, *TURNING)
        shape = replace(shape, misfit=any(shape.improves(model, "logistic") for model in richer))
        if np.isnan(p := _p_of_change(shape)):
            return _unchanged(shape)
        shape = replace(shape, p=p)
        return replace(shape, name=_by_legs(shape.course), misfit=True) if shape.turns else _one_way(shape)


def logistic_slope(sample: FormCounts, alike: float | None = None) -> tuple[CurveErrors, Estimate]:
    """The logistic and its slope per unit of time, for two forms with no obstacle. See `weighed` for `alike`."""
    sample = weighed(sample, alike)
    logistic = curve_errors(fit_finite(sample, LOGISTIC))
    slope = logistic.estimate(lambda theta: theta[1] / sample.span)
    if logistic.fit.separated and sample.counted:
        slope = slope._replace(p=_utmost_dispersion(sample).p(fit_curve(sample, FLAT), logistic.fit))
    return logistic, slope


def find_shape(sample: FormCounts) -> Shape:
    """Fits and judges every curve, for two forms with no obstacle."""
    logistic, slope = logistic_slope(sample)
    fits = fit_rivals(logistic.fit)
    if not (sample.clusters or logistic.fit.separated):
        # Wald's test weakens as a change nears 0% and 100%, and among few periods would miss a whole S.
        slope = slope._replace(p=logistic.dispersion(np.eye(2)[1:]).p(fits["flat"], logistic.fit))
    dispersion = _dispersion(logistic, fits.get("spline"))
    # Turning points are picked by looking at the data, so legs are tested strictly unless a curve that turns fits best.
    qaic = {model: dispersion.qaic(fit) + CLEAR * (model in TURNING) for model, fit in fits.items()}
    course = trace(logistic.fit.sample, 0.05 if min(qaic, key=qaic.__getitem__) in TURNING else STRICT * 0.05)
    uneven = is_uneven(logistic.fit)
    return Shape(fits, dispersion, logistic, slope, course, course, uneven).judged(0.05)


def is_uneven(fit: Curve) -> bool:
    """Whether periods of bare counts scatter about a curve by more than chance."""
    is_bare = fit.sample.counted and not fit.sample.clusters
    return is_bare and any(chdtrc(df, factor * df) < STRICT * 0.05 for factor, df in scatter(fit))


def _dispersion(logistic: CurveErrors, spline: Curve | None) -> Dispersion:
    """Measured about the spline, so that a poor curve's misfit does not pass for noise."""
    sample = logistic.fit.sample
    if logistic.fit.separated and sample.counted:
        return _utmost_dispersion(sample)
    for fitted in [*([curve_errors(spline)] if spline else []), logistic]:
        measured = fitted.dispersion(np.eye(len(fitted.fit.theta))[1:])
        # In sparse data a spline swings wildly when a cluster is left out, more than clustering can explain.
        if not (sample.clusters and sample.counted and measured.factor > _utmost_dispersion(sample).factor):
            break
    return measured


def _utmost_dispersion(sample: FormCounts) -> Dispersion:
    """As if each cluster made one choice for all its tokens. Separated data leave no residuals to do better with."""
    if not sample.clusters:
        return Dispersion([(1.0, np.inf)])
    sizes = sum_by(sample.clusters[0], sample.weighted.sum(axis=1))
    return Dispersion([(max(1.0, sizes @ sizes / sizes.sum()), len(sizes) - 1)])


def _p_of_change(shape: Shape) -> float:
    """The least p among the tests that show a change: of the slope, of a richer curve, or of the legs."""
    curves = [model for model in (*SIGMOIDS[1:], *TURNING) if shape.improves(model, "flat")]
    found = [shape.dispersion.p(shape.fits["flat"], shape.fits[model]) for model in curves]
    found += [shape.slope.p] * (shape.slope.p < shape.level)
    # A peak too brief for any of the curves could have fallen on any step (Bonferroni).
    steps = len(shape.course.steps.time)
    # Without clusters, the test rests wholly on a rough measure of noise, and must be stricter still.
    level = shape.level * (STRICT if shape.sample.clusters else STRICT**3)
    if shape.turns and steps >= NOISE_FROM and steps * shape.course.p < level:
        found.append(steps * shape.course.p)
    return min(found, default=np.nan)


def _unchanged(shape: Shape) -> Shape:
    course, sample = shape.course, shape.sample
    measurable = sample.counted or len(course.steps.time) >= NOISE_FROM
    steady = measurable and not (shape.turns and course.p < 0.05) and course.widest_odds_ratio < MATTERS
    name, model = ("no change", "flat") if steady else ("unclear", SMOOTH)
    return replace(shape, name=name, model=model, p=shape.slope.p, course=course.extremes(sample.stratified))


def _ways(course: Course) -> list[str]:
    long = course.legs[np.abs(course.legs) >= SETBACK * np.abs(course.legs).max()]
    return ["rise" if leg > 0 else "fall" for leg in long[np.diff(np.sign(long), prepend=0) != 0]]


def _by_legs(course: Course) -> str:
    """Such as "rise", "fall and rise", or "rise with a setback"."""
    ways = _ways(course)
    if len(ways) > 4:
        return "series of rises and falls"
    return listing(ways) + " with a setback" * (len(course.legs) > len(ways))


def _one_way(shape: Shape) -> Shape:
    sloping, course = shape.slope.p < shape.level, shape.course
    if not course.p < 0.05 or (sloping and course.legs[0] * shape.slope.value <= 0):
        course = course.end_to_end()
        if not (course.legs[0] * shape.slope.value > 0 if sloping else course.p < 0.05):
            return replace(
                shape, name="irregular", course=course.extremes(shape.sample.stratified), misfit=True
            )
    shape = replace(shape, course=course)
    if len(shape.sample.times) < 4 or shape.sample.periods < 3:
        return replace(shape, name="change of unknown shape")
    if shape.logistic.fit.separated:
        return _described(_sigmoid(shape, "logistic"))

    sigmoid, plain = shape.sigmoid, shape.best(PLAIN)
    too_simple = all(shape.improves("spline", model) for model in (sigmoid, plain))
    rises = np.diff(shape.fits[sigmoid].shares(shape.sample.times[[0, -1]])[:, 1])[0]
    if too_simple or not (sloping or shape.improves(sigmoid, "flat")) or rises * course.legs[0] <= 0:
        return replace(shape, name=_by_legs(course), misfit=shape.misfit or too_simple)
    as_sigmoid = _sigmoid(shape, sigmoid)
    # A whole S is a strong claim and must fit best; part of one yields only to a clearly better curve.
    if shape.lead(plain, sigmoid) > (0 if as_sigmoid.name == "S-curve" else CLEAR):
        return _described(replace(shape, name="linear" if plain == "linear" else "exponential", model=plain))
    return _described(as_sigmoid)


def _sigmoid(shape: Shape, model: str) -> Shape:
    start, end = shape.progress(model)
    name = "S-curve" if start <= BEND and end >= 1 - BEND else "part of an S-curve"
    return replace(shape, name=name, model=model, misfit=shape.misfit or model != "logistic")


def _described(shape: Shape) -> Shape:
    """With the p of the very curve that the finding names."""
    own = shape.dispersion.p(shape.fits["flat"], shape.fits[shape.model])
    p = shape.slope.p if shape.model == "logistic" else own
    return replace(shape, p=p) if p < shape.level else shape
