"""The frequency increment test of selection against drift (Feder et al. 2014; Newberry et al. 2017)."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr
from scipy.stats import shapiro

from wordtide.stats.curves.counts import FormCounts, combine, sum_by

FEWEST_BINS = 4


class IncrementTest(NamedTuple):
    """The test under one binning."""

    bins: int
    mean_increment: float
    t: float
    p: float
    normality_p: float  # the t test is unsound where this is small


def increment_test(time: np.ndarray, share: np.ndarray) -> IncrementTest:
    """Under drift, rescaled steps in share are normal with a mean of 0."""
    steps = np.diff(share) / np.sqrt(2 * share[:-1] * (1 - share[:-1]) * np.diff(time))
    if np.ptp(steps) < 1e-12:
        return IncrementTest(len(share), float(steps.mean()), np.nan, np.nan, np.nan)
    t = float(steps.mean() / steps.std(ddof=1) * np.sqrt(len(steps)))
    p = float(2 * stdtr(len(steps) - 1, -abs(t)))
    return IncrementTest(len(share), float(steps.mean()), t, p, float(shapiro(steps).pvalue))


def increment_tests(sample: FormCounts) -> list[IncrementTest]:
    """First with Newberry's ceil(ln n) bins of equal count, then with from half to twice as many.

    A date is never split, so there may be fewer bins than were asked for.
    """
    counts = sum_by(np.searchsorted(sample.times, sample.time), sample.counts)
    totals = counts.sum(axis=1)
    usual = int(np.ceil(np.log(totals.sum())))
    position = (np.cumsum(totals) - totals / 2) / totals.sum()
    tests: dict[int, IncrementTest] = {}
    for wanted in [usual, *range(usual // 2, 2 * usual + 1)]:
        bins = combine((position * wanted).astype(int))[0]
        sizes = sum_by(bins, totals)
        if len(sizes) >= FEWEST_BINS and sizes.min() >= 2 and len(sizes) not in tests:
            share = sum_by(bins, counts[:, 1]).clip(1, sizes - 1) / sizes
            tests[len(sizes)] = increment_test(sum_by(bins, totals * sample.times) / sizes, share)
    return list(tests.values())
