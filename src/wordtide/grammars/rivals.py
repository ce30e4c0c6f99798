"""MaxEnt's rivals, fitted to the same tableaux by maximum likelihood."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.optimize import minimize

from wordtide.grammars.limits import dependencies
from wordtide.grammars.noisy import ClassicalNoise, LateNoise, Prediction
from wordtide.grammars.stochastic_ot import StochasticOT
from wordtide.grammars.tableaux import Drift, Tableaux

MEAN_RANKING, FURTHEST_RANKING = 100.0, 30.0
TINY = 1e-100


class Theory(Protocol):
    possible: np.ndarray  # false for a candidate that cannot win, whatever the parameters

    def __call__(self, parameters: np.ndarray, /) -> Prediction: ...


@dataclass(frozen=True)
class RivalFit:
    weights: np.ndarray
    probabilities: np.ndarray
    loglik: float
    parameters: int
    converged: bool
    impossible: (
        int  # types with an attested candidate that the theory cannot produce; it is fitted to the rest
    )


def fit_late_noise(tableaux: Tableaux, signed: bool = False) -> RivalFit:
    return _fit_weights(LateNoise(tableaux), tableaux, signed)


def fit_classical_noise(tableaux: Tableaux, seed: int = 0) -> RivalFit:
    return _fit_weights(ClassicalNoise(tableaux, seed), tableaux, signed=False)


def fit_stochastic_ot(
    tableaux: Tableaux, hint: np.ndarray, seed: int = 0, drift: Drift | None = None
) -> RivalFit:
    """Ranking values, with a mean of 100, then the slopes of any drift.

    The likelihood can have several peaks, so the search sets out from `hint` (a harmonic grammar's weights),
    from a level ranking and from a random one.
    """
    theory, width = StochasticOT(tableaux, drift), tableaux.gaps.shape[1]
    reach = np.r_[np.ones(width), np.abs(drift.values).max(axis=0) if drift else []]
    starts = np.zeros((3, len(reach)))
    starts[0, :width] = np.clip(2 * (hint - np.median(hint)), -5, 5)
    starts[2, :width] = np.random.default_rng(seed).normal(0, 2, width)
    objective = _objective(theory, tableaux, reach)
    searches = [_search(objective, start, (-FURTHEST_RANKING, FURTHEST_RANKING)) for start in starts]
    best, _, converged = min(searches, key=lambda search: search[1])
    best[:width] += MEAN_RANKING - best[:width].mean()
    deciding = int(tableaux.gaps[tableaux.totals > 0].any(axis=0).sum())
    return _result(theory, tableaux, best / reach, deciding - 1 + len(reach) - width, converged)


def predict(theory: Theory, tableaux: Tableaux, parameters: np.ndarray) -> np.ndarray:
    """Each candidate's probability. Rescaling takes up the small error of quadrature or simulation."""
    raw = theory(parameters)[0] + TINY * theory.possible
    return raw / tableaux.summed(raw)


def _fit_weights(theory: Theory, tableaux: Tableaux, signed: bool) -> RivalFit:
    gaps = tableaux.gaps[tableaux.totals > 0]
    scale = np.sqrt(np.where(gaps.any(axis=0), tableaux.totals @ tableaux.gaps**2 / tableaux.totals.sum(), 1))
    bounds = (-np.inf if signed else 0, np.inf)
    best, _, converged = _search(_objective(theory, tableaux, scale), np.zeros_like(scale), bounds)
    return _result(theory, tableaux, best / scale, len(scale) - len(dependencies(gaps)), converged)


Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]


def _objective(theory: Theory, tableaux: Tableaux, scale: np.ndarray) -> Objective:
    """Minus the log-likelihood per token, and its gradient, for parameters multiplied by `scale`."""
    counts = tableaux.counts * theory.possible / tableaux.counts.sum()
    totals = tableaux.summed(counts)

    def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        raw, back = theory(scaled / scale)
        raw = raw + TINY
        sums = tableaux.summed(raw)
        return -counts @ np.log(raw / sums), back(totals / sums - counts / raw) / scale

    return objective


def _search(
    objective: Objective, start: np.ndarray, bounds: tuple[float, float]
) -> tuple[np.ndarray, float, bool]:
    options = {"ftol": 1e-10, "gtol": 1e-7, "maxcor": 30, "maxfun": 500}
    found = minimize(
        objective, start, jac=True, method="L-BFGS-B", bounds=[bounds] * len(start), options=options
    )
    # A line search that can go no further has met the rounding of the quadrature, at the peak.
    return found.x, found.fun, bool(found.status != 1)


def _result(theory: Theory, tableaux: Tableaux, weights: np.ndarray, free: int, converged: bool) -> RivalFit:
    probabilities = predict(theory, tableaux, weights)
    impossible = len(set(tableaux.owner[~theory.possible & (tableaux.counts > 0)]))
    return RivalFit(weights, probabilities, tableaux.loglik(probabilities), free, converged, impossible)
