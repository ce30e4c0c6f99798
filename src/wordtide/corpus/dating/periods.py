"""Periods: the bins of `time.bin`, numbered so that neighbours differ by one."""

import numpy as np

from wordtide.corpus.model import Periods
from wordtide.files.spans import Day, Span, padded_year

Bin = str | int  # day, month, quarter, or a number of years
_A_YEAR = {"month": 12, "quarter": 4}
_MOST_DAYS = {"day": 1, "month": 31, "quarter": 92}


def ordinal(day: Day, bin: Bin) -> int:
    """The number of a day's period."""
    if isinstance(bin, int):
        return day.year // bin
    if bin == "day":
        return day.ordinal
    return (12 * day.year + day.month - 1) * _A_YEAR[bin] // 12


def too_coarse(span: Span, bin: Bin) -> bool:
    """Whether a date says too little to be put in a period shorter than a year."""
    return isinstance(bin, str) and span.days > _MOST_DAYS[bin]


def describe(ordinals: np.ndarray, bin: Bin) -> Periods:
    """The periods of these numbers, each with its label and its middle in years."""
    described = [_label_and_time(number, bin) for number in ordinals.tolist()]
    return Periods([label for label, _ in described], np.array([time for _, time in described]), ordinals)


def _label_and_time(number: int, bin: Bin) -> tuple[str, float]:
    if isinstance(bin, int):
        return str(number * bin), number * bin + (bin - 1) / 2
    if bin == "day":
        day = Day.from_ordinal(number)
        return str(day), day.time
    year, part = divmod(number, _A_YEAR[bin])
    label = padded_year(year) + (f"-{part + 1:02}" if bin == "month" else f"-Q{part + 1}")
    return label, (number + 0.5) / _A_YEAR[bin]
