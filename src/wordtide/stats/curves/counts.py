"""Counts of competing forms over time, as the arrays that every model of a variant set is fitted to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordtide.stats.inference import effective_number

MOST_GROUPS = 500  # more clusters than this are left out several at a time
PERIODS_AS_GROUPS = 10  # fewer periods are too rough a measure of error to set beside the clusters


def sum_by(groups: np.ndarray, values: np.ndarray, size: int = 0) -> np.ndarray:
    """Sums of `values` along their first axis, for each code in `groups`."""
    columns = values.reshape(len(values), int(np.prod(values.shape[1:]))).T
    sums = np.stack([np.bincount(groups, column, size) for column in columns], axis=-1)
    return sums.reshape(len(sums), *values.shape[1:])


def combine(*codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Numbers the combinations that occur, in order: each row's number, and a row for each number."""
    key, size = np.zeros(len(codes[0]), np.int64), 1
    for code in codes:
        levels = int(code.max(initial=0)) + 1
        key, size = key * levels + code, size * levels
        if size <= 8 * len(key):  # dense enough to do without sorting
            key = (np.cumsum(np.bincount(key) > 0) - 1)[key]
        else:
            key = np.unique(key, return_inverse=True)[1]
        size = int(key.max(initial=-1)) + 1
    example = np.empty(size, np.int64)
    example[key] = np.arange(len(key))
    return key, example


@dataclass(frozen=True)
class TimeCells:
    """Rows pooled over clusters, in order of time."""

    time: np.ndarray
    u: np.ndarray  # scaled time
    period: np.ndarray
    context: np.ndarray
    stratum: np.ndarray  # numbered without gaps
    counts: np.ndarray  # weighted
    gain: np.ndarray
    of_row: np.ndarray

    @cached_property
    def totals(self) -> np.ndarray:
        """Each cell's weighted tokens."""
        return self.counts.sum(axis=1)


class GroupCells(NamedTuple):
    """A row for each group's part of each cell."""

    group: np.ndarray
    cell: np.ndarray
    counts: np.ndarray
    alike: bool  # tokens of a group resemble each other however many there are, as in a cluster


class Standard(NamedTuple):
    """The group that curves and standardised shares describe, where there are strata."""

    mix: np.ndarray  # the weight of each stratum in a mean
    offset: np.ndarray  # (forms - 1): the strata's mean log odds, less its own
    highest: np.ndarray  # (forms): the most that a standardised share may be


@dataclass(frozen=True, eq=False)
class FormCounts:
    """No row is empty. Period, context, stratum and each way of clustering are integer codes."""

    time: np.ndarray
    period: np.ndarray
    context: np.ndarray
    stratum: np.ndarray
    clusterings: tuple[np.ndarray, ...]  # none for bare counts
    counts: np.ndarray  # (rows, forms)
    counted: bool = True  # False for bare proportions, whose totals say nothing of their precision
    # The rest is set by `weights.weighed`.
    weight: np.ndarray | None = None  # of each row's tokens
    gain: np.ndarray | None = None  # by how much each row's stratum magnifies differences in log odds
    likeness: float = 0.0  # the correlation of a cluster's tokens
    by_source: bool = False  # large clusters are weighed down
    standard: Standard | None = None

    def rows(self, chosen: np.ndarray) -> FormCounts:
        """The rows that a mask or an index selects."""
        return FormCounts(
            self.time[chosen],
            self.period[chosen],
            self.context[chosen],
            self.stratum[chosen],
            tuple(clusters[chosen] for clusters in self.clusterings),
            self.counts[chosen],
            self.counted,
            None if self.weight is None else self.weight[chosen],
            None if self.gain is None else self.gain[chosen],
        )

    def choice(self, older: Sequence[int], newer: Sequence[int]) -> FormCounts:
        """A binary choice within its own envelope of variation: all other forms are left out."""
        counts = np.column_stack([self.counts[:, list(side)].sum(axis=1) for side in (older, newer)])
        return replace(self, counts=counts).rows(counts.sum(axis=1) > 0)

    def pooled(self) -> FormCounts:
        """With all contexts as one."""
        return replace(self, context=np.zeros_like(self.context))

    def unadjusted(self) -> FormCounts:
        """With all strata as one."""
        return replace(self, stratum=np.zeros_like(self.stratum))

    def varying(self) -> FormCounts:
        """Without the strata that use one form only, and so say nothing of change within a stratum."""
        if not self.stratified:
            return self
        forms = (sum_by(self.stratum, self.counts) > 0).sum(axis=1)
        return self.rows(forms[self.stratum] > 1)

    @cached_property
    def tokens(self) -> np.ndarray:
        """Each row's total."""
        return self.counts.sum(axis=1)

    @property
    def weights(self) -> np.ndarray:
        """What each row's tokens count for."""
        return np.ones(len(self.time)) if self.weight is None else self.weight

    @cached_property
    def weighted(self) -> np.ndarray:
        """The counts that curves are fitted to."""
        return self.counts if self.weight is None else self.counts * self.weight[:, None]

    @cached_property
    def cells(self) -> TimeCells:
        """A row for each date, context and stratum."""
        stratum = combine(self.stratum)[0]
        of_row, row = combine(np.searchsorted(self.times, self.time), self.context, stratum)
        time, counts = self.time[row], sum_by(of_row, self.weighted)
        gain = np.ones(len(row)) if self.gain is None else self.gain[row]
        return TimeCells(
            time, self.scaled(time), self.period[row], self.context[row], stratum[row], counts, gain, of_row
        )

    @cached_property
    def times(self) -> np.ndarray:
        """The distinct dates, in order."""
        return np.unique(self.time)

    @cached_property
    def periods(self) -> int:
        """How many have tokens."""
        return len(combine(self.period)[1])

    @cached_property
    def stratified(self) -> bool:
        """Whether there are two or more strata."""
        return len(self.stratum) > 0 and bool(np.ptp(self.stratum))

    @cached_property
    def clusters(self) -> list[np.ndarray]:
        """The clusterings that have two or more clusters, numbered without gaps."""
        return [combine(codes)[0] for codes in self.clusterings if len(codes) and np.ptp(codes)]

    @cached_property
    def groupings(self) -> list[GroupCells]:
        """What a jackknife leaves out in turn: clusters and, as a period's documents share its events, periods."""
        spread = effective_number(sum_by(self.period, self.weighted).sum(axis=1))
        periods = [combine(self.period)[0]] if self.clusters and spread >= PERIODS_AS_GROUPS else []
        groupings = []
        for at, codes in enumerate(self.clusters + periods):
            pair, row = combine(codes % MOST_GROUPS, self.cells.of_row)
            group, cell = codes[row] % MOST_GROUPS, self.cells.of_row[row]
            groupings.append(
                GroupCells(group, cell, sum_by(pair, self.weighted), alike=at < len(self.clusters))
            )
        return groupings

    @property
    def span(self) -> float:
        """From the first date to the last."""
        return float(self.times[-1] - self.times[0])

    def scaled(self, time: np.ndarray) -> np.ndarray:
        """Time from 0 at the start of the data to 1 at its end, which is what models are written in."""
        return (time - self.times[0]) / (self.span or 1)

    def obstacle(self) -> str:
        """Why no curve can be fitted, or "" if one can."""
        if not len(self.time):
            return "no hits"
        if np.count_nonzero(self.counts.sum(axis=0)) < 2:
            return "one attested form"
        if self.periods < 2 or len(self.times) < 2:
            return "one period"
        varying = self.varying()
        if not len(varying.time):
            return "no variation within groups"
        if len(combine(varying.stratum, varying.period)[1]) == len(combine(varying.stratum)[1]):
            return "no group spans two periods"
        return ""
