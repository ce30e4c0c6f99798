"""95% intervals for the logistic lines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, ndtri, stdtrit

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import time_blocks
from wordtide.stats.scan.rows import cells
from wordtide.stats.scan.significance.correlation import Inflation
from wordtide.stats.scan.significance.trend import LEVEL
from wordtide.stats.scan.slopes.jackknife import Fit, Jackknife
from wordtide.stats.scan.slopes.logistic import TrendLines
from wordtide.stats.scan.tally import Tally

if TYPE_CHECKING:
    from wordtide.stats.scan.standardise import Exposure

TIME_BLOCKS = 12
CLUSTER_FOLDS = 40
FEWEST_FOLDS = 3


@dataclass(frozen=True)
class Margins:
    """Half-widths of 95% intervals, on the fits' time scale. NaN where nothing can be left out."""

    level: np.ndarray  # of the log odds at the line's centre
    slope: np.ndarray
    slope_se: np.ndarray
    slope_df: np.ndarray


class Intervals:
    """The wider of two jackknives: over groups of clusters, and over blocks of time if there are enough.

    The second is widened for the `correlation` between neighbouring periods.
    """

    def __init__(self, design: Design, correlation: float) -> None:
        documents = design.documents
        self.grids = design.grids
        self.jackknives = []
        # Lone documents each lie in one block of time, so with enough blocks they need no jackknife of their own.
        nested = design.cluster_count == len(documents.id) and len(design.time) >= TIME_BLOCKS
        if design.cluster_count >= FEWEST_FOLDS and not nested:
            self.jackknives.append(Jackknife(design, design.folds(CLUSTER_FOLDS)))
        if design.tests_periods:
            block = time_blocks(design.tokens, TIME_BLOCKS)[documents.period]
            widening = float(Inflation(len(design.time), TIME_BLOCKS).at(correlation))
            self.jackknives.append(Jackknife(design, block, widening))

    def margins(self, tally: Tally, exposure: Exposure, lines: TrendLines) -> Margins:
        """The margins of error of these lines, by jackknife; NaN where there can be none."""
        count = len(lines.slope)
        if not self.jackknives:
            return Margins(*np.full((4, count), np.nan))
        errors = np.empty((len(self.jackknives), 2, count))
        for grid, words in self.grids.suiting(lines.slope):
            counts = tally.by_document if len(words) == count else tally.by_document[words]
            chances = expit(lines.intercept[words, None] + lines.slope[words, None] * grid.time)
            fit = Fit(cells(counts), cells(exposure.levels[words]), lines.centre[words], chances)
            errors[:, :, words] = [jackknife.errors(fit, grid) for jackknife in self.jackknives]
        df = np.array([jackknife.folds - 1.0 for jackknife in self.jackknives])
        margins = errors * stdtrit(df, 0.975)[:, None, None]
        widest = margins[:, 1].argmax(axis=0)
        level, slope = margins.max(axis=0)
        slope_df = np.where(np.isnan(slope), np.nan, df[widest])
        return Margins(level, slope, errors[widest, 1, np.arange(count)], slope_df)


def in_step_with_test(slope: np.ndarray, margin: np.ndarray, p: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The ends of each slope's interval, which leaves out zero just where the test finds a trend.

    Where no one slope fits a word's course, the jackknife and the test can disagree. The end nearer to zero is then
    the one that the test implies (Miettinen 1976).
    """
    size = np.abs(slope)
    implied = size * -ndtri(LEVEL / 2) / np.maximum(-ndtri(p / 2), 1)
    disagree = ((p < LEVEL) != (margin < size)) & ~np.isnan(p + margin)
    inner = np.where(disagree, implied, margin)
    return slope - np.where(slope > 0, inner, margin), slope + np.where(slope > 0, margin, inner)
