"""What a gap between groups does over time: what its fitted line says, if its first and last eras bear that out."""

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.comparisons.eras import era_rates, shared_eras
from wordtide.analyses.comparisons.groups import Comparison, Contrast
from wordtide.analyses.subjects import Subjects
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.significance.trend import LEVEL

FEWEST_USES = 10  # in an era, for its rates to show a gap: "0 against 0" shows none
FAR_WIDER = 2  # times the ratio of the rates at either end
UNNAMED = "changes"  # the line moves, but the eras take another course


def gap_courses(
    table: pd.DataFrame, comparison: Comparison, subjects: Subjects, era: np.ndarray
) -> np.ndarray:
    """For each row of `Comparison.tested`; '' where no change is shown."""
    courses = np.full(len(table), "", object)
    for group, contrast in comparison.contrasts.items():
        rows = np.flatnonzero((table["group"] == group) & (table["gap_q"] < LEVEL))
        if len(rows):
            fitted = gap_course(*table[["gap_start", "gap_end"]].to_numpy(float)[rows].T)
            courses[rows] = borne_out(
                fitted, contrast, subjects.counts(table["token"].iloc[rows].tolist()), era
            )
    return courses


def borne_out(
    fitted: np.ndarray, contrast: Contrast, counts: sparse.csc_array, era: np.ndarray
) -> np.ndarray:
    """Each word's fitted course, unless its first and last eras gainsay that."""
    (first, last), gaps = end_eras(contrast, counts, era)
    return np.where((first == last) | (gap_course(*gaps) == fitted), fitted, UNNAMED)


def end_eras(contrast: Contrast, counts: sparse.csc_array, era: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the first and last era with enough uses (the same, if under two have), and the gaps in them."""
    eras = shared_eras(contrast, era)
    if not len(eras):
        return np.zeros((2, counts.shape[1]), int), np.zeros((2, counts.shape[1]))
    enough = _has_enough(contrast, counts, era)
    first = enough.argmax(axis=0)
    ends = np.array([first, np.where(enough.any(axis=0), len(eras) - 1 - enough[::-1].argmax(axis=0), first)])
    ours, theirs = era_rates(contrast, counts, era)
    return eras[ends], np.take_along_axis(ratio(ours - theirs, ours + theirs), ends, axis=0)


def widest_era(contrast: Contrast, counts: sparse.csc_array, era: np.ndarray) -> int | None:
    """For one word with `end_eras`: the era with the greatest ratio, if those two would hide a far wider gap."""
    enough = _has_enough(contrast, counts, era)[:, 0]
    lower, higher = np.sort(era_rates(contrast, counts, era)[:, enough, 0], axis=0)
    likeness, gap = lower / higher, higher - lower
    # A ratio alone can be vast where the word is rare.
    wider = np.flatnonzero((FAR_WIDER * likeness < likeness[[0, -1]].min()) & (gap > gap[[0, -1]].max()))
    return int(shared_eras(contrast, era)[enough][wider[likeness[wider].argmin()]]) if len(wider) else None


def _has_enough(contrast: Contrast, counts: sparse.csc_array, era: np.ndarray) -> np.ndarray:
    """`shared_eras` x words."""
    eras = shared_eras(contrast, era)
    return ((era == eras[:, None]) & contrast.shared).astype(float) @ counts >= FEWEST_USES


def gap_course(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A gap reverses if it changes sides, and neither end is under a third as wide as the other."""
    narrower, wider = np.sort(np.abs([start, end]), axis=0)
    reverses = (start * end < 0) & (narrower > wider / 3)
    return np.select([reverses, np.abs(end) > np.abs(start)], ["reverses", "opens"], "closes")
