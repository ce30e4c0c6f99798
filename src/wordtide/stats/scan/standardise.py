"""Holding the mix of groups constant, for `corpus.adjust`.

A word is given a level in each group and one trend for all groups. A period's tokens are each weighted by the
word's level in their group. The slope is fitted against that `exposure`. Rates are counts over `standard_tokens`,
which are weighted more cautiously: they are the rates that the periods would have had with the whole corpus's mix.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grid import Grid
from wordtide.stats.scan.newton import maximise
from wordtide.stats.scan.rows import for_products, ratio
from wordtide.stats.scan.slopes.logistic import TrendLines
from wordtide.stats.scan.tally import Tally

STEEPEST = 500.0  # log odds over the whole span; e to the half of this is still a number
# A group in which fewer occurrences are expected says next to nothing about the word's level there: one that did
# occur would put it thousands of times too high. It is made up to this many, at the word's average level.
LEAST_EXPECTED = 1.0
# Times the word's highest raw rate. More is a guess about text that the corpus lacks. Just under three, so that
# no rounding carries a rate over that.
MOST_TIMES = 2.95


@dataclass(frozen=True)
class Exposure:
    """What the slopes are fitted against."""

    levels: np.ndarray  # words x strata: the word's count over what its trend alone would give
    tokens: np.ndarray  # words x periods, or one row for all the words
    one_sided: np.ndarray  # in every stratum, the word is seen only at the start, or in every one at the end


def exposure(tally: Tally, design: Design) -> Exposure:
    """Each word's levels, from a Poisson regression on the date and the groups."""
    tokens, counts = design.stratum_tokens, tally.by_stratum
    if tokens.shape[0] == 1 or not design.span:
        return Exposure(np.ones_like(counts), design.tokens[None], np.zeros(len(counts), dtype=bool))
    time = design.time - 0.5
    dates = tally.by_period @ time
    first, last = time[tokens.indices[tokens.indptr[:-1]]], time[tokens.indices[tokens.indptr[1:] - 1]]
    gap = np.diff(time).min()
    at_start, at_end = dates - counts @ first < gap / 2, counts @ last - dates < gap / 2
    # Moving half an occurrence inwards is what Firth's correction comes to at an edge.
    dates += gap / 2 * (at_start * 1.0 - at_end)
    fits = design.grids.fit(
        lambda grid, words: _poisson(counts[words], dates[words], tokens, grid), len(dates)
    )
    levels = fits[:, 1:]
    return Exposure(levels, np.maximum(levels @ tokens, tally.by_period), at_start != at_end)


def standard_tokens(tally: Tally, slopes: np.ndarray, design: Design) -> np.ndarray:
    """Words x periods: what counts are divided by to standardise them. Without `adjust`, one row of plain tokens.

    `slopes` are in log odds over the whole span. A period has 0 if it has only groups that never use the word.
    """
    tokens = design.stratum_tokens
    if tokens.shape[0] == 1 or not design.span:
        return design.tokens[None]
    growth = np.exp(np.nan_to_num(slopes).clip(-STEEPEST, STEEPEST)[:, None] * (design.time - 0.5))
    growth *= (tally.total / (growth @ design.tokens))[:, None]
    expected = growth @ for_products(tokens.T)
    made_up = np.maximum(expected, LEAST_EXPECTED)
    levels = (tally.by_stratum + made_up - expected) / made_up
    mean = levels @ design.stratum_sizes / design.tokens.sum()
    least = ratio(tally.by_period, _ceiling(tally, design)[:, None])
    return np.maximum(levels @ for_products(tokens) / mean[:, None], least)


def standard_lines(lines: TrendLines, tally: Tally, tokens: np.ndarray, design: Design) -> TrendLines:
    """The lines, moved up or down to run through the rates of these `standard_tokens`, but under their ceiling."""
    if len(design.stratum_sizes) == 1:
        return lines
    fitted = np.einsum("ij,ij->i", *np.broadcast_arrays(expit(lines.log_odds(design.time)), tokens))
    through = lines.intercept + np.log(ratio(tally.total, fitted * (tally.total > 0), otherwise=1))
    ceiling = np.where(tally.total > 0, _ceiling(tally, design), 1)
    return replace(lines, intercept=np.minimum(through, logit(ceiling) - lines.slope.clip(0)))


def _ceiling(tally: Tally, design: Design) -> np.ndarray:
    return np.minimum(MOST_TIMES * (tally.by_period / design.tokens).max(axis=1), 1)


def _poisson(counts: np.ndarray, dates: np.ndarray, tokens: sparse.csr_array, grid: Grid) -> np.ndarray:
    """Each word's slope, then its level in each stratum. The levels are profiled out of the regression."""
    time, steepest = grid.time - 0.5, min(STEEPEST, grid.steepest)
    by_date = for_products(grid.gather(tokens).T)

    def evaluate(words: np.ndarray, slope: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        seen, growth = counts[words], np.exp(slope * time)
        mass = growth @ by_date
        mean = (growth * time) @ by_date / mass
        variance = (growth * time**2) @ by_date / mass - mean**2
        information = np.einsum("ij,ij->i", seen, variance)
        information[information < 1e-12 * seen.sum(axis=1)] = 0
        step = ratio(dates[words] - np.einsum("ij,ij->i", seen, mean), information)[:, None]
        height = slope[:, 0] * dates[words] - np.einsum("ij,ij->i", seen, np.log(mass))
        return height, np.clip(slope + step, -steepest, steepest) - slope

    slope = maximise(evaluate, np.zeros((len(counts), 1)))
    mass = np.exp(slope * time) @ by_date
    return np.hstack(
        [slope, ratio(counts / mass, ratio(counts.sum(axis=1), mass.sum(axis=1))[:, None], otherwise=1)]
    )
