"""Does a binary choice change at one rate in all contexts (Kroch 1989)?"""

from collections.abc import Collection
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from scipy.special import expit, logit

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.errors import CurveErrors, Dispersion, curve_errors
from wordtide.stats.curves.fitting import Curve, LogitModel, ShareModel, fit_curve, fit_finite
from wordtide.stats.curves.models import NEAR, STEEPEST
from wordtide.stats.curves.weights import weighed

LONGEST_LAG = 2 * np.log(1 + np.sqrt(2))  # times 1 / |slope|, under production bias
LIMITS = ("ceiling", "floor")


@dataclass(frozen=True)
class Rates:
    """Parameters are in scaled time, and contexts are in the order of their codes.

    In both models, the slopes are followed by each context's ceiling and then its floor, if `limits` has those.
    """

    constant: CurveErrors  # an intercept for each context, then the slope
    variable: CurveErrors  # an intercept for each context, then a slope for each
    bias: CurveErrors | None  # intercept and slope, then a bias for each context. It has no limits
    dispersion: Dispersion  # of the differences in slope
    contexts: int
    limits: tuple[str, ...]
    p_change: float  # of one slope without limits, since a step between limits has no slope to test

    @property
    def steps(self) -> list[int]:
        """The contexts whose own curve is as steep as a fit may be, so that its slope measures nothing."""
        lines = self.variable.fit.free[: 2 * self.contexts].reshape(2, -1)
        return np.flatnonzero(~lines.all(axis=0)).tolist()

    @property
    def p(self) -> float:
        """Of a constant rate, against a rate for each context."""
        return self.dispersion.p(self.constant.fit, self.variable.fit)

    def parameters(self, theta: np.ndarray) -> list[np.ndarray]:
        """The intercept, slope, ceiling and floor of each context, in either model."""
        return _parameters(theta, self.contexts, self.limits)


def compare_rates(sample: FormCounts, limits: Collection[str] = ()) -> Rates:
    """For a sample of two forms whose contexts are numbered without gaps. Each context has its own `limits`."""
    sample, limits = weighed(sample), tuple(limit for limit in LIMITS if limit in limits)
    contexts = int(sample.context.max()) + 1
    each = np.eye(contexts)
    constant = fit_finite(sample, LogitModel(lambda u, c: np.column_stack([each[c], u])))
    separate = fit_finite(sample, LogitModel(lambda u, c: np.hstack([each[c], each[c] * u[:, None]])))
    common = plain = curve_errors(constant)
    if limits:
        constant, separate = _within_limits(constant, separate, limits)
        common = curve_errors(constant)
    variable = curve_errors(separate)
    differences = np.pad(np.diff(each, axis=0), ((0, 0), (contexts, contexts * len(limits))))
    bias = None if limits else curve_errors(_production_bias(constant))
    p_change = plain.estimate(itemgetter(contexts)).p
    return Rates(common, variable, bias, variable.dispersion(differences), contexts, limits, p_change)


def _parameters(theta: np.ndarray, contexts: int, limits: tuple[str, ...]) -> list[np.ndarray]:
    end = len(theta) - contexts * len(limits)
    levels = {"ceiling": np.ones(contexts), "floor": np.zeros(contexts)}
    levels |= dict(zip(limits, theta[end:].reshape(-1, contexts), strict=True))
    return [theta[:contexts], np.broadcast_to(theta[contexts:end], contexts), *levels.values()]


def _within_limits(constant: Curve, variable: Curve, limits: tuple[str, ...]) -> tuple[Curve, Curve]:
    """Both plain models refitted as floor + (ceiling - floor) * logistic, each from several starts."""
    sample, contexts = constant.sample, len(constant.theta) - 1

    def share(theta: np.ndarray, u: np.ndarray, context: np.ndarray) -> np.ndarray:
        intercept, slope, ceiling, floor = (each[context] for each in _parameters(theta, contexts, limits))
        return floor + (ceiling - floor) * expit(intercept + slope * u)

    def best(*starts: np.ndarray) -> Curve:
        lines = len(starts[0]) - contexts * len(limits)
        low = [*[-STEEPEST] * lines, *np.repeat([NEAR * (limit == "ceiling") for limit in limits], contexts)]
        high = [
            *[STEEPEST] * lines,
            *np.repeat([1 - NEAR * (limit == "floor") for limit in limits], contexts),
        ]
        model = ShareModel(share, tuple(low), tuple(high))
        fits = (fit_curve(sample, model, start.clip(low, high)) for start in starts)
        return max(fits, key=lambda fit: fit.loglik)

    # One start has no limits. The other runs twice as steeply between those that the plain curves reach.
    ends = np.array([variable.shares(sample.times[[0, -1]], at)[:, 1] for at in range(contexts)])
    reached = {"ceiling": 0.9 * ends.max(axis=1), "floor": 0.9 * ends.min(axis=1)}
    none = np.repeat([float(limit == "ceiling") for limit in limits], contexts)
    some = np.concatenate([reached[limit] for limit in limits])
    middle = logit(ends.mean(axis=1))
    steeper = np.append(2 * (constant.theta[:-1] - middle), 2 * constant.theta[-1])
    one = best(np.append(constant.theta, none), np.append(steeper, some))
    nested = np.insert(one.theta, contexts, np.full(contexts - 1, one.theta[contexts]))
    several = best(nested, np.append(variable.theta, none))
    intercepts, slopes, levels = np.split(several.theta, [contexts, 2 * contexts])
    if slopes.all():  # and back, in case the one rate stopped at a lower peak
        one = best(one.theta, np.concatenate([intercepts * slopes.mean() / slopes, [slopes.mean()], levels]))
    return one, several


def _production_bias(constant: Curve) -> Curve:
    """Kauhanen and Walkden (2018): one logistic P for the grammar, and P + b P (1 - P) in each context."""

    def share(theta: np.ndarray, u: np.ndarray, context: np.ndarray) -> np.ndarray:
        p = expit(theta[0] + theta[1] * u)
        return p + theta[2:][context] * p * (1 - p)

    levels, slope = constant.theta[:-1], constant.theta[-1]
    high = (STEEPEST, STEEPEST, *[1.0] * len(levels))
    model = ShareModel(share, tuple(-bound for bound in high), high)
    # A shift of the grammar's curve and a shift of all biases nearly cancel, so there can be several peaks.
    centres = (levels.max() + levels.min()) / 2 + np.array([-0.7, 0, 0.7])
    starts = [np.array([centre, slope, *(levels - centre).clip(-0.9, 0.9)]) for centre in centres]
    return max((fit_curve(constant.sample, model, start) for start in starts), key=lambda fit: fit.loglik)
