"""The logistic and its rivals. All are written in scaled time u, which runs from 0 to 1 over the data."""

from dataclasses import replace

import numpy as np
from scipy.special import expit, xlogy

from wordtide.stats.curves.counts import FormCounts, sum_by
from wordtide.stats.curves.fitting import Curve, LogitModel, ShareModel, fit_curve

NEAR = 1e-6
STEEPEST = 200.0  # in log odds over the whole span: a step, for any practical purpose

FLAT = LogitModel(lambda u, _: np.ones((len(u), 1)))
LOGISTIC = LogitModel(lambda u, _: np.vander(u, 2, increasing=True))
RISE_AND_FALL = LogitModel(lambda u, _: np.vander(u, 3, increasing=True))

# These take the share at each end, or its logarithm, so that it stays between 0 and 1.
LINEAR = ShareModel(lambda t, u, _: t[0] + (t[1] - t[0]) * u, (NEAR, NEAR), (1 - NEAR, 1 - NEAR))
EXPONENTIAL = ShareModel(lambda t, u, _: np.exp(t[0] + (t[1] - t[0]) * u), (-STEEPEST,) * 2, (-NEAR,) * 2)
EXPONENTIAL_OLDER = ShareModel(
    lambda t, u, c: 1 - EXPONENTIAL.share(t, u, c), EXPONENTIAL.low, EXPONENTIAL.high
)

# Intercept and slope, then the limits that the name gives.
CEILING = ShareModel(
    lambda t, u, _: t[2] * expit(t[0] + t[1] * u), (-STEEPEST, -STEEPEST, NEAR), (STEEPEST, STEEPEST, 1)
)
FLOOR = ShareModel(
    lambda t, u, _: t[2] + (1 - t[2]) * expit(t[0] + t[1] * u),
    (-STEEPEST, -STEEPEST, 0),
    (STEEPEST, STEEPEST, 1 - NEAR),
)
CEILING_AND_FLOOR = ShareModel(
    lambda t, u, _: t[3] + (t[2] - t[3]) * expit(t[0] + t[1] * u), (*CEILING.low, 0), (*CEILING.high, 1)
)


def spline(sample: FormCounts, most: int = 6) -> LogitModel:
    """A natural cubic spline, as supple as the data allow: the yardstick for every other curve."""
    if sample.clusters:
        pieces = min(len(sample.times) - 1, *(max(2, (g.group[-1] + 1) // 3) for g in sample.groupings), most)
    else:
        pieces = min(sample.periods - 2, sample.periods // 3 + 1, most)
    if len(sample.times) < 2 or not most:
        return FLAT
    if pieces < 2:
        return LOGISTIC
    knots = np.quantile(sample.scaled(sample.times), np.linspace(0, 1, pieces + 1))

    def design(u: np.ndarray, _: np.ndarray) -> np.ndarray:
        past = np.maximum(u[:, None] - knots[:-1], 0)
        cubes = past * past * past / (1 - knots[:-1])
        return np.column_stack([np.ones(len(u)), u, cubes[:, :-1] - cubes[:, -1:]])

    return LogitModel(design)


def fit_rivals(logistic: Curve) -> dict[str, Curve]:
    """The curves for a binary choice that the number of dates can support, by name."""
    sample, times = logistic.sample, len(logistic.sample.times)
    ends = logistic.shares(sample.times[[0, -1]]).clip(0.01, 0.99)
    fits = {"logistic": logistic, "flat": fit_curve(sample, FLAT)}
    if times < 3:
        return fits
    fits["linear"] = fit_curve(sample, LINEAR, ends[:, 1])
    fits["exponential"] = fit_curve(sample, EXPONENTIAL, np.log(ends[:, 1]))
    fits["exponential_older"] = fit_curve(sample, EXPONENTIAL_OLDER, np.log(ends[:, 0]))
    fits["rise_and_fall"] = fit_curve(sample, RISE_AND_FALL)
    smooth = fit_curve(sample, spline(sample))
    if len(smooth.theta) > 2:
        fits["spline"] = smooth
    guess, steep = _sigmoid_through(smooth), _sigmoid_at_a_break(sample)
    if times >= 4:
        fits["logistic_ceiling"] = _best(sample, CEILING, np.append(logistic.theta, 1), guess[:3], steep[:3])
        fits["logistic_floor"] = _best(
            sample, FLOOR, np.append(logistic.theta, 0), guess[[0, 1, 3]], steep[[0, 1, 3]]
        )
    if times >= 6:
        topped, floored = fits["logistic_ceiling"], fits["logistic_floor"]
        nested = (
            np.append(topped.theta, 0) if topped.loglik > floored.loglik else np.insert(floored.theta, 2, 1)
        )
        fit = _best(sample, CEILING_AND_FLOOR, nested, guess, steep)
        # The same curve can be written upside down, with its floor above its ceiling.
        upright = fit.theta if fit.theta[2] >= fit.theta[3] else fit.theta[[0, 1, 3, 2]] * [-1, -1, 1, 1]
        fits["logistic_floor_ceiling"] = replace(fit, theta=upright)
    return fits


def _best(sample: FormCounts, model: ShareModel, *starts: np.ndarray) -> Curve:
    return max((fit_curve(sample, model, start) for start in starts), key=lambda fit: fit.loglik)


def _sigmoid_at_a_break(sample: FormCounts) -> np.ndarray:
    """Starting values for a steep S at the best single step. From a gentle start, the search can miss it."""
    u, at = np.unique(sample.cells.u, return_inverse=True)
    before = sum_by(at, sample.cells.counts).cumsum(axis=0)
    parts = np.array([before[:-1], before[-1] - before[:-1]]).clip(NEAR)
    shares = parts / parts.sum(axis=2, keepdims=True)
    cut = xlogy(parts, shares).sum(axis=(0, 2)).argmax()
    early, late = shares[:, cut, 1].clip(0.01, 0.99)
    slope = np.copysign(0.75 * STEEPEST, late - early)
    return np.array([-slope * u[cut : cut + 2].mean(), slope, max(early, late), min(early, late)])


def _sigmoid_through(smooth: Curve) -> np.ndarray:
    """Starting values for an S that runs between the smooth curve's lowest and highest shares."""
    u = np.linspace(0, 1, 51)
    shares = smooth.shares(smooth.sample.times[0] + smooth.sample.span * u)[:, 1]
    floor, ceiling = shares.min(), shares.max()
    high = np.mean(shares > (floor + ceiling) / 2)
    slope, midpoint = (10, 1 - high) if shares.argmax() > shares.argmin() else (-10, high)
    return np.array([-slope * midpoint, slope, ceiling, floor])
