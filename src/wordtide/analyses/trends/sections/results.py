"""What the vocabulary's section and the terms' sections are both written from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.trends.sections.courses import contributions
from wordtide.analyses.trends.sections.kinds import QUERY
from wordtide.analyses.trends.sections.sentences import standardised
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.ends import end_labels
from wordtide.stats.scan.table import group_differences, group_table, trend_table


@dataclass(frozen=True)
class Results:
    """A scan with its counts and design, and the tables that follow from them."""

    scanned: dict[str, pd.DataFrame]  # from `scan`, terms included
    counts: Callable[[list[str]], sparse.csc_array]  # documents x the words that it is asked for
    design: Design
    concepts: dict[str, list[str]]
    kinds: dict[str, str]  # of the words; any other row is a query
    styles: dict[str, int] = field(default_factory=dict)  # of the groups of `by`
    terms: list[str] = field(default_factory=list, kw_only=True)  # and the concepts

    @cached_property
    def table(self) -> pd.DataFrame:
        """The trends table, with each token's kind and the q values among the terms alone."""
        table = trend_table(self.scanned["trends"])
        term_q = benjamini_hochberg(table["p"].where(table["token"].isin(self.terms)))
        table.insert(list(table).index("change_q") + 1, "term_q", term_q)
        return table.assign(kind=pd.array([self.kinds.get(token, QUERY) for token in table["token"]], "str"))

    @cached_property
    def by_group(self) -> pd.DataFrame:
        """The table of trends within groups."""
        return group_table(self.scanned["by_group"])

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The table of how the groups' trends differ."""
        return group_differences(self.by_group)

    @cached_property
    def ends_note(self) -> str:
        """What the early and late columns of a table are."""
        early, late = end_labels(self.design)
        raw = ", but for the raw columns" * bool(self.design.adjust)
        return f"Early is {early} and late is {late}{standardised(self.design)}{raw}."

    @cached_property
    def own_years(self) -> str:
        """A sentence to follow a comparison of slopes, where the groups' spans differ by over a tenth; or ''."""
        spans = np.array([part.years[[0, -1]] for _, part in self.design.groups.values()])
        differ = np.ptp(spans, axis=0).max() > self.design.span / 10
        return " Each slope is for its group's own years, which alone can make them differ." * bool(differ)

    @cached_property
    def members(self) -> dict[str, pd.DataFrame]:
        """For each concept, what each of its members adds."""
        asked = pd.Index([member for members in self.concepts.values() for member in members]).unique()
        counts = self.counts(list(asked))
        rows = {row.token: row for row in self.table[self.table["token"].isin(self.concepts)].itertuples()}
        return {
            name: contributions(rows[name], members, counts[:, asked.get_indexer(members)], self.design)
            for name, members in self.concepts.items()
        }
