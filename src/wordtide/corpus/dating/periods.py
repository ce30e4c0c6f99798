"""Periods: the bins of `time.bin`, numbered so that neighbours differ by one."""

from calendar import isleap
from datetime import date

import numpy as np

from wordtide.corpus.model import Periods
from wordtide.files.dates import Span

Bin = str | int  # day, month, quarter, or a number of years
_A_YEAR = {"month": 12, "quarter": 4}
_MOST_DAYS = {"day": 1, "month": 31, "quarter": 92}


def ordinal(day: date, bin: Bin) -> int:
    if isinstance(bin, int):
        return day.year // bin
    if bin == "day":
        return day.toordinal()
    return (12 * day.year + day.month - 1) * _A_YEAR[bin] // 12


def too_coarse(span: Span, bin: Bin) -> bool:
    """Whether a date says too little to be put in a period shorter than a year."""
    return isinstance(bin, str) and (span.last - span.first).days >= _MOST_DAYS[bin]


def describe(ordinals: np.ndarray, bin: Bin) -> Periods:
    described = [_label_and_time(number, bin) for number in ordinals.tolist()]
    return Periods([label for label, _ in described], np.array([time for _, time in described]), ordinals)


def _label_and_time(number: int, bin: Bin) -> tuple[str, float]:
    if isinstance(bin, int):
        return str(number * bin), number * bin + (bin - 1) / 2
    if bin == "day":
        day = date.fromordinal(number)
        return day.isoformat(), day.year + (day.timetuple().tm_yday - 0.5) / (365 + isleap(day.year))
    year, part = divmod(number, _A_YEAR[bin])
    label = f"{year:04}-{part + 1:02}" if bin == "month" else f"{year:04}-Q{part + 1}"
    return label, (number + 0.5) / _A_YEAR[bin]
