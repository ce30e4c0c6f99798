"""The periods as they are, or pooled where comparing every pair of them would cost too much; and their dates."""

import numpy as np

from wordtide.corpus.model import Documents
from wordtide.phrasing import date_range
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import group_means, runs, starts, years_within_periods

# Matching shapes and comparing pairs grow with the square of the periods, and a figure has room for no more.
MOST_PERIODS = 512
POOLED_INTO = 128


def period_dates(documents: Documents) -> tuple[np.ndarray, np.ndarray]:
    """Each period's first and last date: its label or, if it is several years long, the years that have text."""
    periods, year = documents.periods, years_within_periods(documents)
    if year is None:
        return (np.array(periods.label, dtype=object),) * 2
    first, last = np.full(len(periods.label), year.max()), np.full(len(periods.label), year.min())
    np.minimum.at(first, documents.period, year)
    np.maximum.at(last, documents.period, year)
    return first.astype(str).astype(object), last.astype(str).astype(object)


class PeriodRuns:
    """Runs of neighbouring periods, each with its `years`, `tokens`, `label`, and `first` and `last` date."""

    def __init__(self, design: Design) -> None:
        periods = len(design.years)
        span = runs(np.ones(periods), POOLED_INTO) if periods > MOST_PERIODS else np.arange(periods)
        self.of_document = span[design.documents.period]
        self.starts = starts(span)
        self.years = group_means(design.years, np.ones(periods), span)
        self.middles = group_means(design.middles, np.ones(periods), span)
        self.tokens = self.pool(design.tokens)
        self.label = np.array(design.documents.periods.label, dtype=object)[self.starts]
        first, last = period_dates(design.documents)
        ends = np.append(self.starts[1:], periods) - 1
        self.first, self.last = first[self.starts], last[ends]
        self.opens, self.closes = design.years[self.starts], design.years[ends]  # the same dates, as years
        if (first != design.documents.periods.label).any() or (first != last).any():
            self.opens, self.closes = self.first.astype(float), self.last.astype(float)

    def dates(self, first: int, last: int) -> str:
        """From one span to another, as it reads in a sentence."""
        return date_range(self.first[first], self.last[last])

    def around(self, low: float, high: float) -> tuple[int, int]:
        """The first and last of the fewest spans that hold these two years between them."""
        first = np.searchsorted(np.minimum(self.opens, self.years), low, side="right") - 1
        last = np.searchsorted(np.maximum(self.closes, self.years), high)
        return max(int(first), 0), min(int(last), len(self.years) - 1)

    def pool(self, by_period: np.ndarray) -> np.ndarray:
        """Sums the last axis from periods into spans."""
        if len(self.starts) == by_period.shape[-1]:
            return by_period
        return np.add.reduceat(by_period, self.starts, axis=-1)
