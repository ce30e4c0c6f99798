"""One binary choice in one context: its shape or the reason why it has none, and the shares that bear it out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.analyses.variants.variant_set import WHOLE, BinaryChoice, VariantSet
from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.mix import mix_to_blame
from wordtide.stats.curves.shapes import Shape, find_shape
from wordtide.stats.curves.shares import Shares, observed_shares


class QuotedStretch(NamedTuple):
    """Some neighbouring periods whose shares a finding quotes."""

    when: str
    start: float  # its first date with tokens
    end: float
    counts: np.ndarray  # of each form
    standardised: np.ndarray | None  # each form's share, if there are groups to adjust for

    @property
    def observed(self) -> np.ndarray:
        """Each form's share."""
        return self.counts / self.counts.sum()

    @property
    def shares(self) -> np.ndarray:
        """Those that the course is told in."""
        return self.observed if self.standardised is None else self.standardised


@dataclass(frozen=True)
class ChoiceSeries:
    """A binary choice, followed over time."""

    data: VariantSet
    choice: BinaryChoice
    context: str
    sample: FormCounts  # of the two sides of the choice
    status: str  # "ok", or why nothing was fitted
    shape: Shape | None
    mix: str = ""  # the column of metadata from whose shifting mix a change cannot be told

    @property
    def key(self) -> dict[str, str]:
        """The columns that say which series a row of results is about."""
        newer, older = self.data.label(self.choice.newer), self.data.label(self.choice.older)
        return {"context": self.context, "form": newer, "against": older}

    @cached_property
    def tokens(self) -> FormCounts:
        """All those of the choice in this context, even where `sample` pools only some items."""
        return self.data.samples[self.context].choice(self.choice.older, self.choice.newer)

    @cached_property
    def periods(self) -> list[tuple[int, int]]:
        """The first and last period of each stretch of the course."""
        assert self.shape
        return [self.shape.course.steps.ends(stretch) for stretch in self.shape.course.stretches]

    @cached_property
    def shares(self) -> Shares:
        """A row for each stretch, with intervals."""
        assert self.shape
        return stretch_shares(self.shape.sample, self.periods)

    @cached_property
    def stretches(self) -> list[QuotedStretch]:
        """Of the course, in order."""
        return stretches(
            self.data, self.tokens, self.periods, self.shares if self.sample.stratified else None
        )

    def when(self, steps: slice) -> str:
        """The dates of some steps of the course."""
        assert self.shape
        return stretches(self.data, self.tokens, [self.shape.course.steps.ends(steps)])[0].when

    def judged(self, level: float) -> ChoiceSeries:
        """With its verdict at another level of significance."""
        return replace(self, shape=self.shape and self.shape.judged(level))


def follow(
    data: VariantSet,
    choice: BinaryChoice,
    context: str = WHOLE,
    tokens: Callable[[VariantSet], FormCounts] | None = None,
) -> ChoiceSeries:
    """Fits a choice in a context, or in the `tokens` that are taken from the set."""

    def binary(data: VariantSet) -> FormCounts:
        return (tokens(data) if tokens else data.samples[context]).choice(choice.older, choice.newer)

    sample = binary(data)
    if obstacle := sample.obstacle():
        return ChoiceSeries(data, choice, context, sample, obstacle, None)
    shape = find_shape(sample)
    within = {name: binary(adjusted()) for name, adjusted in data.within.items() if shape.changes}
    return ChoiceSeries(data, choice, context, sample, "ok", shape, mix_to_blame(shape, sample, within))


def stretch_shares(sample: FormCounts, periods: list[tuple[int, int]]) -> Shares:
    """Of `weighed` counts, with a row for each stretch of periods, and then one for any others."""
    bins = np.full(len(sample.time), len(periods))
    for at, (first, last) in enumerate(periods):
        bins[(sample.period >= first) & (sample.period <= last)] = at
    return observed_shares(sample, bins, sample.likeness)


def stretches(
    data: VariantSet, tokens: FormCounts, periods: list[tuple[int, int]], standardised: Shares | None = None
) -> list[QuotedStretch]:
    """What `tokens` show from the first to the last period of each pair."""
    found, cells = [], tokens.cells
    for at, (first, last) in enumerate(periods):
        held = (cells.period >= first) & (cells.period <= last)
        start, end = cells.time[held][[0, -1]]
        shares = standardised.share[at] if standardised else None
        found.append(QuotedStretch(data.span(start, end), start, end, cells.counts[held].sum(axis=0), shares))
    return found
