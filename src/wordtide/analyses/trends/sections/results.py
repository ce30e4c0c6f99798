"""What the vocabulary's section and the terms' sections are both written from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from scipy import sparse

from wordtide.analyses.trends.sections.courses import contributions
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.table import group_differences, group_table, trend_table


@dataclass(frozen=True)
class Results:
    scanned: dict[str, pd.DataFrame]  # from `scan`, terms included
    counts: Callable[[list[str]], sparse.csc_array]  # documents x the words that it is asked for
    design: Design
    concepts: dict[str, list[str]]

    @cached_property
    def table(self) -> pd.DataFrame:
        return trend_table(self.scanned["trends"])

    @cached_property
    def by_group(self) -> pd.DataFrame:
        return group_table(self.scanned["by_group"])

    @cached_property
    def differences(self) -> pd.DataFrame:
        return group_differences(self.by_group)

    @cached_property
    def members(self) -> dict[str, pd.DataFrame]:
        """For each concept, what each of its members adds."""
        asked = pd.Index([member for members in self.concepts.values() for member in members]).unique()
        counts = self.counts(list(asked))
        return {
            name: contributions(name, members, counts[:, asked.get_indexer(members)], self.design)
            for name, members in self.concepts.items()
        }
