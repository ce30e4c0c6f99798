"""The start and the end of the corpus, as stretches long enough to give steady rates."""

import numpy as np

from wordtide.phrasing import date_range
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.rows import MILLION, ratio
from wordtide.stats.scan.spans import period_dates

# Each stretch has at least this much of both, and at most half the periods: short enough to pass for the start
# or the end, and with text enough where that is sparse.
TIME_SHARE, TOKEN_SHARE = 0.1, 0.05


def end_periods(years: np.ndarray, tokens: np.ndarray) -> tuple[slice, slice]:
    """The early and the late stretch of periods with these dates and sizes."""

    def length(time: np.ndarray, tokens: np.ndarray) -> int:
        by_time = int(np.searchsorted(time, TIME_SHARE, side="right"))
        by_tokens = int(np.searchsorted(tokens.cumsum(), TOKEN_SHARE * tokens.sum())) + 1
        return max(1, min(max(by_time, by_tokens), len(time) // 2))

    time = (years - years[0]) / (np.ptp(years) or 1)
    return slice(0, length(time, tokens)), slice(len(time) - length(1 - time[::-1], tokens[::-1]), len(time))


def end_labels(design: Design) -> list[str]:
    """The dates of the two stretches, as they read in a sentence."""
    first, last = period_dates(design.documents)
    return [date_range(first[end][0], last[end][-1]) for end in end_periods(design.years, design.tokens)]


def end_rates(counts: np.ndarray, tokens: np.ndarray, design: Design) -> dict[str, np.ndarray]:
    """Early and late rates, from the counts and standard tokens of words x periods. With `adjust`, raw ones too."""
    ends = dict(zip(("early", "late"), end_periods(design.years, design.tokens), strict=True))
    sizes = {"": tokens} | ({"raw_": design.tokens[None]} if design.adjust else {})
    return {
        f"{kind}{name}_per_million": MILLION * ratio(counts[:, end].sum(axis=1), size[:, end].sum(axis=1))
        for kind, size in sizes.items()
        for name, end in ends.items()
    }
