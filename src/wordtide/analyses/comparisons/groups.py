"""Who is compared with whom."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from wordtide.analyses.marks import group_styles
from wordtide.analyses.subjects import Subjects
from wordtide.config.study import Config
from wordtide.corpus.counts.documents import subset
from wordtide.phrasing import date_range, quoted
from wordtide.stats.scan.contrasts.groups import (
    group_contrast,
    matched,
    mirrored,
    ranked_contrasts,
    shared_span,
    sources_of,
)
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.spans import period_dates

REST = "the rest"


@dataclass(frozen=True)
class Contrast:
    """One group against the `other`, as a sentence names it. `side` is 1 for its documents and -1 for theirs."""

    group: str
    other: str
    side: np.ndarray
    design: Design

    @cached_property
    def shared(self) -> np.ndarray:
        """Whether each document is of either side, and within the dates at which they are compared."""
        return shared_span(self.design, self.side) & (self.side != 0)

    @cached_property
    def sources(self) -> list[int]:
        """How many give evidence for the group, and for the other side."""
        return sources_of(self.design, self.side)

    @cached_property
    def turns(self) -> int:
        """If the sides mostly take turns, as parties in office do, the changes that they are compared across; or 0."""
        stratum, by_turns = matched(self.design, self.side)
        return int(stratum.max() + 1) * by_turns

    def dates(self, chosen: np.ndarray) -> str:
        """From the first of these documents to the last, as in a sentence."""
        first, last = period_dates(subset(self.design.documents, np.flatnonzero(chosen)))
        return date_range(first[0], last[-1])


@dataclass(frozen=True)
class Comparison:
    """A contrast for each group. Of a pair, the second mirrors the first."""

    column: str
    contrasts: dict[str, Contrast]
    styles: dict[str, int]
    design: Design
    unlabelled: int  # documents left out, as they have no value in the column
    of_sources: bool  # each group is one cluster, so documents are the evidence
    unadjusted: list[str]  # the columns of `adjust` that tell the group

    @classmethod
    def of(
        cls, config: Config, column: str, design: Design, cells: list[str], groups: list[str]
    ) -> "Comparison":
        """Of these `groups` among the `cells` of a metadata column."""
        values = np.array(cells, object)
        among = np.isin(values, groups) if len(groups) > 1 else np.ones(len(values), bool)
        # A column that tells the group, as a country tells its bloc, would leave nothing to compare.
        columns = {each: np.array(design.documents.metadata[each], object)[among] for each in design.adjust}
        adjust = [
            name
            for name, own in columns.items()
            if len({*zip(own, values[among], strict=True)}) > len({*own})
        ]
        # No test here needs the reference words or the other columns, and each takes time to subset.
        cluster = None if design.cluster == column else design.cluster
        metadata = {each: design.documents.metadata[each] for each in filter(None, [cluster, *adjust])}
        lean = replace(
            design,
            documents=replace(design.documents, metadata=metadata),
            cluster=cluster,
            adjust=adjust,
            by=None,
            reference=lambda: design.reference()[:, :0],
        )
        contrasts = {}
        for group in groups:
            others = [each for each in groups if each != group]
            other = quoted(others[0]) if len(others) == 1 else "the other groups" if others else REST
            contrasts[group] = Contrast(group, other, np.where(values == group, 1, -1) * among, lean)
        unlabelled = int((~among & (values == "")).sum())
        return cls(
            column,
            contrasts,
            group_styles(config, column, cells),
            lean,
            unlabelled,
            cluster != design.cluster,
            [each for each in design.adjust if each not in adjust],
        )

    @property
    def distinct(self) -> list[Contrast]:
        """The contrasts, without the mirror of a pair."""
        contrasts = list(self.contrasts.values())
        return contrasts[:1] if len(contrasts) == 2 else contrasts

    def tested(self, subjects: Subjects) -> pd.DataFrame:
        """A row for each group and subject, ranked within each group. q is over all the groups together."""
        tables = [
            subjects.tested(partial(group_contrast, design=self.design, side=contrast.side))
            for contrast in self.distinct
        ]
        if len(self.contrasts) == 2:
            tables.append(mirrored(tables[0]))
        table = pd.concat(each.assign(place=place) for place, each in enumerate(tables))
        table = ranked_contrasts(table).sort_values("place", kind="stable", ignore_index=True)
        return table.assign(group=np.array(list(self.contrasts))[table.pop("place")])


def matched_dates(*contrasts: Contrast) -> str:
    """The dates at which sides are compared, in words. Those that take turns have none in common."""
    return "the nearest dates" if any(contrast.turns for contrast in contrasts) else "the same dates"
