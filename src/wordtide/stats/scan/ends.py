"""The start and the end of the corpus, as stretches long enough to give steady rates."""

import numpy as np

from wordtide.phrasing import date_range
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import runs, starts
from wordtide.stats.scan.rows import MILLION, ratio
from wordtide.stats.scan.spans import period_dates

# Each stretch has at least this much of both, and at most half the periods: short enough to pass for the start
# or the end, and with text enough where that is sparse.
TIME_SHARE, TOKEN_SHARE = 0.1, 0.05
STRETCHES = 20  # among which a setback is sought
SETBACK = 1 / 3  # of a change: after so great a move back, its two ends no longer tell it
LEAST_ERRORS = 3  # between two rates: more than the usual 2, since uses cluster in documents


def end_periods(years: np.ndarray, tokens: np.ndarray) -> tuple[slice, slice]:
    """The early and the late stretch of periods with these dates and sizes."""

    def length(time: np.ndarray, tokens: np.ndarray) -> int:
        by_time = int(np.searchsorted(time, TIME_SHARE, side="right"))
        by_tokens = int(np.searchsorted(tokens.cumsum(), TOKEN_SHARE * tokens.sum())) + 1
        return max(1, min(max(by_time, by_tokens), len(time) // 2))

    time = (years - years[0]) / (np.ptp(years) or 1)
    return slice(0, length(time, tokens)), slice(len(time) - length(1 - time[::-1], tokens[::-1]), len(time))


def setback(
    counts: np.ndarray, sizes: np.ndarray, change: float, stretches: int = STRETCHES
) -> list[tuple[int, int]]:
    """Two stretches between which a rate moves far against its `change` from end to end; or none.

    Each is its first and last period, and has an even share of the `sizes`.
    """
    first = starts(runs(sizes, stretches))
    last, (seen, size) = np.append(first[1:], len(sizes)) - 1, np.add.reduceat([counts, sizes], first, axis=1)
    rate, variance = seen / size, seen / size**2 * (1 - seen / size)
    back = np.triu(np.sign(change) * (rate[:, None] - rate))
    back *= (back > SETBACK * abs(change)) & (back**2 > LEAST_ERRORS**2 * (variance[:, None] + variance))
    found = np.unravel_index(back.argmax(), back.shape)
    return [(int(first[at]), int(last[at])) for at in found] if back.any() else []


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
