"""The verdict on one series, in plain words.

A share is the observed one, over dates that the data have, unless its sentence says standardised or fitted.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wordtide.analyses.variants.fits.amounts import percent
from wordtide.analyses.variants.fits.curve_wording import told_shape
from wordtide.analyses.variants.fits.departures import (
    FAR,
    FEW_TOKENS,
    move_against,
    parted_at_a_break,
    run_beyond,
)
from wordtide.analyses.variants.fits.series import ChoiceSeries, QuotedStretch, stretches
from wordtide.phrasing import evidence, listing, plural, quoted
from wordtide.section import Finding, Headline, Verdict
from wordtide.stats.curves.shapes import MATTERS, Shape


def verdict_of(series: ChoiceSeries) -> Verdict:
    """The label that a series' finding carries."""
    if series.shape is None:
        return "too little data"
    if series.shape.changes:
        return "caution" if series.mix else "change"
    return "no change" if series.shape.model == "flat" else "unclear"


def mixes_of(each: Sequence[ChoiceSeries]) -> str:
    """The columns from whose mix any of these changes cannot be told."""
    return listing(dict.fromkeys(series.mix for series in each if verdict_of(series) == "caution"))


def verdict_on(series: ChoiceSeries, opening: str = "", headline: Headline | None = None) -> Finding:
    """`opening` is a phrase that the first sentence continues, such as "in questions, "."""
    shape = series.shape
    if shape is None:
        return Finding("too little data", opening + _obstacle(series), headline)
    support = "; ".join(
        ([] if np.isnan(shape.p) else [evidence(shape.p)]) + [series.data.amount(series.sample)]
    )
    if shape.changes and series.mix:
        text = (
            f"{_subject(series)} {_course(series, shape)} ({support}), but that cannot be told from the shifting "
            f"mix of {series.mix}. To compare like with like, name that column under `adjust`."
        )
    elif shape.changes:
        text = f"{_subject(series)} {_course(series, shape)} ({support}). {told_shape(series, shape)}"
        text += _setback(series) + _overshoot(series)
    else:
        text = _no_change(series, shape, support)
    text += _few_sources(series, shape)
    if shape.sample.counts.sum() < series.sample.counts.sum() / 2:
        text += (
            f" Most {series.data.token}s are in groups that use one form only, which say nothing of change."
        )
    return Finding(verdict_of(series), opening + text, headline)


def unlike_the_whole(whole: ChoiceSeries, parts: list[ChoiceSeries]) -> list[Finding]:
    """A caution if some contexts are shown to start or end in another direction than all of them pooled."""
    shown = [series for series in (whole, *parts) if series.shape and series.shape.directions]
    ways = {series.context: series.shape.directions for series in shown if series.shape}
    if not (pooled := ways.pop(whole.context, None)):
        return []
    unlike: dict[str, list[str]] = {}
    for context, own in ways.items():
        if (own[0], own[-1]) != (pooled[0], pooled[-1]):
            unlike.setdefault(listing(f"{way}s" for way in own), []).append(quoted(context))
    told = "; ".join(f"it {way} in {listing(contexts)}" for way, contexts in unlike.items())
    text = f"{_subject(whole)} takes another course in some contexts than in all together: {told}."
    largest = max(parts, key=lambda series: series.tokens.counts.sum())
    if (share := largest.tokens.counts.sum() / whole.tokens.counts.sum()) > 0.5:
        text += f" {quoted(largest.context)} has {percent(share)} of the {whole.data.token}s."
    return [Finding("caution", text, gravity=2)] if unlike else []


def _obstacle(series: ChoiceSeries) -> str:
    data, used = series.data, series.sample.counts.sum(axis=0)
    sides = [data.said(side) for side in (series.choice.older, series.choice.newer)]
    every = f"all {plural(round(used.sum()), data.token)}" if used.sum() != 1 else f"the one {data.token}"
    if series.status == "no hits":
        return f"there are no {data.token}s of {sides[0]} or {sides[1]}, so no curve was fitted."
    if series.status == "one attested form":
        found, absent = sides if used[0] else sides[::-1]
        return f"{found} makes up {every} and {absent} never occurs, so there is no choice to follow."
    if series.status == "one period":
        return (
            f"only one period has {data.token}s, so no change can be measured. "
            f"The share of {sides[1]} beside {sides[0]} is {_overall(series)}."
        )
    return (
        f"no group under `corpus.adjust` or `items` has both {sides[0]} and {sides[1]} and spans two periods, "
        "so change within groups cannot be measured."
    )


def _subject(series: ChoiceSeries) -> str:
    data, (older, newer) = series.data, (series.choice.older, series.choice.newer)
    among = len(older) > 1 and len(older) + len(newer) == len(data.forms) and not series.choice.prefix
    beside = f"among all {len(data.forms)} forms" if among else f"beside {data.said(older)}"
    return f"the {'standardised ' * series.sample.stratified}share of {data.said(newer)} {beside}"


def _overall(series: ChoiceSeries) -> str:
    (whole,) = stretches(series.data, series.tokens, [(0, len(series.data.periods))])
    return f"{percent(whole.observed[1])} {series.data.clock.at(whole.when)}"


def _stops(series: ChoiceSeries, quoted: Sequence[QuotedStretch]) -> list[str]:
    """Each stretch's share and dates, with as many digits as tell neighbours apart."""
    shares = [stretch.shares[1] for stretch in quoted]
    apart = (n for n in range(4) if all(percent(a, n) != percent(b, n) for a, b in pairwise(shares)))
    digits = next(apart, 0)
    stops = []
    for at, (stretch, share) in enumerate(zip(quoted, shares, strict=True)):
        written, observed, doubt = percent(share, digits), stretch.observed[1], ""
        if stretch.standardised is not None and share != observed and not 0.001 <= share <= 0.999:
            # An estimate that was cut off at 0% or 100% is not that exact.
            low, high = (limits[at, 1] for limits in series.shares.interval())
            written = f"about {round(share):.0%}"
            doubt = "" if np.isnan(low) else f"95% CI {percent(round(low, 4))} to {percent(round(high, 4))}; "
        beside = f" ({doubt}observed {percent(observed)})" * (stretch.standardised is not None)
        if not beside and series.sample.counted and stretch.counts.sum() < FEW_TOKENS:
            beside = f" ({stretch.counts[1]:.0f} of {stretch.counts.sum():.0f})"
        stops.append(f"{written} {series.data.clock.at(stretch.when)}{beside}")
    return stops


def _course(series: ChoiceSeries, shape: Shape) -> str:
    """What the share does: a predicate, such as "rises from 5% in 1800–1820 to 80% in 1890–1900"."""
    first, *stops = _stops(series, series.stretches)
    ways = ["rises" if leg > 0 else "falls" for leg in shape.course.legs]
    if shape.name == "irregular":
        return f"varies over time: it is {first} and {stops[0]}"
    if (np.diff([stretch.shares[1] for stretch in series.stretches]) * shape.course.legs <= 0).any():
        return (
            f"{ways[0]} once large sources are weighed down, though as counted it is {first} and {stops[0]}"
        )
    legs = [f"{ways[0]} from {first} to {stops[0]}", *map("{} to {}".format, ways[1:], stops[1:])]
    return ", then ".join(filter(None, [", ".join(legs[:-1]), legs[-1]]))


def _few_sources(series: ChoiceSeries, shape: Shape) -> str:
    """A sentence on any quoted share that may be no more than a habit or two."""
    tokens = series.tokens
    if shape.name == "no change" or not tokens.clusters:
        return ""
    thin = listing(
        stretch.when
        for stretch, (first, last) in zip(series.stretches, series.periods, strict=True)
        if len(set(tokens.clusters[0][(first <= tokens.period) & (tokens.period <= last)])) <= 2
    )
    return thin and f" Only one or two clusters supply the share for {thin}."


def _setback(series: ChoiceSeries) -> str:
    """A sentence on any great move against a leg, in the periods between its two quoted shares."""
    data, tokens, shares = series.data, series.tokens, [stretch.observed[1] for stretch in series.stretches]
    if series.sample.stratified or not series.sample.counted:
        return ""
    for (before, after), change in zip(pairwise(series.periods), np.diff(shares), strict=True):
        if found := move_against(tokens, (before[1] + 1, after[0] - 1), change):
            first, then = (
                f"{percent(stretch.observed[1])} {data.clock.at(stretch.when)}"
                for stretch in stretches(data, tokens, found)
            )
            return f" On the way, as counted, the share is {first} and back at {then}."
    return ""


def _overshoot(series: ChoiceSeries) -> str:
    """A sentence on any run far beyond the quoted shares; and on what follows it, within the last of them."""
    data, tokens, quoted = series.data, series.tokens, [stretch.observed[1] for stretch in series.stretches]
    if not (run := series.sample.counted and not series.sample.stratified and run_beyond(tokens, quoted)):
        return ""

    def told(first: int, last: int) -> str:
        (stretch,) = stretches(data, tokens, [(first, last)])
        return f"{percent(stretch.observed[1])} {data.clock.at(stretch.when)}"

    held = tokens.tokens * ((run[0] <= tokens.period) & (tokens.period <= run[1]))
    most = max((np.bincount(codes, held).max() / held.sum() for codes in tokens.clusterings), default=0)
    way = "high" if held @ (tokens.counts[:, 1] / tokens.tokens) > max(quoted) * held.sum() else "low"
    text = f" As counted, the share is as {way} as {told(*run)}"
    text += f", where one cluster has {percent(most)} of the {data.token}s" * bool(most > 0.5)
    if series.periods[-1][0] <= run[1] and tokens.tokens[tokens.period > run[1]].sum() >= FEW_TOKENS:
        rest = parted_at_a_break(tokens, (run[1] + 1, len(data.periods)), FAR)
        text += f", and is then {listing(told(*part) for part in rest)}"
    return text + "."


def _no_change(series: ChoiceSeries, shape: Shape, support: str) -> str:
    subject, (first, last) = _subject(series), _stops(series, series.stretches)
    if shape.name == "no change":
        return (
            f"{subject} holds steady ({support}). The observed share is {_overall(series)}, and a {MATTERS}-fold "
            "difference in its odds between any two fifths of that span is ruled out."
        )
    extremes = f"Taking the span by fifths, its extremes are {first} and {last}"
    if shape.uneven:
        return (
            f"{subject} differs between periods by more than chance, but whether it changes in a lasting way "
            f"is unclear ({support}). {extremes}."
        )
    return (
        f"it is unclear whether {subject} changes ({support}). {extremes}, "
        "but a change that matters is neither shown nor ruled out."
    )
