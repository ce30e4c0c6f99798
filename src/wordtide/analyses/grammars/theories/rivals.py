"""MaxEnt's rivals, fitted to the same tableaux by maximum likelihood."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from scipy.optimize import Bounds, minimize

from wordtide.analyses.grammars.tableaux import Drift, Tableaux, TooLargeError
from wordtide.analyses.grammars.theories.noisy import ClassicalNoise, LateNoise, Prediction
from wordtide.analyses.grammars.theories.simulation import (
    Harmony,
    Simulation,
    strict_domination,
    weighted_sum,
)
from wordtide.analyses.grammars.theories.stochastic_ot import SIGMA, StochasticOT
from wordtide.stats.identifiable import dependencies

MEAN_RANKING, FURTHEST_RANKING = 100.0, 30.0
TINY, MOST_ROUNDS = 1e-100, 30


class Theory(Protocol):
    """Called with parameters, it gives each candidate's probability."""

    possible: np.ndarray  # false for a candidate that cannot win, whatever the parameters

    def __call__(self, parameters: np.ndarray, /) -> Prediction: ...


@dataclass(frozen=True)
class RivalFit:
    """A rival theory at its best parameters."""

    weights: np.ndarray
    probabilities: np.ndarray
    loglik: float
    parameters: int
    converged: bool
    impossible: int  # types with an attested candidate that it cannot produce; it is fitted to the rest
    simulated: bool = False


def fit_late_noise(tableaux: Tableaux, signed: bool = False) -> RivalFit:
    """Noise on harmony. Weights are at least 0 unless `signed`."""
    return _fit_weights(LateNoise(tableaux), tableaux, signed)


def fit_classical_noise(tableaux: Tableaux, seed: int = 0) -> RivalFit:
    """Noise on the weights: by quadrature or, for large tableaux, by simulation."""
    try:
        return _fit_weights(ClassicalNoise(tableaux, seed), tableaux, signed=False)
    except TooLargeError:
        near = fit_late_noise(tableaux)
        return replace(
            _fit_simulation(tableaux, weighted_sum, near.weights, 1, seed), parameters=near.parameters
        )


def fit_stochastic_ot(
    tableaux: Tableaux, hint: np.ndarray, seed: int = 0, drift: Drift | None = None
) -> RivalFit:
    """Ranking values, with a mean of 100, then the slopes of any drift.

    The likelihood can have several peaks, so the search sets out from `hint` (a harmonic grammar's weights),
    from a level ranking and from a random one.
    """
    width = tableaux.gaps.shape[1]
    reach = np.r_[np.ones(width), np.abs(drift.values).max(axis=0) if drift else []]
    starts = np.zeros((3, len(reach)))
    starts[0, :width] = np.clip(2 * (hint - np.median(hint)), -5, 5)
    starts[2, :width] = np.random.default_rng(seed).normal(0, 2, width)
    try:
        theory = StochasticOT(tableaux, drift)
    except TooLargeError:
        if drift:
            raise
        fit = _fit_simulation(tableaux, strict_domination, starts[0] + MEAN_RANKING, SIGMA, seed)
    else:
        objective = _objective(theory, tableaux, reach)
        low, high = -FURTHEST_RANKING, FURTHEST_RANKING
        rough = [_search(objective, start, low, high, tolerance=1e-5) for start in starts]
        best, _, converged = _search(objective, min(rough, key=lambda search: search[1])[0], low, high)
        fit = _result(theory, tableaux, best / reach, converged)
    rankings = fit.weights[:width] - fit.weights[:width].mean() + MEAN_RANKING
    deciding = int(tableaux.gaps[tableaux.totals > 0].any(axis=0).sum())
    return replace(
        fit, weights=np.r_[rankings, fit.weights[width:]], parameters=deciding - 1 + len(reach) - width
    )


def predict(theory: Theory, tableaux: Tableaux, parameters: np.ndarray) -> np.ndarray:
    """Each candidate's probability. Rescaling takes up the small error of quadrature or simulation."""
    raw = theory(parameters)[0] + TINY * theory.possible
    return raw / tableaux.summed(raw)


def _fit_weights(theory: Theory, tableaux: Tableaux, signed: bool) -> RivalFit:
    gaps = tableaux.gaps[tableaux.totals > 0]
    scale = np.sqrt(np.where(gaps.any(axis=0), tableaux.totals @ tableaux.gaps**2 / tableaux.totals.sum(), 1))
    objective = _objective(theory, tableaux, scale)
    best, _, converged = _search(objective, np.zeros_like(scale), -np.inf if signed else 0, np.inf)
    fit = _result(theory, tableaux, best / scale, converged)
    return replace(fit, parameters=len(scale) - len(dependencies(gaps)))


def _fit_simulation(
    tableaux: Tableaux, harmony: Harmony, centre: np.ndarray, sigma: float, seed: int
) -> RivalFit:
    """Moves as far as reweighted runs can be trusted, and runs the grammar again, while the fit improves."""
    stride, fits = 1.2 * sigma / np.sqrt(len(centre)), list[RivalFit]()
    while len(fits) < MOST_ROUNDS and (len(fits) < 3 or fits[-1].loglik > fits[-3].loglik):
        theory = Simulation(tableaux, harmony, centre, sigma, seed)
        fits.append(_result(theory, tableaux, centre, converged=True))
        objective = _objective(theory, tableaux, np.ones_like(centre))
        centre = _search(objective, centre, np.maximum(0, centre - stride), centre + stride)[0]
    return replace(max(fits, key=lambda fit: fit.loglik), converged=len(fits) < MOST_ROUNDS, simulated=True)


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
    objective: Objective,
    start: np.ndarray,
    low: np.ndarray | float,
    high: np.ndarray | float,
    tolerance: float = 1e-10,
) -> tuple[np.ndarray, float, bool]:
    options = {"ftol": tolerance, "gtol": 1e-7, "maxcor": 30, "maxfun": 500}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=Bounds(low, high), options=options)
    # A line search that can go no further has met the rounding of the quadrature, at the peak.
    return found.x, found.fun, bool(found.status != 1)


def _result(theory: Theory, tableaux: Tableaux, weights: np.ndarray, converged: bool) -> RivalFit:
    probabilities = predict(theory, tableaux, weights)
    impossible = len(set(tableaux.owner[~theory.possible & (tableaux.counts > 0)]))
    return RivalFit(
        weights, probabilities, tableaux.loglik(probabilities), len(weights), converged, impossible
    )
