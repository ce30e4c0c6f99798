"""Holding the mix of groups constant, for `corpus.adjust`.

A word is given a level in each group and one trend for all groups. A period's tokens are each weighted by the
word's level in their group. The slope is fitted against that `exposure`. Rates are counts over `standard_tokens`,
which are weighted more cautiously: they are the rates that the periods would have had with the whole corpus's mix.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from wordtide.compiled import compiled
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grid import Grid
from wordtide.stats.scan.newton import maximise
from wordtide.stats.scan.rows import Cells, cells, dense_product, for_products, ratio, with_values
from wordtide.stats.scan.slopes.logistic import TrendLines
from wordtide.stats.scan.tally import Tally

STEEPEST = 500.0  # log odds over the whole span; e to the half of this is still a number
# A group in which fewer occurrences are expected says next to nothing about the word's level there: one that did
# occur would put it thousands of times too high. It is made up to this many, at the word's average level.
LEAST_EXPECTED = 1.0
# Times the word's highest raw rate. More is a guess about text that the corpus lacks. Just under three, so that
# no rounding carries a rate over that.
MOST_TIMES = 2.95
CELLS_AT_ONCE = 50_000  # words x strata: few enough to stay in the processor's cache


@dataclass(frozen=True)
class Exposure:
    """What the slopes are fitted against."""

    levels: (
        sparse.csr_array
    )  # words x strata that have it: the word's count over what its trend alone would give
    tokens: np.ndarray  # words x periods, or one row for all the words
    one_sided: np.ndarray  # in every stratum, the word is seen only at the start, or in every one at the end


def exposure(tally: Tally, design: Design) -> Exposure:
    """Each word's levels, from a Poisson regression on the date and the groups."""
    tokens, counts = design.stratum_tokens, tally.by_stratum
    if tokens.shape[0] == 1 or not design.span:
        return Exposure(counts.sign(), design.tokens[None], np.zeros(len(tally.total), dtype=bool))
    time = design.time - 0.5
    dates = tally.by_period @ time
    first, last = time[tokens.indices[tokens.indptr[:-1]]], time[tokens.indices[tokens.indptr[1:] - 1]]
    gap = np.diff(time).min()
    at_start, at_end = dates - counts @ first < gap / 2, counts @ last - dates < gap / 2
    # Moving half an occurrence inwards is what Firth's correction comes to at an edge.
    dates += gap / 2 * (at_start * 1.0 - at_end)
    slopes = design.grids.fit(
        lambda grid, words: _poisson(counts[words], dates[words], tokens, grid), len(dates)
    )
    growth = np.exp(slopes * time)
    masses = _moments(cells(counts), np.arange(len(dates)), growth, time, cells(tokens))[1]
    means = np.repeat(tally.total / (growth @ design.tokens), np.diff(counts.indptr))
    levels = with_values(counts, counts.data / masses / means)
    weighted = np.where(tally.total[:, None] > 0, dense_product(levels, tokens), design.tokens)
    return Exposure(levels, np.maximum(weighted, tally.by_period), at_start != at_end)


def standard_tokens(tally: Tally, slopes: np.ndarray, design: Design) -> np.ndarray:
    """Words x periods: what counts are divided by to standardise them. Without `adjust`, one row of plain tokens.

    `slopes` are in log odds over the whole span. A period has 0 if it has only groups that never use the word.
    """
    tokens = design.stratum_tokens
    if tokens.shape[0] == 1 or not design.span:
        return design.tokens[None]
    growth = np.exp(np.nan_to_num(slopes).clip(-STEEPEST, STEEPEST)[:, None] * (design.time - 0.5))
    growth *= (tally.total / (growth @ design.tokens))[:, None]
    weighted, table = np.empty_like(growth), for_products(tokens)
    most = max(16, CELLS_AT_ONCE // tokens.shape[0])
    for words in (slice(first, first + most) for first in range(0, len(growth), most)):
        expected = table @ growth[words].T
        made_up = np.maximum(expected, LEAST_EXPECTED)
        levels = (tally.by_stratum[words].T.toarray("C") + made_up - expected) / made_up
        weighted[words] = (table.T @ levels).T
    mean = weighted.sum(axis=1) / design.tokens.sum()
    return np.maximum(weighted / mean[:, None], ratio(tally.by_period, _ceiling(tally, design)[:, None]))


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


def _poisson(counts: sparse.csr_array, dates: np.ndarray, tokens: sparse.csr_array, grid: Grid) -> np.ndarray:
    """Each word's slope, as a column. Its levels in the strata are profiled out of the regression."""
    time, steepest = grid.time - 0.5, min(STEEPEST, grid.steepest)
    seen, totals, by_date = cells(counts), counts.sum(axis=1), cells(grid.gather(tokens))

    def evaluate(words: np.ndarray, slope: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        log_mass, mean, information = _moments(seen, words, np.exp(slope * time), time, by_date)[0]
        information[information < 1e-12 * totals[words]] = 0
        step = ratio(dates[words] - mean, information)[:, None]
        return slope[:, 0] * dates[words] - log_mass, np.clip(slope + step, -steepest, steepest) - slope

    return maximise(evaluate, np.zeros((len(dates), 1)))


@compiled
def _moments(
    counts: Cells, words: np.ndarray, growth: np.ndarray, time: np.ndarray, tokens: Cells
) -> tuple[np.ndarray, np.ndarray]:
    """A stratum's `tokens` by date, times a word's `growth`, have a mass, a mean date and a variance of dates.

    Gives the sums of log mass, mean and variance over each word's occurrences, and the mass for each of `counts`.
    """
    sums, masses = np.zeros((3, len(words))), np.empty(len(counts.values))
    for row, word in enumerate(words):
        for at in range(counts.starts[word], counts.starts[word + 1]):
            stratum = counts.columns[at]
            mass = first = second = 0.0
            for cell in range(tokens.starts[stratum], tokens.starts[stratum + 1]):
                weight, date = (
                    tokens.values[cell] * growth[row, tokens.columns[cell]],
                    time[tokens.columns[cell]],
                )
                mass, first, second = mass + weight, first + weight * date, second + weight * date * date
            masses[at], mean = mass, first / mass
            sums[0, row] += counts.values[at] * np.log(mass)
            sums[1, row] += counts.values[at] * mean
            sums[2, row] += counts.values[at] * (second / mass - mean**2)
    return sums, masses
