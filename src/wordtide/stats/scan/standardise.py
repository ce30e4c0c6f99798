"""Holding the mix of groups constant, for `corpus.adjust`.

A word is given a level in each group and one trend for all groups. A period's exposure is its tokens, each
weighted by the word's level in that token's group, so count / exposure is the rate that the period would
have had with the whole corpus's mix.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grid import Grid
from wordtide.stats.scan.newton import maximise
from wordtide.stats.scan.rows import for_products, ratio
from wordtide.stats.scan.tally import Tally

STEEPEST = 500.0  # log odds over the whole span; e to the half of this is still a number
MILLION = 1e6


@dataclass(frozen=True)
class Exposure:
    levels: np.ndarray  # words x strata, averaging one over the corpus's tokens
    tokens: np.ndarray  # words x periods, or one row for all the words
    one_sided: np.ndarray  # in every stratum, the word is seen only at the start, or in every one at the end


def exposure(tally: Tally, design: Design) -> Exposure:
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
    sizes = tokens.sum(axis=1)
    levels = ratio(levels, (levels @ sizes / sizes.sum())[:, None], otherwise=1)
    return Exposure(levels, np.maximum(levels @ tokens, tally.by_period), at_start != at_end)


def standardised_rates(counts: sparse.csc_array, design: Design) -> np.ndarray:
    """Words x periods, per million, from documents x words. Without `adjust` they are the plain rates.

    NaN where a period has none of the groups that ever use the word.
    """
    tally = Tally.of(counts, design)
    return MILLION * ratio(tally.by_period, exposure(tally, design).tokens, otherwise=np.nan)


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
    return np.hstack([slope, ratio(counts, np.exp(slope * time) @ by_date)])
