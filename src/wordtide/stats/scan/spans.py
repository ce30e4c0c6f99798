"""The periods as they are, or pooled where comparing every pair of them would cost too much."""

import numpy as np

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import group_means, runs, starts

MOST_PERIODS = 512
POOLED_INTO = 128


def date_range(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


class Spans:
    def __init__(self, design: Design) -> None:
        periods = len(design.years)
        span = runs(np.ones(periods), POOLED_INTO) if periods > MOST_PERIODS else np.arange(periods)
        self.of_document = span[design.documents.period]
        self.starts = starts(span)
        self.years = group_means(design.years, np.ones(periods), span)
        self.tokens = self.pool(design.tokens)
        labels = np.array(design.documents.periods.label, dtype=object)
        self.first, self.last = labels[self.starts], labels[np.append(self.starts[1:], periods) - 1]

    def dates(self, first: int, last: int) -> str:
        return date_range(self.first[first], self.last[last])

    def pool(self, by_period: np.ndarray) -> np.ndarray:
        if len(self.starts) == by_period.shape[-1]:
            return by_period
        return np.add.reduceat(by_period, self.starts, axis=-1)
