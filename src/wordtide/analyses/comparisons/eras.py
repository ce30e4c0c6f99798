"""A comparison era by era, for gaps that open and close again, which no one slope describes."""

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.comparisons.groups import Comparison, Contrast
from wordtide.analyses.subjects import MATTERS, Subjects
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.contrasts.groups import group_contrast
from wordtide.stats.scan.grouping import time_blocks
from wordtide.stats.scan.rows import MILLION
from wordtide.stats.scan.significance.trend import LEVEL

MOST_ERAS = 8
FEWEST = 5  # of a side's documents in an average era; or of its sources, where the sides take turns
COLUMNS = ["group", "token", "era", "dates", "per_million", "other_per_million"]
TESTS = ["log_ratio", "low", "high", "p"]


def eras_of(comparison: Comparison) -> np.ndarray:
    """Each document's era, or -1 outside the dates that are compared. They depend on no word."""
    documents, contrasts = comparison.design.documents, comparison.distinct
    inside = np.any([contrast.shared for contrast in contrasts], axis=0)
    periods, period = np.unique(documents.period[inside], return_inverse=True)
    era = np.full(len(comparison.design.years), -1)
    if len(periods):
        most = np.clip(max(map(_evidence, contrasts)) // FEWEST, 1, MOST_ERAS)
        era[periods] = time_blocks(np.bincount(period, documents.tokens[inside]), most)
    return era[documents.period]


def by_era(comparison: Comparison, era: np.ndarray, subjects: Subjects, names: list[str]) -> pd.DataFrame:
    """A row for each contrast, name and era in which both sides wrote: observed rates, a test, and a verdict."""
    counts, repeats, parts = subjects.counts(names), subjects.repeats(names), []
    for contrast in comparison.distinct if names else ():
        for number in range(era.max() + 1):
            side = contrast.side * contrast.shared * (era == number)
            if 1 in side and -1 in side:
                table = group_contrast(names, counts, comparison.design, side, repeats)
                table[COLUMNS[-2:]] = observed(contrast, counts, era == number).T
                parts.append(
                    table.assign(group=contrast.group, era=number + 1, dates=contrast.dates(side != 0))
                )
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=COLUMNS + TESTS)
    table = table[COLUMNS + TESTS].assign(q=benjamini_hochberg(table["p"]))
    shown, alike = table["q"] < LEVEL, np.maximum(-table["low"], table["high"]) < np.log2(MATTERS)
    table["verdict"] = np.select(
        [shown & (table["log_ratio"] > 0), shown, alike], ["more", "less", "alike"], "unclear"
    )
    return table.sort_values(["group", "token", "era"], ignore_index=True)


def observed(contrast: Contrast, counts: sparse.csc_array, chosen: np.ndarray) -> np.ndarray:
    """Two rows of rates per million in these documents, if compared: the group's, and the other side's."""
    sides = np.array([chosen & contrast.shared & (contrast.side == each) for each in (1, -1)], float)
    return MILLION * (sides @ counts) / (sides @ contrast.design.documents.tokens)[:, None]


def era_rates(contrast: Contrast, counts: sparse.csc_array, era: np.ndarray) -> np.ndarray:
    """Sides x `shared_eras` x words: the `observed` rates."""
    return np.stack([observed(contrast, counts, era == each) for each in shared_eras(contrast, era)], axis=1)


def shared_eras(contrast: Contrast, era: np.ndarray) -> np.ndarray:
    """Those in which both sides wrote."""
    return np.intersect1d(*(era[contrast.shared & (contrast.side == each)] for each in (1, -1)))


def _evidence(contrast: Contrast) -> int:
    if contrast.turns:
        return min(contrast.sources)
    return min(int((contrast.shared & (contrast.side == each)).sum()) for each in (1, -1))
