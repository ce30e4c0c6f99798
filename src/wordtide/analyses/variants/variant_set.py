"""A variant set's observations as arrays, with the names that results are given in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from wordtide.analyses.variants.settings import VariantSettings, refuse_too_many
from wordtide.phrasing import number, plural, quoted
from wordtide.stats.curves.counts import FormCounts, combine, sum_by

WHOLE = "all"  # the context that is the whole set


@dataclass(frozen=True)
class Clock:
    """How values of the predictor read."""

    column: str  # "" where they are years
    decimals: int

    @property
    def label(self) -> str:
        return self.column or "Year"

    @property
    def unit(self) -> str:
        return f"unit of {self.column}" if self.column else "year"

    def value(self, time: float, extra_decimals: int = 0) -> str:
        decimals = self.decimals + extra_decimals
        return f"{round(time, decimals) + 0:.{decimals}f}"

    def named(self, when: str) -> str:
        return f"{self.column} {when}".strip()

    def at(self, when: str) -> str:
        return f"{'at' if self.column else 'in'} {self.named(when)}"

    def length(self, span: float) -> str:
        amount = number(span)
        units = f"units of {self.column}" if self.column else "years"
        return f"{amount} {self.unit if amount == '1' else units}"


@dataclass(frozen=True)
class BinaryChoice:
    """Some newer forms against some older ones. Its models are named with `prefix`."""

    older: tuple[int, ...]
    newer: tuple[int, ...]
    prefix: str = ""


@dataclass(frozen=True)
class VariantSet:
    name: str
    sample: FormCounts
    item: np.ndarray  # a code for each row of the sample
    forms: list[str]
    contexts: list[str]  # hits in no context have the next code
    items: list[str]
    periods: list[str]
    clock: Clock
    token: str  # what is counted: a hit or a token

    @cached_property
    def samples(self) -> dict[str, FormCounts]:
        """The whole set, then each context."""
        parts = {name: self.sample.rows(self.sample.context == at) for at, name in enumerate(self.contexts)}
        return {name: sample.pooled() for name, sample in {WHOLE: self.sample, **parts}.items()}

    def span(self, start: float, end: float) -> str:
        """From one date in the data to another, by their periods' labels where these are exact."""
        cells, ends = self.samples[WHOLE].cells, [self.clock.value(time) for time in (start, end)]
        if self.sample.periods == len(self.sample.times):
            ends = [
                self.periods[period] for period in cells.period[np.searchsorted(cells.time, [start, end])]
            ]
        return "–".join(dict.fromkeys([ends[0].split("–")[0], ends[1].split("–")[-1]]))

    def label(self, forms: tuple[int, ...]) -> str:
        return " + ".join(self.forms[form] for form in forms)

    def said(self, forms: tuple[int, ...]) -> str:
        return " + ".join(quoted(self.forms[form]) for form in forms)

    def amount(self, sample: FormCounts) -> str:
        """How much evidence a sample holds."""
        if not sample.counted:
            return plural(sample.periods, "period")
        clusters = f" in {plural(sample.clusters[0].max() + 1, 'cluster')}" if sample.clusters else ""
        return plural(round(sample.counts.sum()), self.token) + clusters


def variant_set(name: str, observations: pd.DataFrame, settings: VariantSettings) -> VariantSet:
    forms = observations["form"].cat.categories.tolist()
    contexts = [context for context in observations["context"].cat.categories if context]
    refuse_too_many(forms, contexts)
    items = pd.factorize(observations["item"], sort=True)
    seen = observations["count"].to_numpy(float) > 0
    rows = observations.loc[seen, ["time", "period", "form", "context", "cluster", "stratum", "count"]]
    time, count = rows["time"].to_numpy(float), rows["count"].to_numpy(float)
    context = pd.Index(contexts).get_indexer(rows["context"].cat.categories)[rows["context"].cat.codes]
    context[context < 0] = len(contexts)
    (period, periods), (cluster, clusters) = (_in_order_of_time(rows[c], time) for c in ("period", "cluster"))
    stratum = pd.factorize(rows["stratum"], sort=True)[0]

    merged, row = combine(np.unique(time, return_inverse=True)[1], context, stratum, cluster, items[0][seen])
    counts = np.bincount(
        merged * len(forms) + rows["form"].cat.codes.to_numpy(), count, len(row) * len(forms)
    )
    sample = FormCounts(
        time[row],
        period[row],
        context[row],
        stratum[row],
        (cluster[row],) if any(clusters) else (),
        counts.reshape(len(row), len(forms)).astype(float),
        counted=bool((count == count.round()).all()),
    )
    return VariantSet(
        name,
        sample,
        items[0][seen][row],
        forms,
        [f"{context} (context)" if context == WHOLE else context for context in contexts],
        items[1].tolist() if settings.items else [],
        periods,
        _clock(sample, settings),
        "token" if settings.table else "hit",
    )


def _in_order_of_time(labels: pd.Series, time: np.ndarray) -> tuple[np.ndarray, list[str]]:
    codes, names = pd.factorize(labels, sort=True)
    order = np.argsort((sum_by(codes, time) / np.bincount(codes)).round(6), kind="stable")
    return np.argsort(order)[codes], [str(name) for name in names[order].tolist()]


def _clock(sample: FormCounts, settings: VariantSettings) -> Clock:
    span = sample.span if len(sample.time) else 0
    decimals = int(np.clip(np.ceil(np.log10(30 / span)), 0, 12)) if span else 0
    years = not settings.table or bool(((sample.times >= 500) & (sample.times <= 2200)).all())
    return Clock("" if years else settings.time[0], decimals)
