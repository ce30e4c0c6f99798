"""Newton's method for many small, separate problems at once."""

from collections.abc import Callable

import numpy as np

MOST_STEPS = 300
CLOSE_ENOUGH = 1e-8

# (which problems, their parameters) -> (the objective of each, its Newton step)
Evaluate = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


def maximise(evaluate: Evaluate, start: np.ndarray) -> np.ndarray:
    """A row a problem. Each halves its own steps and stops in its own time, so none depends on another."""
    best, active = start.copy(), np.arange(len(start))
    height, step = evaluate(active, best)
    for _ in range(MOST_STEPS):
        arrived = (np.abs(step[active]) <= CLOSE_ENOUGH * (1 + np.abs(best[active]))).all(axis=1)
        best[active[arrived]] += step[active[arrived]]
        active = active[~arrived]
        if not len(active):
            break
        trial = best[active] + step[active]
        new_height, new_step = evaluate(active, trial)
        better = new_height >= height[active] - 1e-12 * np.abs(height[active])
        moved = active[better]
        best[moved], height[moved], step[moved] = trial[better], new_height[better], new_step[better]
        step[active[~better]] /= 2
    return best
