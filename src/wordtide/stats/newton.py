"""Newton's method within bounds, for every model that is fitted one at a time."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

State = TypeVar("State")
MOST_STEPS = 200
HALVINGS = 0.5 ** np.arange(40)


def ascend(
    evaluate: Callable[[np.ndarray], tuple[float, State]],
    propose: Callable[[np.ndarray, State], np.ndarray],
    start: np.ndarray,
    tolerance: float,
    low: np.ndarray | float = -np.inf,
    high: np.ndarray | float = np.inf,
) -> tuple[np.ndarray, State, bool]:
    """The parameters at a maximum, their state, and whether the search came to rest.

    `evaluate` gives the objective, and a state from which `propose` makes the next step. A step that loses
    is halved, and the search rests once a step gains less than `tolerance`.
    """
    at = start.clip(low, high)
    value, state = evaluate(at)
    for _ in range(MOST_STEPS):
        step = propose(at, state)
        for length in HALVINGS:
            trial = at + length * step
            trial = np.where(
                trial - low < 1e-13, low, np.minimum(trial, high)
            )  # exactly on a bound that is met
            reached, found = evaluate(trial)
            if reached >= value - tolerance:
                break
        else:
            break
        at, state, value, gain = trial, found, reached, reached - value
        if gain < tolerance:
            return at, state, True
    return at, state, False


def bounded_step(
    score: np.ndarray, information: np.ndarray, below: np.ndarray, above: np.ndarray | float = np.inf
) -> np.ndarray:
    """Climbs the quadratic approximation, holding each parameter that uses up its room `below` or `above`."""
    if np.isinf(below).all() and np.isinf(above).all():
        return np.linalg.solve(information, score)
    step, moving = np.zeros_like(score), np.where(score > 0, above, -below) > 0
    moving |= (below < 0) & (above > 0)
    while moving.any():
        move = np.zeros_like(step)
        move[moving] = np.linalg.solve(information[moving][:, moving], (score - information @ step)[moving])
        limit = (step + move).clip(below, above)
        blocked = np.flatnonzero(moving & (limit != step + move))
        if not len(blocked):
            return step + move
        reach = (limit - step)[blocked] / move[blocked]
        step += reach.min() * move
        stop = blocked[reach.argmin()]
        step[stop], moving[stop] = limit[stop], False
    return step


def inverse_root(information: np.ndarray) -> np.ndarray:
    """R, such that R R' is the inverse. A direction with no information gets a vast variance."""
    scale = np.sqrt(np.maximum(information.diagonal(), 1e-100))
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    return vectors / np.sqrt(np.maximum(values, 1e-14)) / scale[:, None]
