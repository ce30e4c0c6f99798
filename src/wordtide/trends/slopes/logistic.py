"""The logistic line of every word in a block: log odds = intercept + slope x time."""

from dataclasses import dataclass

import numpy as np

from wordtide.trends.newton import maximise
from wordtide.trends.rows import first_and_last, ratio


@dataclass(frozen=True)
class Lines:
    intercept: np.ndarray
    slope: np.ndarray
    separated: np.ndarray  # the plain estimate is infinite, so this is Firth's

    def log_odds(self, time: np.ndarray) -> np.ndarray:
        return self.intercept[:, None] + self.slope[:, None] * time


def fit_lines(counts: np.ndarray, tokens: np.ndarray, time: np.ndarray) -> Lines:
    """`counts` and `tokens` are words x periods, and `time` ascends from 0 to 1."""
    powers = np.vander(time, 4, increasing=True)
    observed = counts @ powers[:, :2]
    separated = _is_separated(counts > 0, counts < tokens)

    def evaluate(words: np.ndarray, line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        log_odds = line @ powers[:, :2].T
        odds = np.exp(np.clip(log_odds, -300, 300))
        size = tokens[words]
        height = np.einsum("ij,ij->i", line, observed[words])
        height -= np.einsum("ij,ij->i", size, np.maximum(np.log1p(odds), log_odds))
        miss = 1 / (1 + odds)
        expected = size * odds * miss
        weight = expected * miss
        mass, first, second = (weight @ powers[:, :3]).T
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
        # Far from the top a full step can leap to where the word's chances underflow.
        longest = 4 + np.abs(line[:, 1])
        return height, step / np.maximum(1, np.abs(step).max(axis=1) / longest)[:, None]

    level = np.log((observed[:, 0] + 0.5) / (tokens.sum(axis=1) - observed[:, 0] + 0.5))
    intercept, slope = maximise(evaluate, np.column_stack([level, np.zeros_like(level)])).T
    return Lines(intercept, slope, separated)


def _is_separated(hits: np.ndarray, misses: np.ndarray) -> np.ndarray:
    """Whether one date has all the word's occurrences on one side, and all other tokens on the other."""
    (first_hit, last_hit), (first_miss, last_miss) = first_and_last(hits), first_and_last(misses)
    return (last_miss <= first_hit) | (last_hit <= first_miss) | ~hits.any(axis=1) | ~misses.any(axis=1)
