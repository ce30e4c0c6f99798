"""95% intervals for the logistic lines, from how far each moves when part of the corpus is left out."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, stdtrit

from wordtide.trends.correlation import Inflation
from wordtide.trends.design import Design
from wordtide.trends.grouping import cross_table, crossed, group_means, pooled, starts, time_blocks
from wordtide.trends.rows import ratio
from wordtide.trends.slopes.logistic import Lines
from wordtide.trends.standardise import Exposure
from wordtide.trends.tally import Tally

TIME_BLOCKS = 12
CLUSTER_FOLDS = 40
FEWEST_FOLDS = 3


@dataclass(frozen=True)
class Margins:
    """Half-widths of 95% intervals, on the fits' time scale. NaN where nothing can be left out."""

    centre: np.ndarray  # the time at which the line's height is best known
    level: np.ndarray  # of the log odds there
    slope: np.ndarray
    slope_se: np.ndarray
    slope_df: np.ndarray


@dataclass(frozen=True)
class _Fit:
    tally: Tally
    dated: sparse.csr_array  # words x documents: count x time
    levels: np.ndarray  # strata x words
    terms: (
        np.ndarray
    )  # periods x 5 x words: p, p t, w, w t, w t^2, where w = p (1 - p) and t is from `centre`
    centre: np.ndarray


class _Jackknife:
    """Leaves out one fold of the documents at a time, and takes one Newton step from the full fit."""

    def __init__(self, design: Design, fold: np.ndarray, widening: float = 1.0) -> None:
        self.widening = widening
        self.folds = int(fold.max()) + 1
        self.piece = crossed(fold, design.strata)  # a fold's part of a stratum
        member = np.unique(self.piece, return_index=True)[1]
        self.stratum, self.starts = design.strata[member], starts(fold[member])
        self.tokens = cross_table(design.documents.tokens, self.piece, design.documents.period)
        self.by_stratum = cross_table(np.ones(len(member)), self.stratum, np.arange(len(member)))

    def errors(self, fit: _Fit) -> np.ndarray:
        """Standard errors of the level and the slope, never less than independent tokens would give."""
        pieces, (periods, kinds, words) = len(self.stratum), fit.terms.shape
        sums = (self.tokens @ fit.terms.reshape(periods, -1)).reshape(pieces, kinds, words)
        sums *= fit.levels[self.stratum, None]
        whole = (self.by_stratum @ sums.reshape(pieces, -1)).reshape(len(fit.levels), kinds, words)[:, 2:]
        counts = pooled(fit.tally.by_document, self.piece, pieces).T
        excess = counts - sums[:, 0]
        dated_excess = pooled(fit.dated, self.piece, pieces).T - counts * fit.centre - sums[:, 1]

        mass, first, second = (whole[self.stratum] - sums[:, 2:]).transpose(1, 0, 2)
        mass[mass < 1e-9 * whole[self.stratum, 0]] = 0
        spread = whole[:, 2] - whole[:, 1] * ratio(whole[:, 1], whole[:, 0])
        mean = ratio(first, mass)
        pull = self._by_fold(np.where(mass > 0, dated_excess - mean * excess, 0))
        # Refitting the level scales what is left of the fit to what is left of the count.
        total = fit.tally.by_stratum.T[self.stratum]
        scale = ratio(total - counts + 0.5, total - sums[:, 0] + 0.5)
        lost = self._by_fold(spread[self.stratum] - scale * (second - first * mean))
        information = np.stack([whole[:, 0].sum(axis=0), spread.sum(axis=0)])
        left = information[:, None] - np.stack([self._by_fold(sums[:, 2]), lost])
        left[left < 1e-9 * information[:, None]] = 0
        moves = ratio(np.stack([self._by_fold(excess), pull]), left)
        variance = moves.var(axis=1) * (self.folds - 1) * self.widening
        return np.sqrt(np.maximum(variance, ratio(np.ones(1), information, otherwise=np.nan)))

    def _by_fold(self, values: np.ndarray) -> np.ndarray:
        return values if len(values) == self.folds else np.add.reduceat(values, self.starts, axis=0)


class Intervals:
    """The wider of two jackknives: over groups of clusters, and over blocks of time if there are enough."""

    def __init__(self, design: Design) -> None:
        documents = design.documents
        self.time, self.document_time = design.time, design.time[documents.period]
        order = group_means(self.document_time, documents.tokens, design.clusters).argsort(kind="stable")
        self.jackknives = []
        nested = design.cluster is None and design.tests_periods  # each document lies in one block of time
        if design.cluster_count >= FEWEST_FOLDS and not nested:
            self.jackknives.append(_Jackknife(design, order.argsort()[design.clusters] % CLUSTER_FOLDS))
        if design.tests_periods:
            block = time_blocks(design.tokens, TIME_BLOCKS)[documents.period]
            widening = float(Inflation(len(self.time), TIME_BLOCKS).at(design.correlation))
            self.jackknives.append(_Jackknife(design, block, widening))
        self.size = max((len(jackknife.stratum) for jackknife in self.jackknives), default=0)

    def margins(self, tally: Tally, exposure: Exposure, lines: Lines) -> Margins:
        p = expit(lines.log_odds(self.time))
        w = p * (1 - p)
        centre = ratio((w * exposure.tokens) @ self.time, (w * exposure.tokens).sum(axis=1))
        if not self.jackknives:
            return Margins(centre, *np.full((4, len(centre)), np.nan))
        rows, t = tally.by_document, self.time - centre[:, None]
        dated = sparse.csr_array(
            (rows.data * self.document_time[rows.indices], rows.indices, rows.indptr), rows.shape
        )
        terms = np.stack([term.T for term in (p, p * t, w, w * t, w * t * t)], axis=1)
        fit = _Fit(tally, dated, exposure.levels.T, np.ascontiguousarray(terms), centre)
        df = np.array([jackknife.folds - 1.0 for jackknife in self.jackknives])
        errors = np.stack([jackknife.errors(fit) for jackknife in self.jackknives])
        margins = errors * stdtrit(df, 0.975)[:, None, None]
        widest = margins[:, 1].argmax(axis=0)
        level, slope = margins.max(axis=0)
        slope_df = np.where(np.isnan(slope), np.nan, df[widest])
        return Margins(centre, level, slope, errors[widest, 1, np.arange(len(centre))], slope_df)
