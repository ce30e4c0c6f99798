"""The start and the end of the corpus, as stretches long enough to give steady rates."""

import numpy as np

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.spans import date_range
from wordtide.stats.scan.standardise import MILLION

# Each stretch has at least this much of both, and at most half the periods.
TIME_SHARE, TOKEN_SHARE = 0.1, 0.05


def end_periods(design: Design) -> tuple[slice, slice]:
    periods = len(design.time)

    def length(time: np.ndarray, tokens: np.ndarray) -> int:
        by_time = int(np.searchsorted(time, TIME_SHARE, side="right"))
        by_tokens = int(np.searchsorted(tokens.cumsum(), TOKEN_SHARE * tokens.sum())) + 1
        return max(1, min(max(by_time, by_tokens), periods // 2))

    closing = length(1 - design.time[::-1], design.tokens[::-1])
    return slice(0, length(design.time, design.tokens)), slice(periods - closing, periods)


def end_labels(design: Design) -> list[str]:
    stretches = [design.documents.periods.label[end] for end in end_periods(design)]
    return [date_range(labels[0], labels[-1]) for labels in stretches]


def end_rates(counts: np.ndarray, tokens: np.ndarray, design: Design) -> dict[str, np.ndarray]:
    """From the counts and exposures of words x periods."""
    return {
        name: MILLION * ratio(counts[:, end].sum(axis=1), tokens[:, end].sum(axis=1))
        for name, end in zip(("early_per_million", "late_per_million"), end_periods(design), strict=True)
    }
