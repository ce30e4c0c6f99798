"""A logistic regression on any design: its columns may be redundant, and may separate the forms."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, log_expit

from wordtide.stats.identifiable import dependencies, joint_direction
from wordtide.stats.newton import ascend, inverse_root
from wordtide.stats.regression.cells import Cells, Solution
from wordtide.stats.regression.mixed import fit_mixed

UNSEEN = 1e-5  # a finished search leaves less than this to a form that it can rule out


@dataclass(frozen=True)
class Regression:
    """The weights are those of `solution` in the `free` columns, plus an endless multiple of `runaway`."""

    solution: Solution  # for the `varying` cells
    free: np.ndarray
    varying: np.ndarray  # false for a cell whose form is predicted without exception
    runaway: np.ndarray
    unseen: np.ndarray  # (columns, directions) in which weights can move and no varying cell changes
    aliased: np.ndarray  # the columns that earlier ones add up to, which are held at 0
    parameters: int

    @property
    def finite(self) -> np.ndarray:
        """A weight for every column."""
        return np.eye(len(self.free))[:, self.free] @ self.solution.weights

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        """For rows of a design. Infinite where a form is ruled out, and NaN where the data are silent."""
        endless = rows @ self.runaway
        silent = (np.abs(rows @ self.unseen) > 1e-6 * (1 + np.abs(rows) @ np.abs(self.unseen))).any(axis=1)
        ordinary = np.where(silent, np.nan, rows @ self.finite)
        return np.where(np.abs(endless) > 1e-6, np.copysign(np.inf, endless), ordinary)


def fit_regression(cells: Cells, nodes: int | None = None) -> Regression:
    """By maximum likelihood. `nodes` settles the approximation for any random effects, as in `fit_mixed`."""
    columns = np.arange(cells.design.shape[1])
    aliased = np.isin(columns, list(dependencies(cells.design)))
    full_rank = replace(cells, design=cells.design[:, ~aliased])
    solution, runaway = _fit_fixed(full_rank), np.zeros(len(columns))
    runaway[~aliased] = _runaway(full_rank, solution.shares)
    varying = np.abs(cells.design @ runaway) < 1e-6
    unseen = dependencies(cells.design[varying])
    free = ~np.isin(columns, list(unseen))
    rest = replace(cells, design=cells.design[:, free]).only(varying)
    if cells.groupings and free.any():
        solution = fit_mixed(rest, nodes)
    elif runaway.any():
        solution = _fit_fixed(rest)
    effects = [1 + grouping.slopes.shape[1] for grouping in cells.groupings]
    parameters = int((~aliased).sum()) + sum(count * (count + 1) // 2 for count in effects)
    directions = np.array(list(unseen.values())).reshape(len(unseen), len(columns)).T
    return Regression(solution, free, varying, runaway, directions, aliased, parameters)


def _fit_fixed(cells: Cells) -> Solution:
    """Without random effects. On a large table, statsmodels' GLM would take ten times as long."""
    root = inverse_root((cells.design.T * cells.total) @ cells.design)  # to columns that are unrelated
    design, firsts = cells.design @ root, cells.total - cells.second

    def evaluate(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = design @ weights
        return float(cells.second @ log_expit(log_odds) + firsts @ log_expit(-log_odds)), log_odds

    def spread(log_odds: np.ndarray) -> np.ndarray:
        return inverse_root((design.T * (cells.total * expit(log_odds) * expit(-log_odds))) @ design)

    def propose(_: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
        half, excess = spread(log_odds), cells.second * expit(-log_odds) - firsts * expit(log_odds)
        return half @ (excess @ design @ half)

    tolerance = 1e-10 + 1e-14 * cells.total.sum()  # above the rounding of so large a sum
    weights, log_odds, converged = ascend(evaluate, propose, np.zeros(len(root)), tolerance)
    half = root @ spread(log_odds)
    return Solution(root @ weights, half @ half.T, evaluate(weights)[0], converged, expit(log_odds))


def _runaway(cells: Cells, shares: np.ndarray) -> np.ndarray:
    """The direction in which weights can grow for ever, and only rule out forms that do not occur."""
    never, always = (
        (cells.second == 0) & (shares < UNSEEN),
        (cells.second == cells.total) & (shares > 1 - UNSEEN),
    )
    doubtful = never | always
    if not doubtful.any():
        return np.zeros(cells.design.shape[1])
    scale = np.abs(cells.design).max(axis=0)
    signed = cells.design / scale * np.where(never, -1, 1)[:, None]
    return joint_direction(signed[~doubtful], signed[doubtful], signed=True) / scale
