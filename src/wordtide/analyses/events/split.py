"""Documents on either side of an event, and what was observed in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc

from wordtide.analyses.events.dates import Dates
from wordtide.analyses.marks import position
from wordtide.files.spans import Span
from wordtide.stats.scan.contrasts.steps import NEAR, event_blocks, is_testable, steps_of
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import group_means
from wordtide.stats.scan.rows import MILLION, ratio

WITHOUT = ["without_step", "without_step_low", "without_step_high"]


@dataclass(frozen=True)
class EventSplit:
    """The documents of a design, which lie on both sides of the `event`."""

    event: Span
    dates: Dates
    design: Design

    @cached_property
    def side(self) -> np.ndarray:
        """-1 before, 1 after, and 0 for a document whose date spans the event."""
        return self.dates.sides(self.event)

    @cached_property
    def years(self) -> np.ndarray:
        """From the event to each document."""
        return self.dates.times - position(self.event.first, by_year=False)

    @cached_property
    def block(self) -> np.ndarray:
        """Each document's block of time, or -1. No block has documents of both sides."""
        kept, block = self.side != 0, np.full(len(self.side), -1)
        block[kept] = event_blocks(self.years[kept], self.side[kept] > 0, self.design.documents.tokens[kept])
        return block

    @cached_property
    def near(self) -> list[np.ndarray]:
        """Whether each document is in the last few blocks before the event; and in the first few after it."""
        away = np.abs(self.block + 0.5 - self.block[self.side > 0].min())
        return [(self.side == side) & (away < NEAR) for side in (-1, 1)]

    @cached_property
    def run_up(self) -> list[np.ndarray]:
        """Whether each document is `near` the event but before the last block that precedes it; and in that block."""
        last = self.block == self.block[self.side < 0].max()
        return [self.near[0] & ~last, last]

    @cached_property
    def aftermath(self) -> list[np.ndarray]:
        """Whether each document is in the first block after the event; and in the rest of those `near` it."""
        first = self.block == self.block[self.side > 0].min()
        return [first, self.near[1] & ~first]

    @property
    def is_testable(self) -> bool:
        """Whether there are enough different dates to tell a step from a trend."""
        new = self.design.says_something_new
        return is_testable(self.years[new], self.side[new])

    def steps(
        self, names: list[str], counts: sparse.csc_array, repeats: sparse.csc_array | None = None
    ) -> pd.DataFrame:
        """`steps_of` these columns of counts, with their observed rates in the documents `near` the event."""
        table = steps_of(names, counts, self.design, self.years, self.side, repeats)
        names = ["just_before", "just_after", "earlier", "at_last", "at_first", "next"]
        for name, chosen in zip(names, (*self.near, *self.run_up, *self.aftermath), strict=True):
            tokens = self.design.documents.tokens @ chosen
            table[f"{name}_per_million"] = MILLION * ratio((chosen * 1.0) @ counts, tokens, np.nan)
        table["run_up_p"] = self._p_of_one_rate(counts, *self.run_up)
        table["aftermath_p"] = self._p_of_one_rate(counts, *self.aftermath)
        return table

    def _p_of_one_rate(self, counts: sparse.csc_array, *stretches: np.ndarray) -> np.ndarray:
        """Pearson's test that each column's rates in two stretches differ only by the chance of counting."""
        chosen = np.array(stretches, float)
        (one, other), (size, other_size) = chosen @ counts, chosen @ self.design.documents.tokens
        pooled = ratio(one + other, size + other_size)
        variance = pooled * (1 - pooled) * size * other_size * (size + other_size)
        return chdtrc(1, ratio((one * other_size - other * size) ** 2, variance))

    def series(self, rows: Sequence[Any], counts: sparse.csc_array) -> pd.DataFrame:
        """For each row of `steps` and its column of `counts`: rates by block, for a figure."""
        kept = np.flatnonzero(self.side)
        block, sizes = self.block[kept], self.design.documents.tokens[kept]
        years, tokens = group_means(self.years[kept], sizes, block), np.bincount(block, sizes)
        near = np.bincount(block, (self.near[0] | self.near[1])[kept]) > 0
        frames = []
        for row, column in zip(rows, counts.toarray().T, strict=True):
            just = np.where(years > 0, row.just_after_per_million, row.just_before_per_million)
            # The odds just after the event, with the fitted step taken out, and each end of its interval.
            after = row.just_after_per_million
            folds = np.array([row.fold, row.high, row.low]) if 0 < after < MILLION else np.full(3, np.nan)
            without = MILLION * after / (after + (MILLION - after) * folds)
            columns = {
                "token": row.token,
                "dates": self._block_dates,
                "year": years + position(self.event.first, self.dates.by_year),
                "side": np.where(years > 0, "after", "before"),
                "tokens": tokens,
                "per_million": MILLION * np.bincount(block, column[kept]) / tokens,
                "near_per_million": np.where(near, just, np.nan),
                **{
                    name: np.where(near & (years > 0), rate, np.nan)
                    for name, rate in zip(WITHOUT, without, strict=True)
                },
            }
            frames.append(pd.DataFrame(columns))
        return pd.concat(frames, ignore_index=True)

    @cached_property
    def _block_dates(self) -> list[str]:
        return [self.dates.said(self.block == block) for block in range(self.block.max() + 1)]
