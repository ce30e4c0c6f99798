"""The logistic line of every word in a block: log odds = intercept + slope x time."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from wordtide.stats.scan.grid import Grid, Grids
from wordtide.stats.scan.newton import maximise
from wordtide.stats.scan.rows import first_and_last, ratio


@dataclass(frozen=True)
class TrendLines:
    """Each word's straight line in log odds over time."""

    intercept: np.ndarray
    slope: np.ndarray
    centre: np.ndarray  # the time at which the line's height is best known
    separated: np.ndarray  # the plain estimate is infinite, so this is Firth's

    def log_odds(self, time: np.ndarray) -> np.ndarray:
        """Words x times."""
        return self.intercept[:, None] + self.slope[:, None] * time


def fit_lines(counts: np.ndarray, tokens: np.ndarray, grids: Grids) -> TrendLines:
    """`counts` is words x periods. `tokens` is the same, or one row for all the words."""
    observed = counts @ np.vander(grids.exact.time, 2, increasing=True)
    separated = _is_separated(counts > 0, counts < (1 - 1e-12) * tokens)  # weighted tokens are inexact

    def solve(grid: Grid, words: np.ndarray) -> np.ndarray:
        sizes = np.broadcast_to(grid.gather(tokens), (len(counts), len(grid.time)))
        return _solve(observed[words], sizes[words], separated[words], grid)

    slope, intercept, centre = grids.fit(solve, len(counts)).T
    return TrendLines(intercept, slope, centre, separated)


def _solve(observed: np.ndarray, tokens: np.ndarray, separated: np.ndarray, grid: Grid) -> np.ndarray:
    """Slope, intercept and centre, from each word's count and its sum of dates."""
    time, powers = grid.time, np.vander(grid.time, 3, increasing=True)

    def evaluate(words: np.ndarray, line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        log_odds = line @ powers[:, :2].T
        odds = np.exp(np.clip(log_odds, -300, 300))
        size = tokens[words]
        height = np.einsum("ij,ij->i", line, observed[words])
        height -= np.einsum("ij,ij->i", size, np.maximum(np.log1p(odds), log_odds))
        miss = 1 / (1 + odds)
        expected = size * odds * miss
        weight = expected * miss
        mass, first, second = (weight @ powers).T
        centre = ratio(first, mass)
        spread = second - first * centre
        score = observed[words] - expected @ powers[:, :2]
        if (firth := separated[words]).any():
            away = (time - centre[firth, None]) ** 2
            spread[firth] = (weight[firth] * away).sum(axis=1)
            leverage = ratio(weight[firth], mass[firth, None])
            leverage += ratio(weight[firth] * away, spread[firth, None])
            score[firth] += (leverage * (miss[firth] - 0.5)) @ powers[:, :2]
            height[firth] += np.log(np.maximum(mass * spread, 1e-300)[firth]) / 2
        slope = ratio(score[:, 1] - centre * score[:, 0], spread)
        step = np.column_stack([ratio(score[:, 0], mass) - centre * slope, slope])
        step[np.abs(line[:, 1]) > grid.steepest] = 0
        # Far from the top a full step can leap to where the word's chances underflow.
        longest = 4 + np.abs(line[:, 1])
        return height, step / np.maximum(1, np.abs(step).max(axis=1) / longest)[:, None]

    level = np.log((observed[:, 0] + 0.5) / (tokens.sum(axis=1) - observed[:, 0] + 0.5))
    line = maximise(evaluate, np.column_stack([level, np.zeros_like(level)]))
    p = expit(line @ powers[:, :2].T)
    mass, first = ((tokens * p * (1 - p)) @ powers[:, :2]).T
    return np.column_stack([line[:, 1], line[:, 0], ratio(first, mass)])


def _is_separated(hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
    """Whether one date has all the word's occurrences on one side, and all other tokens on the other."""
    (first_hit, last_hit), (first_miss, last_miss) = first_and_last(hits), first_and_last(misses)
    return (last_miss <= first_hit) | (last_hit <= first_miss) | ~hits.any(axis=1) | ~misses.any(axis=1)
