"""A variant set's observations as arrays, with the names that results are given in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

import numpy as np
import pandas as pd

from wordtide.analyses.variants.clock import Clock
from wordtide.analyses.variants.settings import VariantSettings, refuse_too_many
from wordtide.corpus.choices.observations import BINNED, MIXES, PREDICTOR
from wordtide.corpus.choices.times import years_axis
from wordtide.corpus.counts.documents import METADATA
from wordtide.files.cells import coded
from wordtide.files.values import merged
from wordtide.phrasing import date_range, plural, quoted
from wordtide.stats.curves.counts import FormCounts, combine, sum_by
from wordtide.stats.curves.weights import weighed

WHOLE = "all"  # the context that is the whole set


@dataclass(frozen=True)
class BinaryChoice:
    """Some newer forms against some older ones. Its models are named with `prefix`."""

    older: tuple[int, ...]
    newer: tuple[int, ...]
    prefix: str = ""


@dataclass(frozen=True)
class VariantSet:
    """The counts of a set, and the names of their codes."""

    name: str
    sample: FormCounts
    item: np.ndarray  # a code for each row of the sample
    forms: list[str]
    contexts: list[str]  # hits in no context have the next code
    items: list[str]
    periods: list[str]
    clock: Clock
    token: str  # what is counted: a hit or a token
    labelled: bool  # the periods' labels are dates that the data have
    # For each column whose mix could shift: the same set, adjusted for that too.
    within: dict[str, Callable[[], VariantSet]]
    _adjusted: dict[str, FormCounts | None] = field(default_factory=dict)

    @cached_property
    def samples(self) -> dict[str, FormCounts]:
        """The whole set, then each context."""
        parts = {name: self.sample.rows(self.sample.context == at) for at, name in enumerate(self.contexts)}
        return {name: sample.pooled() for name, sample in {WHOLE: self.sample, **parts}.items()}

    def adjusted(self, context: str) -> FormCounts | None:
        """A context's counts, ready to be standardised; None if it has no groups, or they cannot be compared."""
        sample = self.samples[context]
        if context not in self._adjusted:
            self._adjusted[context] = weighed(sample) if sample.stratified and not sample.obstacle() else None
        return self._adjusted[context]

    def span(self, start: float, end: float) -> str:
        """From one date in the data to another, as in 1790–1824. A bin's edges may be dates that it lacks."""
        cells = self.samples[WHOLE].cells
        first, last = (
            self.periods[period] for period in cells.period[np.searchsorted(cells.time, [start, end])]
        )
        if self.labelled:
            ends = [first.split("–")[0], last.split("–")[-1]]
        elif self.clock.days:
            ends = [self.clock.value(start), self.clock.value(end)]
        else:
            ends = [f"{time:.10g}" if self.clock.column else f"{np.floor(time):.0f}" for time in (start, end)]
        if not self.clock.column:  # a table's time may be any number, and a corpus's is a date
            return date_range(*ends)
        return (" to " if "-" in "".join(ends) else "–").join(dict.fromkeys(ends))

    def label(self, forms: tuple[int, ...]) -> str:
        """One side of a choice, for a table."""
        return " + ".join(self.forms[form] for form in forms)

    def said(self, forms: tuple[int, ...]) -> str:
        """One side of a choice, for a sentence."""
        return " + ".join(quoted(self.forms[form]) for form in forms)

    def amount(self, sample: FormCounts) -> str:
        """How much evidence a sample holds."""
        if not sample.counted:
            return plural(sample.periods, "period")
        clusters = f" in {plural(sample.clusters[0].max() + 1, 'cluster')}" if sample.clusters else ""
        return plural(round(sample.counts.sum()), self.token) + clusters


def variant_set(name: str, observations: pd.DataFrame, settings: VariantSettings) -> VariantSet:
    """From observations, with a row for each time, form, context, item, cluster and stratum."""
    forms = observations["form"].cat.categories.tolist()
    contexts = [context for context in observations["context"].cat.categories if context]
    if settings.context and settings.where:  # a context that `where` left out is not one that lacks hits
        contexts = [context for context in contexts if (observations["context"] == context).any()]
    refuse_too_many(forms, contexts)
    items = pd.factorize(observations["item"], sort=True)
    seen = observations["count"].to_numpy(float) > 0
    rows = observations.loc[seen, ["time", "period", "form", "context", "cluster", "stratum", "count"]]
    time, count = rows["time"].to_numpy(float), rows["count"].to_numpy(float)
    context = pd.Index(contexts).get_indexer(rows["context"].cat.categories)[rows["context"].cat.codes]
    context[context < 0] = len(contexts)
    (period, periods), (cluster, clusters) = (_in_order_of_time(rows[c], time) for c in ("period", "cluster"))
    stratum = pd.factorize(rows["stratum"], sort=True)[0]

    cell, row = combine(np.unique(time, return_inverse=True)[1], context, stratum, cluster, items[0][seen])
    counts = np.bincount(cell * len(forms) + rows["form"].cat.codes.to_numpy(), count, len(row) * len(forms))
    sample = FormCounts(
        time[row],
        period[row],
        context[row],
        stratum[row],
        (cluster[row],) if any(clusters) else (),
        counts.reshape(len(row), len(forms)).astype(float),
        counted=bool((count == count.round()).all()),
    )
    clock = _clock(sample, periods, observations.attrs.get(PREDICTOR, ""), years_axis(*settings.time))
    return VariantSet(
        name,
        sample,
        items[0][seen][row],
        forms,
        [f"{context} (context)" if context == WHOLE else context for context in contexts],
        items[1].tolist() if settings.items else [],
        periods,
        clock,
        "token" if settings.table else "hit",
        labelled=len(periods) == len(sample.times) and not observations.attrs.get(BINNED)
        if settings.table
        else clock.days,
        within={
            column.removeprefix(METADATA): cache(partial(_within, column, name, observations, settings))
            for column in observations.attrs.get(MIXES, ())
        },
    )


def _within(column: str, name: str, observations: pd.DataFrame, settings: VariantSettings) -> VariantSet:
    group = coded(merged(column, observations[column].tolist(), (), [])).codes
    stratum = combine(pd.factorize(observations["stratum"], sort=True)[0], group)[0]
    return variant_set(name, observations.assign(stratum=stratum), settings)


def _in_order_of_time(labels: pd.Series, time: np.ndarray) -> tuple[np.ndarray, list[str]]:
    codes, names = pd.factorize(labels, sort=True)
    order = np.argsort((sum_by(codes, time) / np.bincount(codes)).round(6), kind="stable")
    return np.argsort(order)[codes], [str(name) for name in names[order].tolist()]


def _clock(sample: FormCounts, periods: list[str], column: str, axis: str) -> Clock:
    span = sample.span if len(sample.time) else 0
    decimals = int(np.clip(np.ceil(np.log10(30 / span)), 0, 12)) if span else 0
    years = len(np.unique(np.floor(sample.times)))
    days = not column and (len(periods) > years or any("-" in p[1:] for p in periods))
    return Clock(column, decimals, days, axis)
