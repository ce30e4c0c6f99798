"""A set's findings in a few plain words, each with a small chart from the data of its own figure."""

import numpy as np
import pandas as pd

from wordtide.analyses.variants.figures import OBSERVED, described
from wordtide.analyses.variants.fits.contexts import RateComparison
from wordtide.analyses.variants.fits.departures import FEW_TOKENS
from wordtide.analyses.variants.fits.series import ChoiceSeries
from wordtide.analyses.variants.fits.wording import mixes_of, verdict_of
from wordtide.analyses.variants.variant_set import WHOLE, VariantSet
from wordtide.figures.sketch import Timeline, Trace, points
from wordtide.phrasing import listing, plural, quoted
from wordtide.section import Chart, Headline

HALF = 0.5
# By the directions of a course's legs.
MOVES = {
    (1,): "gained ground",
    (-1,): "lost ground",
    (1, -1): "gained ground, then fell back",
    (-1, 1): "lost ground, then gained ground",
}


def series_headline(series: ChoiceSeries, charts: list[Chart]) -> Headline:
    """For a binary choice. The first of `charts`, if there are any, shows it."""
    data, choice = series.data, series.choice
    within = "in a typical item, " * (choice.prefix == "pooled_")
    within += f"in the context {quoted(series.context)}, " * (series.context != WHOLE)
    text = _named(data, f"{within}{_claim(series)}{_along(data)}")
    title = f"share of {data.said(choice.newer)} beside {data.said(choice.older)}"
    sketch, is_context = None, series.context != WHOLE
    if charts:
        frame = charts[0].data
        frame = frame[frame["series"] == series.context] if is_context else frame
        sketch = _sketch(data, title, frame, series.sample.stratified)
    return Headline(text, sketch, _caution(data, [series]), _size([series]), is_minor=is_context)


def forms_headline(data: VariantSet, each: list[ChoiceSeries], charts: list[Chart]) -> Headline:
    """For three or more forms, each as a share of the whole."""
    moves: dict[str, list[str]] = {}
    for series in each:
        if verdict_of(series) == "change":
            moves.setdefault(_move(series), []).append(data.said(series.choice.newer))

    def shares_of(verdict: str) -> str:
        forms = [data.said(series.choice.newer) for series in each if verdict_of(series) == verdict]
        return f"the share{'s' * (len(forms) > 1)} of {listing(forms, 4)}" * bool(forms)

    claims = [f"{listing(names, 3)} {move}" for move, names in moves.items()] or [
        f"{before}{shares}{after}"
        for before, verdict, after in (
            ("a change in ", "caution", f" cannot be told from the shifting mix of {mixes_of(each)}"),
            ("", "no change", " held steady"),
            ("it is unclear whether ", "unclear", " changed"),
        )
        if (shares := shares_of(verdict))
    ]
    claim = "; ".join(claims) or f"there is too little to follow {shares_of('too little data')}"
    sketch = _sketch(data, "share of each form", charts[0].data, data.sample.stratified) if charts else None
    return Headline(_named(data, f"{claim}{_along(data)}"), sketch, _caution(data, each), _size(each))


def rates_headline(data: VariantSet, comparison: RateComparison, chart: Chart) -> Headline:
    """For a test of the constant rate that has a verdict."""
    dates = data.span(*comparison.rates.constant.fit.sample.times[[0, -1]])
    contexts = f"the {len(comparison.names)} contexts compared"
    contexts += f" {data.clock.within(dates)}" * (not comparison.only)
    if comparison.is_constant:
        claim, caution = f"one rate of change fits {contexts}", "That does not prove the rates equal."
    else:
        claim = f"the rate of change differs among {contexts}"
        caution = "Not every pair of them need differ." * (len(comparison.names) > 2)
    sketch = _sketch(data, "share of the newer side, in each context", chart.data, data.sample.stratified)
    return Headline(f"{data.name}: {comparison.only}{claim}", sketch, caution, is_minor=True)


def _named(data: VariantSet, claim: str) -> str:
    """A name that only lists the forms is not put before a claim that names them all."""
    is_told = data.name == " or ".join(data.forms) and all(quoted(form) in claim for form in data.forms)
    return claim[:1].upper() + claim[1:] if is_told else f"{data.name}: {claim}"


def _along(data: VariantSet) -> str:
    return data.clock.column and f", as {data.clock.column} increased"


def _claim(series: ChoiceSeries) -> str:
    older, newer = (series.data.said(side) for side in (series.choice.older, series.choice.newer))
    if (verdict := verdict_of(series)) != "change":
        return {
            "too little data": f"there is too little to follow the choice between {older} and {newer}",
            "caution": f"a change between {older} and {newer} cannot be told from the shifting mix of {series.mix}",
            "no change": f"the choice between {older} and {newer} held steady",
            "unclear": f"it is unclear whether the choice between {older} and {newer} changed",
        }[verdict]
    move, shares = _move(series), [stretch.shares[1] for stretch in series.stretches]
    if move == MOVES[1,] and shares[0] < HALF < shares[-1]:
        return f"{newer} overtook {older}"
    first, comma, rest = move.partition(",")
    joint = {MOVES[1,]: "on", MOVES[-1,]: "to"}.get(first, "beside")
    return f"{newer} {first} {joint} {older}{comma}{rest}"


def _move(series: ChoiceSeries) -> str:
    """What a share that changes did. A direction is named only where the shares that are quoted show it."""
    assert series.shape
    legs = np.sign(series.shape.course.legs)
    shares = [stretch.shares[1] for stretch in series.stretches]
    shown = np.sign(np.diff(shares))
    if series.shape.name == "irregular" or (legs != shown).any():
        return "varied in share"
    if len(legs) > 2 and {shares[0], shares[-1]} == {min(shares), max(shares)}:
        return f"{MOVES[1 if shares[-1] > shares[0] else -1,]}, with ups and downs"
    return MOVES.get(tuple(legs.astype(int).tolist()), "went up and down")


def _size(each: list[ChoiceSeries]) -> float:
    return max(
        (float(np.ptp([stretch.shares[1] for stretch in s.stretches])) for s in each if s.shape), default=0.0
    )


def _caution(data: VariantSet, each: list[ChoiceSeries]) -> str:
    stretches = [stretch for series in each if series.shape for stretch in series.stretches]
    thinnest = min(stretches, key=lambda stretch: stretch.counts.sum(), default=None)
    if thinnest and data.sample.counted and (count := round(thinnest.counts.sum())) < FEW_TOKENS:
        return f"The share {data.clock.at(thinnest.when)} rests on only {plural(count, data.token)}."
    if data.contexts and each[0].context == WHOLE:
        return "This pools all contexts, which need not move alike."
    if data.token == "hit":
        return (
            "Every hit of each form counts as a choice, whatever its sense, even where no other could stand."
        )
    return "A shift in who or what was sampled can pass for a change."


def _sketch(data: VariantSet, title: str, frame: pd.DataFrame, is_standardised: bool) -> Timeline:
    def drawn(rows: pd.DataFrame, curve: str) -> list[tuple[float, float]]:
        return points(rows["time"][rows["curve"] == curve], rows["share"][rows["curve"] == curve])

    traces = [
        Trace(str(name), drawn(rows, OBSERVED), drawn(rows, described(rows)))
        for name, rows in frame.groupby("series", sort=False)
    ]
    title = f"Standardised {title}" if is_standardised else title[0].upper() + title[1:]
    first, last = (data.clock.value(time) for time in frame["time"].agg(["min", "max"]))
    return Timeline(title + (data.clock.column and f", by {data.clock.column}"), traces, (first, last), True)
