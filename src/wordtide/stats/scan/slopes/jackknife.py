"""Standard errors of the logistic lines, from how far each moves when part of the corpus is left out."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grid import Grid
from wordtide.stats.scan.grouping import Groups, cross_table, crossed, members
from wordtide.stats.scan.rows import ratio


@dataclass(frozen=True)
class Fit:
    """Some words' counts beside their fitted lines."""

    counts: sparse.csr_array  # words x documents
    dated: sparse.csr_array  # the same, times each document's time
    totals: np.ndarray  # strata x words
    levels: np.ndarray  # strata x words
    centre: np.ndarray
    grid: Grid
    terms: list[np.ndarray]  # dates x words: p, p t, w, w t, w t^2, with w = p (1 - p) and t from `centre`


class Jackknife:
    """Leaves out one fold of the documents at a time, and takes one Newton step from the full fit."""

    def __init__(self, design: Design, fold: np.ndarray, widening: float = 1.0) -> None:
        self.widening = widening
        piece = crossed(fold, design.strata)  # a fold's part of a stratum
        member = members(piece)
        self.pieces, self.stratum = Groups(piece), design.strata[member]
        ones, places = np.ones(len(member)), np.arange(len(member))
        self.by_stratum = cross_table(ones, self.stratum, places)
        self.by_fold = cross_table(ones, fold[member], places)
        self.folds = self.by_fold.shape[0]
        tokens = cross_table(design.documents.tokens, piece, design.documents.period)
        self.tokens = {grid: grid.gather(tokens) for grid in (design.grids.coarse, design.grids.exact)}

    def errors(self, fit: Fit) -> np.ndarray:
        """Standard errors of the level and the slope, never less than independent tokens would give."""
        by_fold, stratum, levels = self.by_fold, self.stratum, fit.levels[self.stratum]
        expected, expected_dates, *weights = (self.tokens[fit.grid] @ term * levels for term in fit.terms)
        counts, dates = (self.pieces.pool(rows).T.copy() for rows in (fit.counts, fit.dated))
        excess = counts - expected
        dated_excess = dates - counts * fit.centre - expected_dates

        whole = [self.by_stratum @ weight for weight in weights]
        mass, first, second = (total[stratum] - part for total, part in zip(whole, weights, strict=True))
        mass *= mass >= (1e-9 * whole[0])[stratum]
        spread = whole[2] - whole[1] * ratio(whole[1], whole[0])
        mean = ratio(first, mass)
        pull = by_fold @ ((dated_excess - mean * excess) * (mass > 0))
        # Refitting the level scales what is left of the fit to what is left of the count.
        total = (fit.totals + 0.5)[stratum]
        scale = ratio(total - counts, total - expected)
        lost = by_fold @ (spread[stratum] - scale * (second - first * mean))
        information = np.stack([whole[0].sum(axis=0), spread.sum(axis=0)])
        left = information[:, None] - np.stack([by_fold @ weights[0], lost])
        left[left < 1e-9 * information[:, None]] = 0
        moves = ratio(np.stack([by_fold @ excess, pull]), left)
        variance = moves.var(axis=1) * (self.folds - 1) * self.widening
        return np.sqrt(np.maximum(variance, ratio(np.ones(1), information, otherwise=np.nan)))
