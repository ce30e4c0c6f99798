"""Noisy Harmonic Grammar, with standard normal noise on the weights (classical) or on harmony (late).

A theory is called with weights. It gives each candidate's probability, and a function that carries a
gradient with respect to those probabilities back to the weights.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import nnls
from scipy.special import log_ndtr, ndtr, ndtri

from wordtide.analyses.grammars.tableaux import Tableaux, TooLargeError

Prediction = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]

MOST_PAIRS = 60_000  # of candidates, in tableaux with more than two
MOST_DRAWS, LEAST_DRAWS, MOST_CELLS = 2000, 100, 1_500_000
NEVER_CLOSEST = 1e6
WINNING_HARMONIES = np.arange(-7, 9, 0.5)  # relative to the best before noise


def density(z: np.ndarray) -> np.ndarray:
    """Of the standard normal distribution."""
    return np.exp(-z * z / 2) / np.sqrt(2 * np.pi)


def hazard(z: np.ndarray, log_cdf: np.ndarray) -> np.ndarray:
    """The derivative of log Phi."""
    return np.exp(-z * z / 2 - log_cdf) / np.sqrt(2 * np.pi)


class LateNoise:
    """Phi(D / sqrt 2) for two candidates; for more, quadrature over the winner's noisy harmony."""

    def __init__(self, tableaux: Tableaux) -> None:
        self.tableaux, self.possible = tableaux, np.ones(len(tableaux.counts), bool)

    def __call__(self, weights: np.ndarray) -> Prediction:
        """The candidates' probabilities under these weights."""
        tableaux, harmony = self.tableaux, self.tableaux.gaps @ weights
        if (tableaux.sizes == 2).all():
            other = np.arange(len(harmony)) ^ 1
            lead = (harmony[other] - harmony) / np.sqrt(2)
            return ndtr(
                lead
            ), lambda pull: (density(lead) * (pull[other] - pull)) @ tableaux.gaps / np.sqrt(2)
        z = (harmony - tableaux.least(harmony))[:, None] - WINNING_HARMONIES
        log_above = log_ndtr(z)
        rate = hazard(z, log_above)
        wins = rate * np.exp(tableaux.summed(log_above)) * (WINNING_HARMONIES[1] - WINNING_HARMONIES[0])

        def back(gradient: np.ndarray) -> np.ndarray:
            pull = wins * gradient[:, None]
            return (rate * tableaux.summed(pull) - pull * (z + rate)).sum(axis=1) @ tableaux.gaps

        return wins.sum(axis=1), back


class ClassicalNoise:
    """A candidate wins where the noisy weights fall inside a cone.

    Along the cone's axis the chance of that is a normal probability, which for two candidates is the whole
    answer: Phi(D / sqrt(sum d^2)). Three leave one dimension, for quadrature; more are simulated.
    """

    def __init__(self, tableaux: Tableaux, seed: int = 0) -> None:
        sizes = tableaux.sizes[tableaux.sizes > 2]
        if (pairs := int(sizes @ (sizes - 1))) > MOST_PAIRS:
            raise TooLargeError
        draws = int(np.clip(MOST_CELLS // max(1, pairs), LEAST_DRAWS, MOST_DRAWS))
        generator = np.random.default_rng(seed)
        self.blocks, self.share = [], np.ones(len(tableaux.gaps))
        for rows, rivals in tableaux.blocks():
            walls = tableaux.gaps[rivals] - tableaux.gaps[rows, None]
            twins = ~walls.any(axis=2)
            walls /= np.where(twins, 1, np.linalg.norm(walls, axis=2))[..., None]
            axes = walls[:, 0] if rivals.shape[1] == 1 else np.array([_axis(cone) for cone in walls])
            tilt = np.einsum("crk,ck->cr", walls, axes)
            self.share[rows] = (twins | (tilt > 1e-6)).all(axis=1) / (1 + twins.sum(axis=1))
            walls /= np.where(tilt > 1e-6, tilt, np.inf)[..., None]
            noise = _across(np.where(twins[..., None], 0, walls - axes[:, None]), draws, generator)
            self.blocks.append((rows, walls, np.where(twins[..., None], NEVER_CLOSEST, noise)))
        self.possible = self.share > 0

    def __call__(self, weights: np.ndarray) -> Prediction:
        """The candidates' probabilities under these weights."""
        probabilities, slopes = np.ones_like(self.share), []
        for rows, walls, noise in self.blocks:
            distances = (walls @ weights)[..., None] + noise
            nearest = distances.min(axis=1)
            probabilities[rows] = ndtr(nearest).mean(axis=1)
            closest = distances == nearest[:, None]
            pull = density(nearest) / closest.sum(axis=1) / noise.shape[2]
            slopes.append(np.einsum("crs,cs->cr", closest, pull))

        def back(gradient: np.ndarray) -> np.ndarray:
            total = np.zeros_like(weights)
            for (rows, walls, _), slope in zip(self.blocks, slopes, strict=True):
                total += np.tensordot(slope * (gradient * self.share)[rows, None], walls, 2)
            return total

        return probabilities * self.share, back


def _axis(walls: np.ndarray) -> np.ndarray:
    """The direction furthest inside a cone, or zero if it has no inside."""
    walls = walls[walls.any(axis=1)]
    if not len(walls):
        return np.zeros(walls.shape[1])
    mix = nnls(np.vstack([walls.T, np.ones(len(walls))]), np.r_[np.zeros(walls.shape[1]), 1])[0]
    axis = mix @ walls
    return axis / length if (length := np.linalg.norm(axis)) > 1e-7 else np.zeros_like(axis)


def _across(loadings: np.ndarray, draws: int, generator: np.random.Generator) -> np.ndarray:
    """The noise at right angles to the axis, as (candidates, competitors, draws): a Latin hypercube."""
    dimensions = min(loadings.shape[1:]) - 1
    if dimensions == 0:
        return np.zeros((*loadings.shape[:2], 1))
    draws = LEAST_DRAWS if dimensions == 1 else draws
    left, lengths, _ = np.linalg.svd(loadings, full_matrices=False)
    quantiles = ndtri((np.arange(draws) + 0.5) / draws)
    normal = generator.permuted(np.tile(quantiles, (dimensions, 1)), axis=1)
    return (left * lengths[:, None])[..., :dimensions] @ normal
