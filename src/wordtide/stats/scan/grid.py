"""Summing a smooth curve over thousands of periods from its height at a few hundred dates.

The fits need sums of tokens x curve(date). Within a short panel of time, the curve equals the polynomial
through a dozen of its points, to the precision of the arithmetic. So the periods' tokens can be shared out
among those points once, for all curves. Only a very steep curve needs the periods themselves.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander
from scipy import sparse

PANELS, POINTS = 24, 12
STEEPEST = 20.0  # log odds over the whole span, up to which the polynomials are right to 13 digits


@dataclass(frozen=True, eq=False)
class Grid:
    """Dates that stand in for the periods, for lines no steeper than `steepest`."""

    time: np.ndarray
    shares: sparse.csr_array | None = None  # periods x dates; none where the dates are the periods'
    steepest: float = np.inf

    def gather(self, by_period: Any) -> Any:
        """Rows x dates, from rows x periods, dense or sparse."""
        return by_period if self.shares is None else by_period @ self.shares


class Grids:
    """The grids for periods whose `time` ascends from 0 to 1. Each word is given the coarsest that suits it."""

    def __init__(self, time: np.ndarray) -> None:
        self.exact = Grid(time)
        self.coarse = _panels(time) if len(time) > PANELS * POINTS else self.exact

    def fit(self, solve: Callable[[Grid, np.ndarray], np.ndarray], words: int) -> np.ndarray:
        """`solve` gives a row for each of some words, with the slope first. It may stop at the grid's steepest."""
        rows = solve(self.coarse, np.arange(words))
        if len(steep := np.flatnonzero(~self._is_gentle(rows[:, 0]))):
            rows[steep] = solve(self.exact, steep)
        return rows

    def suiting(self, slopes: np.ndarray) -> Iterator[tuple[Grid, np.ndarray]]:
        """Each grid that is needed, with its words."""
        gentle = self._is_gentle(slopes)
        for grid, chosen in ((self.coarse, gentle), (self.exact, ~gentle)):
            if chosen.any():
                yield grid, np.flatnonzero(chosen)

    def _is_gentle(self, slopes: np.ndarray) -> np.ndarray:
        return np.abs(slopes) < 0.99 * self.coarse.steepest


def _panels(time: np.ndarray) -> Grid:
    points, panel = chebpts1(POINTS), np.minimum(time * PANELS, PANELS - 1).astype(int)
    within = 2 * (time * PANELS - panel) - 1
    shares = chebvander(within, POINTS - 1) @ np.linalg.inv(chebvander(points, POINTS - 1))
    cells = np.arange(len(time)).repeat(POINTS), (POINTS * panel[:, None] + np.arange(POINTS)).ravel()
    dates = (np.arange(PANELS)[:, None] + (points + 1) / 2).ravel() / PANELS
    return Grid(dates, sparse.csr_array((shares.ravel(), cells), (len(time), len(dates))), STEEPEST)
