"""The verdict on one series, in plain words.

A share is the observed one, over dates that the data have, unless its sentence says standardised or fitted.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from wordtide.analyses.variants.fits.departures import FEW_TOKENS, move_against, run_beyond
from wordtide.analyses.variants.fits.estimates import EXTRAPOLATED, curve_parameters
from wordtide.analyses.variants.fits.series import ChoiceSeries, QuotedStretch, stretches
from wordtide.phrasing import date_range, evidence, listing, plural, quoted, signed
from wordtide.section import Finding, Headline, Verdict
from wordtide.stats.curves.shapes import BEND, CLEAR, MATTERS, PLAIN, SIGMOIDS, SMOOTH, Shape
from wordtide.stats.inference import Estimate

PAST_LIMIT = 0.03  # of a share: a floor or ceiling may be missed by less
SHORT_OF_THE_WAY = 0.1  # of the quoted change: a curve that stops further short never makes 90% of it
OFF_THE_MIDDLE = (
    0.15  # of the quoted change: a curve whose halfway is further from its own dates another change
)
# The lead in QAIC that denies an S-curve. A rival leads a true S by 2 in up to 8% of samples, and by 6 in 0.7%.
DECISIVE = 6.0
CURVE_NAMES = {
    SMOOTH: "smooth curve",
    "flat": "no change",
    "logistic": "logistic",
    "logistic_ceiling": "logistic with a ceiling",
    "logistic_floor": "logistic with a floor",
    "logistic_floor_ceiling": "logistic with a floor and a ceiling",
    "linear": "straight line",
    "exponential": "exponential",
    "exponential_older": "exponential in the older form",
}
# A bare "exponential" is read as speeding up, while that of the other side makes a rise that slows from the start.
RIVALS = {
    "linear": "a straight line",
    "exponential": "an exponential",
    "exponential_older": "an exponential in the other side's share",
}


def percent(share: float, extra_digits: int = 0) -> str:
    """With digits enough that only none is 0%, and only all is 100%."""
    decimals = (
        max(0, -int(np.floor(np.log10(min(10 * share, 100 * (1 - share)))))) if 1e-9 < share < 1 - 1e-9 else 0
    )
    text = f"{100 * share:.{decimals + extra_digits}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text) + "%"


def interval(estimate: Estimate) -> str:
    """An estimate's limits in brackets, or nothing if it has none."""
    return "" if np.isnan(estimate.low) else f" (95% CI {signed(estimate.low)} to {signed(estimate.high)})"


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
        text = f"{_subject(series)} {_course(series, shape)} ({support}). {_shape(series, shape)}"
        text += _setback(series) + _overshoot(series)
    else:
        text = _no_change(series, shape, support)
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
        text += f", and is then {told(run[1] + 1, len(data.periods))}"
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


def _shape(series: ChoiceSeries, shape: Shape) -> str:
    if shape.turns:
        turns = listing(series.data.clock.within(series.when(turn)) for turn in shape.course.turns())
        return f"This is a {shape.name}, not an S-curve. With 95% confidence, the fitted curve turns {turns}."
    if shape.name == "change of unknown shape":
        return f"With only {plural(shape.sample.periods, 'period')}, the shape of the change cannot be told."
    if shape.name == "irregular":
        return "Neither a direction nor a turning point is established, so a single slope would mislead."
    if shape.model == SMOOTH:
        return f"No S-curve describes this {shape.name}. {_halfway(series, shape)}"
    return _plain_curve(series, shape) if shape.model in PLAIN else _sigmoid(series, shape)


def _halfway(series: ChoiceSeries, shape: Shape) -> str:
    quoted = [stretch.shares[1] for stretch in series.stretches]
    own = np.mean([shape.course.curve[stretch].mean() for stretch in shape.course.stretches])
    if abs(own - np.mean(quoted)) > OFF_THE_MIDDLE * np.ptp(quoted):
        return "The fitted smooth curve lies too far from these shares to date the change."
    within = series.data.clock.within(series.when(shape.course.halfway()))
    way = "rise" if shape.course.legs[0] > 0 else "fall"
    return f"With 95% confidence, the fitted smooth curve passes the halfway mark of its {way} at some point {within}."


def _plain_curve(series: ChoiceSeries, shape: Shape) -> str:
    lead = shape.lead(shape.model, shape.best(SIGMOIDS))
    curve = RIVALS[shape.model].capitalize()
    if lead < CLEAR:
        return f"{curve} fits about as well as an S-curve, so the data do not establish an S-curve."
    if lead < DECISIVE:
        return f"{curve} fits somewhat better than an S-curve, but not by enough to rule one out."
    if shape.model == "linear":
        return "The change follows a straight line rather than an S-curve."
    rate = curve_parameters(shape, shape.model)["growth_rate"].estimate.value
    whose = "the fitted share" if shape.model == "exponential" else "the other side's fitted share"
    pace = f"{'doubles' if rate > 0 else 'halves'} every {series.data.clock.length(np.log(2) / abs(rate))}"
    missing = "does not level off" if rate > 0 else "has no slow start"
    return f"The change is exponential, not a whole S-curve: {whose} {pace}, and {missing} within the data."


def _sudden(series: ChoiceSeries, shape: Shape) -> str:
    """A curve's own intervals take its shape as given, and would rule out a sudden move that the data allow."""
    if not (pair := shape.sudden_rival):
        return _other_speed(shape)
    before, after = (series.when(slice(at, at + 1)) for at in (pair.start, pair.stop - 1))
    return f" One sudden move, such as between {before} and {after}, fits about as well, so the speed is uncertain."


def _other_speed(shape: Shape) -> str:
    """Likewise, they would rule out the speed of an S with other limits that fits better."""
    own, best = (
        curve_parameters(shape, model)["time_10_to_90"].estimate
        for model in (shape.model, shape.best(SIGMOIDS))
    )
    if not (best.value < own.low or best.value > own.high):
        return ""
    pace = "quicker" if best.value < own.low else "slower"
    return f" A much {pace} S-curve, between other limits, fits at least as well, so the speed is uncertain."


def _sigmoid(series: ChoiceSeries, shape: Shape) -> str:
    parameters, clock = curve_parameters(shape, shape.model), series.data.clock
    midpoint, duration = parameters["midpoint"], parameters["time_10_to_90"].estimate
    start, end = shape.progress(shape.model)
    missing = ["slow start"] * bool(start > BEND) + ["levelling off"] * bool(end < 1 - BEND)
    rival = shape.best(PLAIN)
    rivalled = shape.lead(shape.model, rival) < CLEAR and not shape.logistic.fit.separated
    sudden = _sudden(series, shape)
    text = "An S-curve fits" if rivalled or sudden else "The data show an S-curve"
    if missing:
        text = f"The data show at most part of an S-curve, without its {' or '.join(missing)}"
    if shape.logistic.fit.separated:
        apart = f"The forms do not overlap in time{' within any group' * series.sample.stratified}"
        return f"{text}. {apart}, so the data cannot say how fast the switch was. {_halfway(series, shape)}"
    strays = shape.strays or (shape.model == "logistic" and (shape.uneven or shape.misfit))
    if strays:
        text += ", though periods stray from it by more than chance"
    if rivalled:
        text += f"; {RIVALS[rival]} fits about as well"
        text += ", so the data do not establish an S-curve" * (not missing)
    # With bare counts, straying periods widen the curve's intervals. With clusters they do not.
    if strays and shape.sample.clusters:
        return f"{text}. {_halfway(series, shape)}"

    # A limit that the data do not approach is a guess, and one that a quoted share lies beyond is no limit.
    shares = [stretch.shares[1] for stretch in series.stretches]
    beyond = {"floor": lambda limit: limit - min(shares), "ceiling": lambda limit: max(shares) - limit}
    if any(
        past(parameters[name].estimate.value) > SHORT_OF_THE_WAY * np.ptp(shares)
        for name, past in beyond.items()
        if name in parameters
    ):
        return f"{text}. {_halfway(series, shape)}"
    reached = zip(("floor", "ceiling")[:: int(np.sign(shape.course.legs[0]))], (start, 1 - end), strict=True)
    limits = [
        f"a {name} of {percent(round(parameters[name].estimate.value, 3))}"
        for name, left in reached
        if name in parameters and left <= BEND and beyond[name](parameters[name].estimate.value) < PAST_LIMIT
    ]
    facts = [f"has {' and '.join(limits)}"] * bool(limits)
    outside, timed = EXTRAPOLATED in midpoint.status, not np.isnan(duration.low)
    halfway = "passes one half" if shape.model == "logistic" else "is halfway"
    is_guess = shape.model != "logistic" and "levelling off" in missing  # halfway to where no data go
    if outside:
        facts.append("has its midpoint outside the data")
    elif timed and not is_guess:
        narrow = midpoint.estimate.high - midpoint.estimate.low < 2 / 10**clock.decimals
        write = partial(clock.value, extra_decimals=int(narrow))
        date, low, high = map(write, midpoint.estimate[:3])
        ends = f"{low} to {high}" if clock.column or low.startswith("-") else date_range(low, high)
        facts.append(f"{halfway} {clock.at(date)} (95% CI {ends})")
    if timed and not (missing or sudden):
        partly = ", partly outside the data" * bool(start > 0.1 or end < 0.9)
        facts.append(
            f"takes {clock.length(duration.value, duration)} to go from 10% to 90% of the way{partly}"
        )
    text += f". The fitted curve {listing(facts)}." if facts else "."
    if outside or timed:
        return text + sudden * (not outside)
    return f"{text}{sudden or ' Its speed is uncertain.'} {_halfway(series, shape)}"
