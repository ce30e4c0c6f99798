"""A few rows' courses: the one account of each that both its sentence and its figure are made from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.ends import end_periods, end_rates, setback
from wordtide.stats.scan.grouping import Groups, runs, starts
from wordtide.stats.scan.rows import MILLION, ratio, weighted
from wordtide.stats.scan.shapes.curve import RateCurve, Series, fit_curve
from wordtide.stats.scan.shapes.legs import (
    FEWEST_IN_BURST,
    HIDDEN,
    LEAST_TIMES,
    Level,
    find_levels,
    hidden_high,
    untold_high,
)
from wordtide.stats.scan.shapes.naming import TOO_SHORT, Columns
from wordtide.stats.scan.spans import PeriodRuns
from wordtide.stats.scan.standardise import standard_tokens
from wordtide.stats.scan.tally import Tally

CHANGES = ("rise", "fall", "mix", "changed")  # the verdicts that say that the rate differed over time
FEWEST_DOCUMENTS = 5  # of equal size, in a period, for their scatter to say how noisy its count is
# A logistic line describes a course if, in each tenth of the periods, it misses the root of the rate by no more
# than this share of its own rise: about what the eye takes for noise.
PARTS, MOST_MISSED = 10, 0.07
LINE_COLUMNS = ["centre_year", "centre_log_odds", "slope", "slope_low", "shape", "trend"]
LEAST_SHOWN = 2 / 3  # of the range of the quoted rates, by the curve that is drawn
LOPSIDED = 0.75  # of a stretch's uses: with more in one document, the others are a poor match for its rate
MOST_SLACK = 2**16  # by then a curve passes through every dot


@dataclass(frozen=True)
class WordCourse:
    """A row of a trends table with its counts. Positions are among the spans in which it could have been used."""

    row: Any
    design: Design
    spans: PeriodRuns
    kept: np.ndarray  # those spans
    series: Series  # standardised, with `adjust`
    by_document: sparse.csr_array  # one row

    @cached_property
    def curve(self) -> RateCurve:
        """The smooth curve of its rate."""
        return fit_curve(self.series)

    @cached_property
    def _turning(self) -> list[Level]:
        return find_levels(self.series, self.curve, self.row.verdict in CHANGES) if len(self.kept) > 2 else []

    @cached_property
    def is_line(self) -> bool:
        """Whether the logistic line is the description."""
        series, row = self.series, {name: np.array([getattr(self.row, name)]) for name in LINE_COLUMNS}
        fits = lines_describe(row, series.counts[None], series.tokens[None], series.years)
        return bool(fits[0]) and len(self._turning) <= 2

    @cached_property
    def has_legs(self) -> bool:
        """Whether the levels are the curve's own, and not just the start and the end of the corpus."""
        return bool(self._turning) and not self.is_line

    @cached_property
    def levels(self) -> list[Level]:
        """The stretches whose rates are quoted."""
        if self.has_legs:
            return self._turning
        ends = end_periods(self.series.years, self.spans.tokens[self.kept])
        early, late = (Level(end.start, end.stop - 1) for end in ends)
        between = (
            hidden_high(self.series, self.curve, early, late)
            if len(self.kept) > 2 and not self.is_line
            else []
        )
        middle = Level(early.last + 1, late.first - 1)
        if not between and self.row.verdict == "unclear" and middle.first <= middle.last:
            # The ends alone would suggest a direction, and hide where most of the uses are.
            between = [middle] * (self.rate(middle) > LEAST_TIMES * max(self.rate(early), self.rate(late)))
            between = between or self._setback(early, late)
        return list(dict.fromkeys([early, *between, late]))

    def _setback(self, early: Level, late: Level) -> list[Level]:
        """Between the two ends, any great move against theirs."""
        between, series = slice(early.last + 1, late.first), self.series
        change = series.rate(late.first, late.last) - series.rate(early.first, early.last)
        found = setback(series.counts[between], series.tokens[between], change)
        return [Level(between.start + first, between.start + last) for first, last in found]

    @cached_property
    def burst(self) -> Level | None:
        """A high that the levels leave untold."""
        return untold_high(self.series, self.curve, self.levels) if len(self.kept) > 2 else None

    def documents(self, level: Level) -> int:
        """How many the corpus has for these dates."""
        return int(np.bincount(self.spans.of_document)[self.kept[level.first : level.last + 1]].sum())

    def lopsided(self, level: Level) -> float:
        """The share of a stretch's uses that one of its several documents has, if that makes its rate; or else 0."""
        span = self.spans.of_document[self.by_document.indices]
        uses = self.by_document.data[(self.kept[level.first] <= span) & (span <= self.kept[level.last])]
        share = uses.max() / uses.sum() if uses.sum() >= FEWEST_IN_BURST and self.documents(level) > 1 else 0
        return float(share) * (share > LOPSIDED)

    @property
    def swings(self) -> bool:
        """Whether the quoted rates differ so much that a bare "no change is shown" would seem to deny them."""
        rates = list(map(self.rate, self.levels))
        return self.has_legs or max(rates) > HIDDEN * min(rates)

    def turns(self, highs: bool) -> dict[Level, Level]:
        """The inner levels that are above both their neighbours, or else below both, each with the one before it."""
        way, levels = 1 if highs else -1, self.levels
        return {
            level: before
            for before, level, after in zip(levels, levels[1:], levels[2:], strict=False)
            if all(way * (self.rate(level) - self.rate(other)) > 0 for other in (before, after))
        }

    def dates(self, level: Level) -> str:
        """As they read in a sentence."""
        return self.spans.dates(self.kept[level.first], self.kept[level.last])

    def rate(self, level: Level) -> float:
        """Per million; standardised, with `adjust`."""
        return MILLION * self.series.rate(level.first, level.last)

    def raw_rate(self, level: Level) -> float:
        """Per million, as observed."""
        tokens = self.spans.tokens[self.kept[level.first] : self.kept[level.last] + 1]
        return MILLION * self.series.counts[level.first : level.last + 1].sum() / tokens.sum()

    def frame(self) -> pd.DataFrame:
        """What a figure shows: a row a period."""
        series, tokens = self.series, self.spans.tokens[self.kept]
        columns = {
            "token": self.row.token,
            "period": self.spans.label[self.kept],
            "year": series.years,
            "count": series.counts.astype(np.int64),
            "tokens": tokens.astype(np.int64),
            "per_million": MILLION * series.counts / series.tokens,
            **({"raw_per_million": MILLION * series.counts / tokens} if self.design.adjust else {}),
            "model": "logistic" if self.is_line else "curve",
            **dict(zip(("fitted", "fitted_low", "fitted_high"), MILLION * self._fitted(), strict=True)),
        }
        dates, rates = np.full(len(tokens), "", dtype=object), np.full(len(tokens), np.nan)
        for level in self.levels:
            dates[level.first : level.last + 1], rates[level.first : level.last + 1] = (
                self.dates(level),
                self.rate(level),
            )
        return pd.DataFrame(columns | {"stretch": dates, "stretch_per_million": rates})

    def _fitted(self) -> np.ndarray:
        """The line or the curve, and the two edges of its band."""
        row = self.row
        if len(self.kept) < 2:
            return np.full((3, 1), np.nan)
        if not self.is_line:
            curve = self._curve_with_legs()
            return np.array([curve.rate, curve.low, curve.high])
        away = self.series.years - row.centre_year
        line = row.centre_log_odds + row.slope * away
        tilts = np.outer([row.slope_low - row.slope, row.slope_high - row.slope], away)
        below, above = np.hypot(row.centre_margin, np.sort(tilts, axis=0))
        return expit([line, line - below, line + above])

    def _curve_with_legs(self) -> RateCurve:
        """The curve, loosened until it shows the legs that are told.

        The likeliest curve takes a few periods' swings for noise, even where their many documents agree on them.
        """
        curve, slack = self.curve, 1
        if not self.has_legs or np.isnan(self.series.scatter).any():
            return curve
        told = np.ptp([self.series.rate(level.first, level.last) for level in self.levels])
        while np.ptp(curve.rate) < LEAST_SHOWN * told and slack < MOST_SLACK:
            curve = fit_curve(self.series, slack := 2 * slack)
        return curve


def courses(rows: pd.DataFrame, counts: sparse.csc_array, design: Design) -> list[WordCourse]:
    """From rows of a trends table, and documents x the same words."""
    return courses_of(list(rows.itertuples(index=False)), counts, design)


def courses_of(rows: list[Any], counts: sparse.csc_array, design: Design) -> list[WordCourse]:
    """Likewise, from an object for each row."""
    spans, tally = PeriodRuns(design), Tally.of(counts, design)
    seen, scatter = spans.pool(tally.by_period), _scatter(tally.by_document, spans, design)
    tokens = spans.pool(standard_tokens(tally, np.array([row.slope for row in rows]) * design.span, design))
    found = []
    for at, (row, *values) in enumerate(
        zip(rows, seen, np.broadcast_to(tokens, seen.shape), scatter, strict=True)
    ):
        kept = np.flatnonzero(values[1])
        series = Series(spans.years[kept], *(value[kept] for value in values))
        found.append(WordCourse(row, design, spans, kept, series, tally.by_document[at : at + 1]))
    return found


def _scatter(rows: sparse.csr_array, spans: PeriodRuns, design: Design) -> np.ndarray:
    """Words x spans: the variance of each count, from its documents' departures from the span's rate."""
    span, pool = spans.of_document, Groups(spans.of_document).pool
    share = design.documents.tokens / spans.tokens[span]
    counts, alike = pool(rows), np.bincount(span, share**2)
    squares = pool(rows.power(2)) - 2 * counts * pool(weighted(rows, share)) + counts**2 * alike
    return np.where(alike * FEWEST_DOCUMENTS <= 1, ratio(squares.clip(0), 1 - alike), np.nan)


def lines_describe(rows: Columns, counts: np.ndarray, tokens: np.ndarray, years: np.ndarray) -> np.ndarray:
    """Whether each row of a trends table is a trend that its line fits, given its counts and tokens by period."""
    centre, height, slope = (
        np.asarray(rows[name], float)[:, None] for name in ("centre_year", "centre_log_odds", "slope")
    )
    expected, part = (
        expit(height + slope * (years - centre)) * tokens,
        starts(runs(np.ones(len(years)), PARTS)),
    )
    sizes = np.add.reduceat(tokens, part, axis=1)
    seen, fitted = (
        np.sqrt(ratio(np.add.reduceat(values, part, axis=1), sizes)) for values in (counts, expected)
    )
    near = np.abs(seen - fitted).max(axis=1) <= MOST_MISSED * np.ptp(fitted, axis=1)
    gradual = (rows["shape"] == rows["trend"]) | (rows["shape"] == TOO_SHORT)
    return near & np.asarray(gradual & (rows["trend"] != "") & pd.notna(rows["slope_low"]))


def contributions(concept: Any, members: list[str], counts: sparse.csc_array, design: Design) -> pd.DataFrame:
    """Each member's part in the count of a concept, given by its row, and in its change from the start to the end."""
    tally, whole = Tally.of(counts, design), Tally.of(sparse.csc_array(counts.sum(axis=1)[:, None]), design)
    # The members share the concept's standard, so that their rates add up to its own.
    tokens = standard_tokens(whole, np.array([concept.slope * design.span]), design)
    return pd.DataFrame(
        {
            "member": [member.removeprefix(f"{concept.token}: ") for member in members],
            "count": tally.total.astype(np.int64),
            "share": ratio(tally.total, tally.total.sum()),
            **end_rates(tally.by_period, tokens, design),
        }
    ).assign(change_per_million=lambda rows: rows["late_per_million"] - rows["early_per_million"])
