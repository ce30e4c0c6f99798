"""Maximum entropy grammars (Goldwater and Johnson 2003): P is proportional to exp(-weighted violations).

With signed weights this is the binary or multinomial logit model, so users' tables share the fitter.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wordtide.analyses.grammars.tableaux import Tableaux
from wordtide.analyses.grammars.theories.identifiability import independent_weights, runaway_direction
from wordtide.stats.identifiable import dependencies
from wordtide.stats.newton import ascend, bounded_step


@dataclass(frozen=True)
class Prior:
    """Gaussian, with an entry for each constraint."""

    mu: np.ndarray
    sigma: np.ndarray


@dataclass(frozen=True)
class MaxEnt:
    """The weights are `finite` plus an endless multiple of `runaway`, which is nearly always zero."""

    finite: np.ndarray
    runaway: np.ndarray
    free: np.ndarray  # false where a weight is held at 0 because the data say nothing of their own about it
    tied: list[list[int]]  # sets of constraints that cannot be told apart; alone, one that decides nothing
    probabilities: np.ndarray
    loglik: float
    parameters: int
    converged: bool

    @property
    def weights(self) -> np.ndarray:
        """Infinite where they run away."""
        return np.where(self.runaway == 0, self.finite, np.copysign(np.inf, self.runaway))

    def stand_in(self, far: float) -> np.ndarray:
        """Finite weights that put every ruled-out candidate about `far` behind."""
        return self.finite + far * self.runaway

    def harmony(self, violations: np.ndarray) -> np.ndarray:
        """The weighted sum of each row of violations."""
        endless = violations @ self.runaway
        return np.where(np.abs(endless) > 1e-6, np.copysign(np.inf, endless), violations @ self.finite)

    def possible(self, tableaux: Tableaux) -> np.ndarray:
        """False for the candidates that infinite weights rule out."""
        return _possible(tableaux, self.runaway)


def fit_maxent(tableaux: Tableaux, signed: bool = False, prior: Prior | None = None) -> MaxEnt:
    """Weights are at least 0 unless `signed`."""
    seen = tableaux.only(tableaux.totals > 0)
    lower = np.full(seen.gaps.shape[1], -np.inf if signed else 0.0)
    weights, converged = best_weights(seen, np.zeros_like(lower), lower, prior)
    runaway, free = np.zeros_like(lower), np.ones(len(lower), bool)
    if prior is None:
        runaway = runaway_direction(seen, np.exp(log_probabilities(seen, weights)), signed)
    remaining = seen
    if runaway.any():
        remaining, lower = seen.only(_possible(seen, runaway)), np.where(runaway == 0, lower, -np.inf)
        weights, converged = best_weights(remaining, np.zeros_like(lower), lower)
    dependent = dependencies(remaining.gaps)
    if dependent and prior is None:
        weights, free = independent_weights(remaining.gaps, weights, lower)
    tied = [np.flatnonzero(null).tolist() for null in dependent.values()]
    possible = _possible(tableaux, runaway)
    probabilities = np.zeros(len(possible))
    probabilities[possible] = np.exp(log_probabilities(tableaux.only(possible), weights))
    return MaxEnt(
        finite=weights,
        runaway=runaway,
        free=free,
        tied=[group for group in tied if not runaway[group].all()],
        probabilities=probabilities,
        loglik=float(remaining.counts @ log_probabilities(remaining, weights)),
        parameters=len(lower) - len(dependencies(seen.gaps) if runaway.any() else dependent),
        converged=converged,
    )


def log_probabilities(tableaux: Tableaux, weights: np.ndarray) -> np.ndarray:
    """Of each candidate, within its tableau."""
    harmony = tableaux.gaps @ weights
    harmony -= tableaux.least(harmony)
    return -harmony - np.log(tableaux.summed(np.exp(-harmony)))


def score_and_information(tableaux: Tableaux, probabilities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log-likelihood's gradient, and its curvature."""
    centred = tableaux.gaps - tableaux.summed(tableaux.gaps * probabilities[:, None])
    score = -tableaux.counts @ centred
    centred *= np.sqrt(tableaux.totals * probabilities)[:, None]
    return score, centred.T @ centred


def best_weights(
    tableaux: Tableaux, start: np.ndarray, lower: np.ndarray, prior: Prior | None = None
) -> tuple[np.ndarray, bool]:
    """The weights of at least `lower` that fit best, and whether the search came to rest."""
    mu, precision = (prior.mu, prior.sigma**-2.0) if prior else (np.zeros_like(start), np.zeros_like(start))
    spread = tableaux.totals @ tableaux.gaps**2
    ridge = np.diag(precision + np.where(spread + precision > 0, 1e-13 * spread, 1))

    def evaluate(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_p = log_probabilities(tableaux, weights)
        return tableaux.counts @ log_p - precision @ (weights - mu) ** 2 / 2, log_p

    def propose(weights: np.ndarray, log_p: np.ndarray) -> np.ndarray:
        score, information = score_and_information(tableaux, np.exp(log_p))
        step = bounded_step(score - precision * (weights - mu), information + ridge, lower - weights)
        # Where the likelihood is nearly a plane, Newton's step is far too long.
        return step / max(1, np.abs(tableaux.gaps @ step).max(initial=0) / (10 - log_p.min()))

    return ascend(evaluate, propose, start, 5e-10 + 5e-14 * tableaux.counts.sum(), lower)[::2]


def _possible(tableaux: Tableaux, runaway: np.ndarray) -> np.ndarray:
    endless = tableaux.gaps @ runaway
    return endless - tableaux.least(endless) < 1e-6
