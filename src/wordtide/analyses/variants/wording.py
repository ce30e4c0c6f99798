"""The verdict on one series, in plain words."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit

from wordtide.analyses.variants.fits.estimates import EXTRAPOLATED, curve_parameters
from wordtide.analyses.variants.fits.series import Series
from wordtide.analyses.variants.variant_set import VariantSet
from wordtide.phrasing import evidence, percent, plural, signed
from wordtide.section import Finding, Verdict
from wordtide.stats.curves.counts import sum_by
from wordtide.stats.curves.shapes import BEND, CLEAR, PLAIN, SIGMOIDS, TURNING, Shape
from wordtide.stats.inference import Estimate

FEW_PERIODS = 8
WIDE = 0.5  # data that cannot rule out a change in share as large as this show nothing
CURVE_NAMES = {
    "flat": "no change",
    "logistic": "logistic",
    "logistic_ceiling": "logistic with a ceiling",
    "logistic_floor": "logistic with a floor",
    "logistic_floor_ceiling": "logistic with a floor and a ceiling",
    "linear": "straight line",
    "exponential": "exponential",
    "exponential_older": "exponential in the older form",
    "rise_and_fall": "curve with one turn",
    "spline": "smooth curve",
}


def share(value: float) -> str:
    """A fitted share, which is never as exact as its digits near 0 and 1."""
    return "under 0.1%" if value < 0.001 else "over 99.9%" if value > 0.999 else percent(value)


def about(value: float) -> str:
    return f"about {share(value)}" if share(value)[0].isdigit() else share(value)


def from_to(before: float, start: str, after: float, end: str) -> str:
    rare = max(before, after) < 0.005
    first, last = (f"about {percent(before)}", percent(after)) if rare else (about(before), share(after))
    return f"{'rises' if after > before else 'falls'} from {f'{first} {start}'.strip()} to {last} {end}"


def points(change: float) -> str:
    return signed(100 * change, 2)


def interval(estimate: Estimate, write: Callable[[float], str] = signed) -> str:
    if np.isnan(estimate.low):
        return ""
    return f" (95% CI {write(estimate.low)} to {write(estimate.high)})"


def verdict_on(data: VariantSet, series: Series, opening: str = "", headline: bool = False) -> Finding:
    """`opening` is a phrase that the first sentence continues, such as "In questions, "."""
    verdict: Verdict = "change"
    shape = series.shape
    if shape is None:
        verdict, text = "too little data", obstacle(data, series)
    elif shape.name == "no change":
        verdict, text = _no_change(data, series, shape)
    else:
        text = f"{_subject(data, series)} {course(data, shape)} ({_support(data, series, shape)}). "
        text += _shape(data, shape)
        if len(shape.logistic.fit.sample.time) < len(series.sample.time) / 2:
            text += " Most groups use one form only; these figures describe the rest."
    text = opening + text
    return Finding(verdict, text[0].upper() + text[1:], headline)


def obstacle(data: VariantSet, series: Series) -> str:
    sides = [data.said(side) for side in (series.choice.older, series.choice.newer)]
    used = series.sample.counts.sum(axis=0)
    every = f"all {plural(round(used.sum()), data.token)}" if used.sum() != 1 else f"the one {data.token}"
    if series.status == "no hits":
        return f"there are no {data.token}s of {sides[0]} or {sides[1]}, so no curve was fitted."
    if series.status == "one attested form":
        found, absent = sides if used[0] else sides[::-1]
        return f"{found} makes up {every} and {absent} never occurs, so there is no choice to follow."
    if series.status == "one period":
        return (
            f"only one period ({data.periods[series.sample.period[0]]}) has {data.token}s, so no change can be "
            f"measured. The share of {sides[1]} beside {sides[0]} is {percent(used[1] / used.sum())}."
        )
    return (
        f"no group under `corpus.adjust` or `items` has both {sides[0]} and {sides[1]} and spans two periods, "
        "so change within groups cannot be measured."
    )


def course(data: VariantSet, shape: Shape) -> str:
    """What the share does: a predicate, such as "rises from 5% in 1800 to 80% in 1900"."""

    def at(start: float, end: float) -> str:
        return data.clock.at(data.span(start, end))

    if shape.turn:
        stops = [
            f"{percent(p)} {at(*span)}"
            for p, span in zip(shape.turn.shares.share[:, 1], shape.turn.spans, strict=False)
        ]
        first, then = ("rises", "falls") if shape.name == "rise and fall" else ("falls", "rises")
        return f"{first} from {stops[0]} to {stops[1]}, then {then} to {stops[2]}"
    fit = shape.fits[shape.model]
    times = fit.sample.times
    curve = fit.shares(times)[:, 1]
    if shape.name == "no change":
        return f"shows no clear change from {about(curve[0])}"
    if shape.name == "S-curve" and shape.model != "logistic":
        return _between_limits(data, shape)
    start, end = sorted([int(curve.argmin()), int(curve.argmax())]) if shape.model in TURNING else (0, -1)
    if np.abs(np.diff(curve)).sum() > 1.3 * np.ptp(curve):
        return "swings between " + " and ".join(
            f"{about(curve[i])} {at(times[i], times[i])}" for i in (start, end)
        )
    return from_to(curve[start], at(times[start], times[start]), curve[end], at(times[end], times[end]))


def _between_limits(data: VariantSet, shape: Shape) -> str:
    """An S with a floor or a ceiling may be a brief event, so its own dates say more than those of the data."""
    fit, clock = shape.fits[shape.model], data.clock
    (intercept, slope), edges = fit.theta[:2], fit.sample.times[[0, -1]]
    dates = edges[0] + fit.sample.span * (np.sign(slope) * np.log([1 / 9, 9]) - intercept) / slope
    before, after = fit.shares(edges)[:, 1]
    if np.isnan(curve_parameters(shape, shape.model)["time_10_to_90"].estimate.low):
        return from_to(before, "", after, f"around {clock.named(clock.value(dates.mean()))}")
    start = (
        f"before {clock.named(clock.value(dates[0]))}"
        if dates[0] > edges[0]
        else clock.at(data.span(edges[0], edges[0]))
    )
    end = (
        f"after {clock.named(clock.value(dates[1]))}"
        if dates[1] < edges[1]
        else clock.at(data.span(edges[1], edges[1]))
    )
    return from_to(before, start, after, end)


def _subject(data: VariantSet, series: Series) -> str:
    kind = "adjusted share" if data.sample.stratified else "share"
    return f"the {kind} of {data.said(series.choice.newer)} beside {data.said(series.choice.older)}"


def _support(data: VariantSet, series: Series, shape: Shape) -> str:
    return "; ".join(([] if np.isnan(shape.p) else [evidence(shape.p)]) + [data.amount(series.sample)])


def _no_change(data: VariantSet, series: Series, shape: Shape) -> tuple[Verdict, str]:
    sample, subject, support = (
        shape.logistic.fit.sample,
        _subject(data, series),
        _support(data, series, shape),
    )
    if shape.uneven:
        counts = sum_by(sample.period, sample.counts)
        periods = np.flatnonzero(counts.any(axis=1))
        shares = counts[periods, 1] / counts[periods].sum(axis=1)
        low, high = (
            f"{percent(shares[i])} in {data.periods[periods[i]]}" for i in (shares.argmin(), shares.argmax())
        )
        swings = f"differs between periods by more than chance (lowest {low}, highest {high})"
        if sample.periods < FEW_PERIODS:
            reason = f"{sample.periods} periods are too few to tell a trend from swings between them"
            return "too little data", f"{subject} {swings}, but {reason} ({support})."
        return "no change", f"{subject} {swings}, but shows no lasting change ({support})."
    level = shape.fits["flat"].shares(sample.times[:1])[0, 1]
    # The ends of the slope's interval, as changes in share about the mean date.
    centre = np.average(sample.time, weights=sample.counts.sum(axis=1))
    reach = np.outer(shape.slope[1:3], sample.times[[0, -1]] - centre)
    low, high = np.diff(expit(shape.fits["flat"].theta[0] + reach))[:, 0]
    if not max(-low, high) < WIDE:
        return (
            "too little data",
            f"there is too little to tell whether {subject} changes; it is {share(level)} overall ({support}).",
        )
    return "no change", (
        f"no change is shown in {subject}, which is {about(level)} ({support}). A steady change over the whole "
        f"span would lie between {points(low)} and {points(high)} percentage points."
    )


def _shape(data: VariantSet, shape: Shape) -> str:
    if shape.turn:
        change, low, high = shape.turn.shares.difference(np.array([0, 1]), np.array([1, 2]))
        legs = [Estimate(*leg) for leg in zip(change[:, 1], low[:, 1], high[:, 1], strict=True)]
        first, then = (f"{points(leg.value)} points{interval(leg, points)}" for leg in legs)
        return f"This is a {shape.name}, not an S-curve: {first}, then {then}."
    if shape.name == "change of unknown shape":
        return (
            f"With only {len(shape.logistic.fit.sample.times)} dates, the shape of the change cannot be told."
        )
    if shape.name == "irregular":
        return "The course is irregular: no S-curve describes it, so a single slope would mislead."
    if shape.model in PLAIN:
        return _plain_curve(data, shape)
    return _sigmoid(data, shape)


def _plain_curve(data: VariantSet, shape: Shape) -> str:
    if shape.lead(shape.model, shape.best(SIGMOIDS)) < CLEAR:
        curve = "A straight line" if shape.model == "linear" else "An exponential"
        return f"{curve} fits about as well as an S-curve, so the data do not establish an S-curve."
    if shape.model == "linear":
        return "The change follows a straight line rather than an S-curve."
    rate = curve_parameters(shape, shape.model)["growth_rate"].estimate.value
    whose = "the share" if shape.model == "exponential" else "the older form's share"
    pace = f"{'doubles' if rate > 0 else 'halves'} every {data.clock.length(np.log(2) / abs(rate))}"
    missing = "does not level off" if rate > 0 else "has no slow start"
    return f"The change is exponential, not a whole S-curve: {whose} {pace}, and {missing} within the data."


def _sigmoid(data: VariantSet, shape: Shape) -> str:
    parameters, clock = curve_parameters(shape, shape.model), data.clock
    midpoint, duration = parameters["midpoint"], parameters["time_10_to_90"].estimate
    if shape.name == "S-curve":
        text = "The data show an S-curve"
    else:
        start, end = shape.progress(shape.model)
        missing = ["slow start"] * bool(start > BEND) + ["levelling off"] * bool(end < 1 - BEND)
        text = f"The data show at most part of an S-curve, without its {' or '.join(missing)}"
    limits = {name: parameters[name].estimate.value for name in ("floor", "ceiling") if name in parameters}
    if limits:
        text += (", with " if shape.name == "S-curve" else "; it has ") + " and ".join(
            f"a {name} of {share(value)}" for name, value in limits.items()
        )
    if shape.logistic.fit.separated:
        return text + ". The forms do not overlap in time, so the data cannot say how fast the switch was."
    if shape.misfit and shape.model == "logistic":
        text += ", though they depart from it by more than chance"
    elif shape.lead(shape.model, rival := shape.best(PLAIN)) < CLEAR:
        text += f"; {'a straight line' if rival == 'linear' else 'an exponential'} fits about as well"
    if np.isnan(midpoint.estimate.value):
        return text + "."
    narrow = midpoint.estimate.high - midpoint.estimate.low < 2 / 10**clock.decimals
    write = partial(clock.value, extra_decimals=int(narrow))
    date = clock.at(write(midpoint.estimate.value))
    if EXTRAPOLATED in midpoint.status:
        return f"{text}. Its midpoint, {date}, lies outside the data and is an extrapolation."
    if np.isnan(duration.low):
        return f"{text}. It is halfway {date}, but how fast it runs is uncertain."
    takes = "takes" if shape.name == "S-curve" else "would take"
    return (
        f"{text}. It is halfway {date}{interval(midpoint.estimate, write)}, and {takes} "
        f"{clock.length(duration.value)}{interval(duration)} to go from 10% to 90% of the way."
    )
