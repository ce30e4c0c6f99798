"""Intervals and tests that allow for clusters and overdispersion.

A fit's error is measured in up to three ways: as if tokens were independent, by a jackknife over clusters,
and from the scatter of periods about the curve. The widest interval and the largest p stand.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, stdtr, stdtrit

from wordtide.stats.fitting import Fit, information
from wordtide.stats.sample import combine, sum_by

MOST_GROUPS = 1000  # more clusters than this are left out several at a time
PERIODS_BESIDE_CLUSTERS = 10  # with fewer, the scatter of periods is too rough a measure to add


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan  # against a value of 0


@dataclass(frozen=True)
class Dispersion:
    """By how much the variance exceeds that of independent tokens: (factor, degrees of freedom) pairs."""

    measures: list[tuple[float, float]]

    @property
    def factor(self) -> float:
        return max((factor for factor, _ in self.measures), default=1.0)

    def qaic(self, fit: Fit) -> float:
        return -2 * fit.loglik / self.factor + 2 * fit.parameters

    def p(self, simple: Fit, rich: Fit) -> float:
        """The likelihood ratio test of nested fits, scaled as an F test (Rao and Scott 1981)."""
        gain, extra = max(0, 2 * (rich.loglik - simple.loglik)), rich.parameters - simple.parameters
        tails = [
            chdtrc(extra, gain / factor) if np.isinf(df) else fdtrc(extra, df, gain / extra / factor)
            for factor, df in self.measures
        ]
        return float(max(tails, default=np.nan))


@dataclass(frozen=True)
class Uncertainty:
    fit: Fit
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


def uncertainty(fit: Fit) -> Uncertainty:
    sample = fit.sample
    _, weights, jacobian = fit.linearised()
    jacobian = jacobian * fit.free
    matrix = information(sample.cells.totals, weights, jacobian)
    independent = np.linalg.inv(matrix)
    covariances = [(independent, np.inf)] if sample.counted else []
    covariances += [_jackknife(fit, clusters, weights, jacobian, matrix) for clusters in sample.clusters]
    pearson, df = scatter(fit)
    if df > 0 and (not sample.clusters or sample.periods >= PERIODS_BESIDE_CLUSTERS):
        covariances.append((independent * pearson / df, df))
    return Uncertainty(fit, independent, covariances)


def scatter(fit: Fit) -> tuple[float, int]:
    """Pearson's chi-squared of the periods (in each context) about a fit, and its degrees of freedom."""
    cells = fit.sample.cells
    unit, examples = combine(cells.period, cells.context)
    p = np.exp(fit.log_p[:, 1:])
    weights = p[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :])
    residuals = sum_by(unit, cells.counts[:, 1:] - cells.totals[:, None] * p)
    variance = sum_by(unit, cells.totals[:, None, None] * weights) + 1e-9 * np.eye(p.shape[1])
    pearson = np.vdot(residuals, np.linalg.solve(variance, residuals[:, :, None]))
    return float(pearson), len(examples) * p.shape[1] - len(fit.theta)


def _jackknife(
    fit: Fit, clusters: np.ndarray, weights: np.ndarray, jacobian: np.ndarray, matrix: np.ndarray
) -> tuple[np.ndarray, float]:
    """Leaves out each cluster in turn, and takes one Newton step from the full fit."""
    group, cell = clusters % MOST_GROUPS, fit.sample.cells.of_row
    pair, row = combine(group, cell)
    group, cell, counts = group[row], cell[row], sum_by(pair, fit.sample.counts)
    totals, slopes = counts.sum(axis=1), jacobian[cell]
    residuals = counts[:, 1:] - totals[:, None] * np.exp(fit.log_p[cell, 1:])
    scores = sum_by(group, np.einsum("nj,njp->np", residuals, slopes))
    weighted = np.einsum("njk,nkp->njp", totals[:, None, None] * weights[cell], slopes)
    columns = [
        sum_by(group, np.einsum("nj,njp->np", column, weighted)) for column in slopes.transpose(2, 0, 1)
    ]
    # What rests on one cluster alone falls to 0 without it, and so cannot be significant (Hansen 2022).
    ridge = 1e-7 * matrix
    pull = (scores + ridge @ fit.theta)[:, :, None]
    shifts = np.linalg.solve(matrix + ridge - np.stack(columns, axis=1), pull)[:, :, 0]
    groups = len(shifts)
    return (groups - 1) / groups * shifts.T @ shifts, groups - 1
