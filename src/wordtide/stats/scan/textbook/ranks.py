"""Mann-Kendall's test and Theil-Sen's slope, which compare every pair of periods."""

import numpy as np
from scipy.special import ndtr

from wordtide.stats.scan.rows import ratio

PAIRS_AT_ONCE = 64_000


def rank_trends(rates: np.ndarray, years: np.ndarray) -> dict[str, np.ndarray]:
    """Words x periods in. The p value has the continuity correction, and allows for ties."""
    periods = rates.shape[1]
    ranks, tied = _ranks(rates)
    by_period = np.ascontiguousarray(ranks.T)
    score = np.zeros(by_period.shape, dtype=np.int16)
    for lag in range(1, periods):
        score[lag:] += np.sign(by_period[lag:] - by_period[:-lag])
    s = score.sum(axis=0, dtype=float)
    # Over a run of t ties, the sum of 6 (k^2 + 2k) for k = 0..t-1 is t (t - 1) (2t + 5).
    variance = (periods * (periods - 1) * (2 * periods + 5) - 6 * (tied * (tied + 2)).sum(axis=1)) / 18
    level_pairs = tied.sum(axis=1)
    slope = np.zeros(len(rates))
    sloped = np.abs(s) >= level_pairs  # otherwise the middle pairs are level ones
    slope[sloped] = _median_slopes(rates[sloped], years) if periods > 1 else np.nan
    p = 2 * ndtr(-ratio(np.maximum(np.abs(s) - 1, 0), np.sqrt(variance)))
    return {"theil_sen_slope": slope, "mann_kendall_s": s, "mann_kendall_p": p}


def _ranks(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value's rank in its row, and, in sorted order, how many equal values come before it."""
    order, places = values.argsort(axis=1), np.arange(values.shape[1])
    new = np.diff(np.take_along_axis(values, order, axis=1), axis=1, prepend=-np.inf) > 0
    lowest = np.maximum.accumulate(new * places, axis=1)
    ranks = np.empty(values.shape, dtype=np.int16)
    np.put_along_axis(ranks, order, lowest, axis=1)
    return ranks, places - lowest


def _median_slopes(rates: np.ndarray, years: np.ndarray) -> np.ndarray:
    earlier, later = np.triu_indices(len(years), 1)
    gaps, middle = years[later] - years[earlier], len(later) // 2
    medians, most = np.empty(len(rates)), max(1, PAIRS_AT_ONCE // len(later))
    for start in range(0, len(rates), most):
        some = rates[start : start + most]
        slopes = some.take(later, axis=1, mode="clip")
        slopes -= some.take(earlier, axis=1, mode="clip")
        slopes /= gaps
        slopes.partition(middle, axis=1)
        below = slopes[:, middle] if len(later) % 2 else slopes[:, :middle].max(axis=1)
        medians[start : start + most] = (below + slopes[:, middle]) / 2
    return medians
