"""What curve a change follows, and its dates and speed, as far as the counts bear them out."""

from functools import partial

import numpy as np
from scipy.special import expit, logit

from wordtide.analyses.variants.fits.amounts import percent
from wordtide.analyses.variants.fits.estimates import EXTRAPOLATED, curve_parameters
from wordtide.analyses.variants.fits.series import ChoiceSeries, stretches
from wordtide.phrasing import date_range, listing, plural
from wordtide.stats.curves.shapes import (
    BEND,
    CLEAR,
    DECISIVE,
    MATTERS,
    PLAIN,
    SIGMOIDS,
    SMOOTH,
    Shape,
    is_uneven,
)

PAST_LIMIT = 0.03  # of a share: a floor or ceiling may be missed by less
SHORT_OF_THE_WAY = 0.1  # of the quoted change: a curve that stops further short never makes 90% of it
OFF_THE_MIDDLE = (
    0.15  # of the quoted change: a curve whose halfway is further from its own dates another change
)
LEAST_STALL = 3  # steps
BENDS = {"slow start": "had a slow start", "levelling off": "has levelled off"}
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


def told_shape(series: ChoiceSeries, shape: Shape) -> str:
    """The sentences on the curve of a series that changes."""
    if shape.turns:
        turns = listing(series.data.clock.within(series.when(turn)) for turn in shape.course.turns())
        return f"This is a {shape.name}, not an S-curve. With 95% confidence, the fitted curve turns {turns}."
    if shape.name == "change of unknown shape":
        return f"With only {plural(shape.sample.periods, 'period')}, the shape of the change cannot be told."
    if shape.name == "irregular":
        return "Neither a direction nor a turning point is established, so a single slope would mislead."
    if shape.model == SMOOTH:
        return f"No S-curve describes this {shape.name}. {_halfway(series, shape)}"
    if shape.model in PLAIN:
        return _plain_curve(series, shape)
    if contested := _contested(series, shape):
        return contested
    bends = " or ".join(BENDS[bend] for bend in _unsettled_bends(shape))
    return _sigmoid(series, shape) + (bends and f" The data do not settle whether the change {bends}.")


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
    return (
        f" A much {pace} S-curve, between other limits, fits at least as well, "
        "so the speed is uncertain, as is the date."
    )


def _missing_bends(shape: Shape, model: str) -> list[str]:
    start, end = shape.progress(model)
    return ["slow start"] * bool(start > BEND) + ["levelling off"] * bool(end < 1 - BEND)


def _bends_only_in(shape: Shape, model: str) -> set[str]:
    """Those that this S has within the data, and the named one lacks."""
    return {*_missing_bends(shape, shape.model)} - {*_missing_bends(shape, model)}


def _unsettled_bends(shape: Shape) -> list[str]:
    """Those that the named S lacks, but that a rival has which fits about as well: another S, or a sudden move."""
    rivals = [model for model in SIGMOIDS if model in shape.fits and shape.lead(shape.model, model) < CLEAR]
    return [
        bend
        for bend in _missing_bends(shape, shape.model)
        if shape.sudden_rival or any(bend in _bends_only_in(shape, model) for model in rivals)
    ]


def _contested(series: ChoiceSeries, shape: Shape) -> str:
    """An S with other limits may fit better, if not surely so, and have a bend that the one named lacks."""
    best = shape.best(SIGMOIDS)
    bends = _bends_only_in(shape, best)
    if not bends or shape.lead(best, shape.model) < CLEAR or shape.logistic.fit.separated:
        return ""
    text = "The data settle on no one S-curve: a floor or a ceiling improves the fit, but not beyond doubt."
    sudden = _sudden(series, shape) if shape.sudden_rival else ""
    return f"{text}{sudden}{_stall(series, shape, best)} {_halfway(series, shape)}"


def _stall(series: ChoiceSeries, shape: Shape, model: str) -> str:
    """The share from where a curve levels off, if the last share that is quoted has moved on from there."""
    steps, (intercept, slope) = shape.course.steps, shape.fits[model].theta[:2]
    progress = expit(np.sign(slope) * (intercept + slope * shape.sample.scaled(steps.time)))
    level = slice(int((progress < 1 - BEND).sum()), shape.course.stretches[-1].start)
    if series.sample.stratified or level.stop - level.start < LEAST_STALL:
        return ""
    leg, height = shape.course.legs[0], steps.mean(level)
    if (steps.mean(shape.course.stretches[-1]) - height) / leg < SHORT_OF_THE_WAY:
        return ""
    # The share may get there before the curve does.
    short = np.flatnonzero((height - steps.share[: level.start]) / leg > SHORT_OF_THE_WAY)
    level = slice(short.max(initial=-1) + 1, level.stop)
    (stall,) = stretches(series.data, series.tokens, [steps.ends(level)])
    share, when = percent(stall.observed[1]), series.data.clock.at(stall.when)
    return f" On the way, as counted, the share lingers around {share} {when}."


def _is_passed(shape: Shape, name: str, limit: float) -> bool:
    """Whether the outer quarter of the steps lies well beyond a floor or a ceiling, by its odds."""
    steps, way = shape.course.steps, 1 if name == "ceiling" else -1
    outer = max(1, len(steps.time) // 4)
    share = steps.mean(slice(-outer, None) if way * shape.course.legs[0] > 0 else slice(outer))
    return bool(way * (logit(share) - logit(limit)) > np.log(MATTERS))


def _beyond_the_data(series: ChoiceSeries, shape: Shape, date: float) -> str:
    """A span counts at its middle, so a date beyond that may still lie within the span."""
    is_late = date > shape.sample.times[-1]
    at = len(shape.course.steps.time) - 1 if is_late else 0
    period = series.data.periods[shape.course.steps.ends(slice(at, at + 1))[int(is_late)]]
    if series.data.labelled and "–" in period:
        return f"{'after' if is_late else 'before'} the middle of the {'last' if is_late else 'first'} period, {period}"
    return "outside the data"


def _sigmoid(series: ChoiceSeries, shape: Shape) -> str:
    parameters, clock = curve_parameters(shape, shape.model), series.data.clock
    midpoint, duration = parameters["midpoint"], parameters["time_10_to_90"].estimate
    start, end = shape.progress(shape.model)
    missing = _missing_bends(shape, shape.model)
    rival = shape.best(PLAIN)
    rivalled = shape.lead(shape.model, rival) < CLEAR and not shape.logistic.fit.separated
    sudden = _sudden(series, shape)
    text = "An S-curve fits" if rivalled or sudden else "The data show an S-curve"
    if lacking := [bend for bend in missing if bend not in _unsettled_bends(shape)]:
        text = f"The data show at most part of an S-curve, without its {' or '.join(lacking)}"
    elif missing:
        text = "Part of an S-curve fits"
    if shape.logistic.fit.separated:
        apart = f"The forms do not overlap in time{' within any group' * series.sample.stratified}"
        return f"{text}. {apart}, so the data cannot say how fast the switch was. {_halfway(series, shape)}"
    strays = (
        shape.strays or is_uneven(shape.fits[shape.model]) or (shape.model == "logistic" and shape.misfit)
    )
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
        return f"{text}.{_stall(series, shape, shape.model)} {_halfway(series, shape)}"
    reached = zip(("floor", "ceiling")[:: int(np.sign(shape.course.legs[0]))], (start, 1 - end), strict=True)
    limits = [
        f"a {name} of {percent(round(parameters[name].estimate.value, 3))}"
        for name, left in reached
        if name in parameters
        and left <= BEND
        and beyond[name](parameters[name].estimate.value) < PAST_LIMIT
        and not (strays and _is_passed(shape, name, parameters[name].estimate.value))
    ]
    facts = [f"has {' and '.join(limits)}"] * bool(limits)
    outside, timed = EXTRAPOLATED in midpoint.status, not np.isnan(duration.low)
    halfway = "passes one half" if shape.model == "logistic" else "is halfway"
    # A midpoint is a guess where the quoted shares stay well short of it, or it is halfway to where no data go.
    is_guess = (
        max(min(shares) - 0.5, 0.5 - max(shares)) > OFF_THE_MIDDLE * np.ptp(shares)
        if shape.model == "logistic"
        else "levelling off" in missing
    )
    if outside:
        facts.append(f"has its midpoint {_beyond_the_data(series, shape, midpoint.estimate.value)}")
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
