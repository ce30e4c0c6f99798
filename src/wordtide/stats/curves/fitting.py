"""Maximum likelihood for any curve of the log odds, with a level of its own for each stratum."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from wordtide.stats.curves.counts import FormCounts, TimeCells, combine, sum_by
from wordtide.stats.curves.firth import fit_firth, log_probabilities
from wordtide.stats.newton import ascend, bounded_step

ROUGH = 1e-2  # a tolerance for curves that only serve to measure something else
EDGE = 1e-9  # how near to 0 and 1 a curve of the share may come
DesignMatrix = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class LogitModel:
    """Each later form's log odds are linear in the columns of `design(scaled time, context)`."""

    design: DesignMatrix
    low = -np.inf
    high = np.inf

    def log_odds(self, theta: np.ndarray, u: np.ndarray, context: np.ndarray) -> np.ndarray:
        """(rows, forms - 1), against the first form."""
        design = self.design(u, context)
        return design @ theta.reshape(-1, design.shape[1]).T

    def jacobian(self, theta: np.ndarray, u: np.ndarray, context: np.ndarray) -> np.ndarray:
        """(rows, forms - 1, parameters): the derivatives of the log odds."""
        design = self.design(u, context)
        later = len(theta) // design.shape[1]
        return (np.eye(later)[:, :, None] * design[:, None, None, :]).reshape(len(u), later, -1)


@dataclass(frozen=True)
class ShareModel:
    """The newer of two forms has the share `share(theta, scaled time, context)`, with theta in bounds."""

    share: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    low: tuple[float, ...]
    high: tuple[float, ...]

    def log_odds(self, theta: np.ndarray, u: np.ndarray, context: np.ndarray) -> np.ndarray:
        """(rows, forms - 1), against the first form."""
        return logit(self.share(theta, u, context).clip(EDGE, 1 - EDGE))[:, None]

    def jacobian(self, theta: np.ndarray, u: np.ndarray, context: np.ndarray) -> np.ndarray:
        """(rows, forms - 1, parameters): the derivatives of the log odds."""
        p = self.share(theta, u, context)
        slopes = [(self.share(theta + step, u, context) - p) / 1e-7 for step in 1e-7 * np.eye(len(theta))]
        inside = (p > EDGE) & (p < 1 - EDGE)
        return (np.array(slopes) / np.where(inside, p * (1 - p), np.inf)).T[:, None, :]


@dataclass(frozen=True)
class Curve:
    """A model fitted to some counts."""

    sample: FormCounts
    model: LogitModel | ShareModel
    theta: np.ndarray
    offsets: np.ndarray  # (strata, forms - 1): log odds above those of the standard group
    log_p: np.ndarray  # (cells, forms)
    loglik: float  # without combinatorial coefficients
    separated: bool = False  # the likelihood has no maximum

    @property
    def parameters(self) -> int:
        """How many were fitted, the levels of strata among them."""
        return len(self.theta) + self.offsets[1:].size

    @property
    def free(self) -> np.ndarray:
        """Which parameters are not at a bound."""
        return (self.theta > self.model.low) & (self.theta < self.model.high)

    def shares(self, time: np.ndarray, context: int = 0) -> np.ndarray:
        """(times, forms), in the standard group."""
        log_odds = self.model.log_odds(self.theta, self.sample.scaled(time), np.full(len(time), context))
        return np.exp(log_probabilities(log_odds))

    def linearised(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By cell: residuals, one token's covariance, and the Jacobian with the strata partialled out."""
        cells = self.sample.cells
        p = np.exp(self.log_p[:, 1:])
        weights = p[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :])
        jacobian = self.model.jacobian(self.theta, cells.u, cells.context) * cells.gain[:, None, None]
        if self.sample.stratified:
            pull = cells.totals[:, None, None] * weights @ jacobian
            jacobian = jacobian - _absorbed(self.sample, weights, pull)[cells.stratum]
        return cells.counts[:, 1:] - cells.totals[:, None] * p, weights, jacobian


def information(totals: np.ndarray, weights: np.ndarray, jacobian: np.ndarray) -> np.ndarray:
    """Fisher's information, kept invertible where the data say nothing of a parameter."""
    size = jacobian.shape[2]
    weighted = np.einsum("njk,nkp->njp", totals[:, None, None] * weights, jacobian)
    matrix = jacobian.reshape(-1, size).T @ weighted.reshape(-1, size)
    return matrix + np.diag(1e-12 * (1 + matrix.diagonal()))


def fit_curve(
    sample: FormCounts, model: LogitModel | ShareModel, start: np.ndarray | None = None, tolerance: float = 0
) -> Curve:
    """Maximum likelihood, by Fisher scoring. A logit model needs no `start`.

    The search ends at a gain in log-likelihood under `tolerance`, if that is coarser than the usual one.
    """
    cells, later = sample.cells, sample.counts.shape[1] - 1
    if start is None:
        assert isinstance(model, LogitModel)
        start = np.zeros(later * model.design(cells.u[:1], cells.context[:1]).shape[1])
    # Other models converge slowly, but their likelihood is only needed to a few decimals.
    flat = max(tolerance, 1e-10 if isinstance(model, LogitModel) else 1e-5) + 1e-14 * cells.totals.sum()
    # No step moves the mean of the offsets, so the curve is that of the standard group.
    mean = sample.standard.offset if sample.standard else np.zeros(later)
    size, offsets, moves = len(start), np.tile(mean, cells.stratum.max() + 1), list[float]()

    def evaluate(both: np.ndarray) -> tuple[float, Curve]:
        fit = _at(sample, model, both[:size], both[size:].reshape(-1, later))
        return fit.loglik, fit

    low, high = (
        np.append(np.resize(bound, size), offsets + far)
        for bound, far in ((model.low, -np.inf), (model.high, np.inf))
    )
    _, fit, rested = ascend(
        evaluate, lambda _, fit: _scoring_step(fit, moves), np.append(start, offsets), flat, low, high
    )
    # Log odds that still move when the likelihood no longer does are on their way to infinity.
    return replace(
        fit, separated=isinstance(model, LogitModel) and rested and not tolerance and moves[-1] > 0.25
    )


def fit_finite(sample: FormCounts, model: LogitModel) -> Curve:
    """Maximum likelihood where it exists, and Firth's estimates where the forms are separated."""
    fit = fit_curve(sample, model)
    if not fit.separated:
        return fit
    cells = sample.cells
    design = model.design(cells.u, cells.context)
    mix = sample.standard.mix if sample.standard else stratum_mix(cells, np.ones((len(design), 1, 1)))
    coding = np.delete(np.eye(len(mix)) - mix, mix.argmax(), axis=1)
    beta = fit_firth(np.hstack([design * cells.gain[:, None], coding[cells.stratum]]), cells.counts)
    theta, effects = np.split(beta, [design.shape[1]], axis=1)
    offsets = coding @ effects.T
    if sample.standard:
        gain = sum_by(cells.stratum, cells.gain) / np.bincount(cells.stratum)
        shift = sample.standard.offset / (mix @ gain)
        theta = theta - np.outer(shift, np.linalg.lstsq(design, np.ones(len(design)))[0])
        offsets += np.outer(gain, shift)
    return replace(_at(sample, model, theta.ravel(), offsets), separated=True)


def r_squared(fit: Curve, flat: Curve) -> float:
    """How much of the variation in share between periods a curve explains, weighting by count."""
    cells = fit.sample.cells
    unit = combine(cells.period, cells.context)[0]

    def squares(fit: Curve) -> float:
        residuals = sum_by(unit, cells.counts - cells.totals[:, None] * np.exp(fit.log_p))
        return float((residuals**2 / sum_by(unit, cells.totals)[:, None]).sum())

    return 1 - squares(fit) / squares(flat) if squares(flat) > 1e-12 else 0.0


def _at(sample: FormCounts, model: LogitModel | ShareModel, theta: np.ndarray, offsets: np.ndarray) -> Curve:
    cells = sample.cells
    log_odds = model.log_odds(theta, cells.u, cells.context) * cells.gain[:, None] + offsets[cells.stratum]
    log_p = log_probabilities(log_odds)
    return Curve(sample, model, theta, offsets, log_p, float(np.vdot(cells.counts, log_p)))


def _scoring_step(fit: Curve, moves: list[float]) -> np.ndarray:
    """The step in the parameters and then the offsets. `moves` records how far it takes the log odds."""
    cells = fit.sample.cells
    residuals, weights, jacobian = fit.linearised()
    score = np.einsum("nj,njp->p", residuals, jacobian)
    matrix = information(cells.totals, weights, jacobian)
    step = bounded_step(score, matrix, fit.model.low - fit.theta, fit.model.high - fit.theta)
    moves.append(float(np.abs(jacobian @ step).max()))
    shift = np.zeros_like(fit.offsets)
    if fit.sample.stratified:
        direct = fit.model.jacobian(fit.theta, cells.u, cells.context) @ step * cells.gain[:, None]
        left = residuals[:, :, None] - cells.totals[:, None, None] * weights @ direct[:, :, None]
        shift = _absorbed(fit.sample, weights, left)[:, :, 0]
    # A long step can land where the likelihood is too flat to find the way back.
    return np.append(step, shift) * 5 / max(5, np.abs(shift).max())


def stratum_mix(cells: TimeCells, weights: np.ndarray) -> np.ndarray:
    """Weights for a mean of the strata's levels: how well each is known, from the cells' `linearised` weights.

    A stratum that lacks a form has no finite level to add.
    """
    complete = sum_by(cells.stratum, cells.counts).all(axis=1)
    known = (sum_by(cells.stratum, cells.totals * np.trace(weights, axis1=1, axis2=2)) + 1e-12) * (
        complete | ~complete.any()
    )
    return known / known.sum()


def _absorbed(sample: FormCounts, weights: np.ndarray, pull: np.ndarray) -> np.ndarray:
    """The change in offsets that takes up `pull` (cells, forms - 1, any), with their mean held at 0."""
    cells = sample.cells
    by_stratum = sum_by(cells.stratum, cells.totals[:, None, None] * weights)
    inverse = np.linalg.inv(by_stratum + 1e-9 * np.eye(weights.shape[1]))
    mix = (sample.standard.mix if sample.standard else stratum_mix(cells, weights))[:, None, None]
    change = inverse @ sum_by(cells.stratum, pull)
    multiplier = np.linalg.solve((mix**2 * inverse).sum(axis=0), (mix * change).sum(axis=0))
    return change - mix * inverse @ multiplier
