"""Intervals and tests that allow for clusters and overdispersion.

A fit's error is measured as if tokens were independent, and also by a jackknife over clusters or, for bare
counts, from the scatter of periods about the curve. The widest interval and the largest p stand.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import stdtr, stdtrit

from wordtide.stats.curves.counts import GroupCells, combine, sum_by
from wordtide.stats.curves.fitting import Curve, information
from wordtide.stats.inference import Estimate, effective_number, scaled_tail
from wordtide.stats.jackknife import leave_out
from wordtide.stats.newton import inverse_root


@dataclass(frozen=True)
class Dispersion:
    """By how much the variance exceeds that of independent tokens: (factor, degrees of freedom) pairs."""

    measures: list[tuple[float, float]]

    @property
    def factor(self) -> float:
        """The largest."""
        return max((factor for factor, _ in self.measures), default=1.0)

    def qaic(self, fit: Curve) -> float:
        """AIC with the log-likelihood divided by the factor."""
        return -2 * fit.loglik / self.factor + 2 * fit.parameters

    def p(self, simple: Curve, rich: Curve) -> float:
        """The likelihood ratio test of nested fits."""
        chi2, extra = max(0, 2 * (rich.loglik - simple.loglik)), rich.parameters - simple.parameters
        return max((scaled_tail(chi2, extra, *measure) for measure in self.measures), default=np.nan)


@dataclass(frozen=True)
class CurveErrors:
    """A curve, with the covariances of its parameters."""

    fit: Curve
    independent: np.ndarray  # the covariance of the parameters if tokens were independent
    covariances: list[tuple[np.ndarray, float]]  # each with its degrees of freedom

    def estimate(self, quantity: Callable[[np.ndarray], float]) -> Estimate:
        """A function of the parameters, with a 95% interval by the delta method."""
        theta = self.fit.theta
        value = float(quantity(theta))
        steps = 1e-6 * np.eye(len(theta)) * self.fit.free
        gradient = np.array([quantity(theta + step) - quantity(theta - step) for step in steps]) / 2e-6
        if not (self.covariances and gradient.any() and np.isfinite(gradient).all()):
            return Estimate(value)
        errors = [(np.sqrt(max(gradient @ v @ gradient, 1e-200)), df) for v, df in self.covariances]
        half = max(float(stdtrit(df, 0.975) * error) for error, df in errors)
        p = max(float(2 * stdtr(df, -abs(value) / error)) for error, df in errors)
        return Estimate(value, value - half, value + half, p)

    def dispersion(self, contrasts: np.ndarray) -> Dispersion:
        """The mean design effect for some linear combinations of the parameters."""
        precision = np.linalg.pinv(contrasts @ self.independent @ contrasts.T, rcond=1e-15, hermitian=True)
        effects = [
            (1.0 if np.isinf(df) else np.vdot(precision, contrasts @ v @ contrasts.T) / len(contrasts), df)
            for v, df in self.covariances
        ]
        return Dispersion([(max(float(effect), 1e-9), df) for effect, df in effects])


def curve_errors(fit: Curve) -> CurveErrors:
    """Every measure of a curve's error that its data allow."""
    sample = fit.sample
    _, weights, jacobian = fit.linearised()
    jacobian = jacobian * fit.free
    matrix = information(sample.cells.totals, weights, jacobian)
    independent = np.linalg.inv(matrix)
    covariances = [(independent, np.inf)] if sample.counted else []
    covariances += [_jackknife(fit, grouping, weights, jacobian, matrix) for grouping in sample.groupings]
    if not sample.clusters:
        covariances += [(independent * factor, df) for factor, df in scatter(fit)]
    return CurveErrors(fit, independent, covariances)


def scatter(fit: Curve) -> list[tuple[float, float]]:
    """Pearson's dispersion of the periods (in each context) and its degrees of freedom, if there are any.

    A period that is expected to have next to none of a form counts for less. In full, one stray token
    there would outweigh all the other periods.
    """
    cells = fit.sample.cells
    unit = combine(cells.period, cells.context)[0]
    residuals, weights, _ = fit.linearised()
    variance, directions = np.linalg.eigh(sum_by(unit, cells.totals[:, None, None] * weights))
    squares = np.einsum("njk,nj->nk", directions, sum_by(unit, residuals)) ** 2
    floored = variance.clip(min=1 if fit.sample.counted else 1e-9)
    weight, left = (variance / floored).clip(min=1e-12), 1 - len(fit.theta) / variance.size
    # A perfect fit to separated counts leaves no scatter to measure.
    if left <= 0 or (fit.separated and fit.sample.counted and len(fit.theta) <= 2 * variance.shape[1]):
        return []
    return [((squares / floored).sum() / weight.sum() / left, max(1.0, left * effective_number(weight)))]


def _jackknife(
    fit: Curve, grouping: GroupCells, weights: np.ndarray, jacobian: np.ndarray, matrix: np.ndarray
) -> tuple[np.ndarray, float]:
    """Leaves out each group in turn, and takes one Newton step from the full fit."""
    group, cell, counts, alike = grouping
    totals, slopes = counts.sum(axis=1), jacobian[cell]
    residuals = counts[:, 1:] - totals[:, None] * np.exp(fit.log_p)[cell, 1:]
    scores = sum_by(group, np.einsum("nj,njp->np", residuals, slopes))
    weighted = totals[:, None, None] * (weights @ jacobian)[cell]
    edges = (slopes.shape[1] * np.searchsorted(group, np.arange(len(scores) + 1))).tolist()
    slopes, weighted = slopes.reshape(-1, len(matrix)), weighted.reshape(-1, len(matrix))
    own = np.array([slopes[a:b].T.dot(weighted[a:b]) for a, b in pairwise(edges)])
    shifts, leverage, _ = leave_out(fit.theta, inverse_root(matrix), scores, own)
    covariance = (1 - 1 / len(shifts)) * shifts.T @ shifts
    # The fewer groups that supply most of the variance, the less well it is known.
    sizes = sum_by(group, totals)
    excess = max(0.0, np.vdot(covariance, matrix) / len(matrix) - 1) if alike else 0.0
    expected = leverage * (1 + excess * sizes * sizes.sum() / (sizes @ sizes))
    return covariance, float(np.clip(effective_number(expected), 1, len(shifts) - 1))
