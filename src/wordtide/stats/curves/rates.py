"""Does a binary choice change at one rate in all contexts (Kroch 1989)?"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.errors import CurveErrors, Dispersion, curve_errors
from wordtide.stats.curves.fitting import Curve, LogitModel, ShareModel, fit_curve, fit_finite
from wordtide.stats.curves.models import STEEPEST
from wordtide.stats.curves.weights import weighed

LONGEST_LAG = 2 * np.log(1 + np.sqrt(2))  # times 1 / |slope|, under production bias


@dataclass(frozen=True)
class Rates:
    """Parameters are in scaled time, and contexts are in the order of their codes."""

    constant: CurveErrors  # an intercept for each context, then the slope
    variable: CurveErrors  # an intercept for each context, then a slope for each
    bias: CurveErrors  # intercept and slope, then a bias for each context
    dispersion: Dispersion  # of the differences in slope

    @property
    def p(self) -> float:
        """Of a constant rate, against a rate for each context."""
        return self.dispersion.p(self.constant.fit, self.variable.fit)


def compare_rates(sample: FormCounts) -> Rates:
    """For a sample of two forms whose contexts are numbered without gaps."""
    sample = weighed(sample)
    contexts = int(sample.context.max()) + 1
    each = np.eye(contexts)
    constant = fit_finite(sample, LogitModel(lambda u, c: np.column_stack([each[c], u])))
    variable = curve_errors(
        fit_finite(sample, LogitModel(lambda u, c: np.hstack([each[c], each[c] * u[:, None]])))
    )
    differences = np.pad(np.diff(each, axis=0), ((0, 0), (contexts, 0)))
    bias = curve_errors(_production_bias(constant))
    return Rates(curve_errors(constant), variable, bias, variable.dispersion(differences))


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
