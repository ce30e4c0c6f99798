"""Noise on the constraints by plain simulation, for tableaux too large for quadrature."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from wordtide.analyses.grammars.tableaux import Tableaux, TooLargeError
from wordtide.analyses.grammars.theories.noisy import Prediction

MOST_DRAWS, LEAST_DRAWS, MOST_CELLS = 20_000, 1000, 10_000_000
Harmony = Callable[[Tableaux, np.ndarray], np.ndarray]  # from (draws, constraints) to (draws, candidates)


def weighted_sum(tableaux: Tableaux, weights: np.ndarray) -> np.ndarray:
    """The harmony of each candidate, for each draw of the weights."""
    return weights @ tableaux.gaps.T


def strict_domination(tableaux: Tableaux, rankings: np.ndarray) -> np.ndarray:
    """Weights so far apart that each constraint outweighs all below it, as far down as floats can tell."""
    excess = tableaux.gaps - tableaux.least(tableaux.gaps)
    steps = np.column_stack([np.unique(column, return_inverse=True)[1] for column in excess.T])
    depth = (-rankings).argsort(axis=1).argsort(axis=1)
    return (steps.max() + 1.0) ** -depth @ steps.T


class Simulation:
    """Runs the grammar at `centre`. Nearby parameters reweight those runs, which makes the result smooth."""

    def __init__(
        self, tableaux: Tableaux, harmony: Harmony, centre: np.ndarray, sigma: float, seed: int
    ) -> None:
        draws = min(MOST_DRAWS, MOST_CELLS // len(tableaux.counts))
        if draws < LEAST_DRAWS:
            raise TooLargeError
        noise = np.random.default_rng(seed).normal(size=(draws // 2, len(centre)))
        self.noise, self.centre, self.sigma = np.vstack([noise, -noise]), centre, sigma
        scores = harmony(tableaux, centre + sigma * self.noise)
        best = np.minimum.reduceat(scores, tableaux.starts, axis=1)
        draw, winner = np.divmod(
            np.flatnonzero(scores == best.repeat(tableaux.sizes, axis=1)), scores.shape[1]
        )
        contest = draw * len(tableaux.sizes) + tableaux.owner[winner]
        self.wins = sparse.coo_array(
            (1 / np.bincount(contest)[contest], (winner, draw)), shape=scores.T.shape
        )
        # A candidate that never won may only be rare, so each is given half a run.
        self.floor, self.possible = 0.5 / draws, np.ones(len(tableaux.counts), bool)

    def __call__(self, parameters: np.ndarray) -> Prediction:
        """The candidates' probabilities, from the same draws reweighted for these parameters."""
        mass = np.exp(self.noise @ (parameters - self.centre) / self.sigma)
        mass /= mass.sum()

        def back(gradient: np.ndarray) -> np.ndarray:
            pull = self.wins.T @ gradient
            return (mass * (pull - pull @ mass)) @ self.noise / self.sigma

        return self.wins @ mass + self.floor, back
