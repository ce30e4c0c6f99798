"""A curve as a reader would tell it: the levels at which it starts, turns and ends. A leg joins two of them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import kl_div

from wordtide.stats.runs import starkest_run
from wordtide.stats.scan.shapes.curve import RateCurve, Series

# Heights are roots of rates, on which a doubling counts for less when the word is rare.
LEAST_LEG = 0.2  # of the curve's whole range: a smaller leg is hard to see in its figure
LEAST_RISE = 0.15  # the same for the rates themselves, which the figure shows
LEAST_TIMES = 1.15  # between its two rates, where a leg is one of several
LEVEL_WITHIN = 0.15  # of a leg's height: the periods this near its top or bottom are quoted together
# The periods beyond an outer level join it if they move its rate by no more than MOST_SHIFT of its leg, and their
# curve strays no further than MOST_STRAY of it. More would hide a leg that the figure shows.
MOST_SHIFT, MOST_STRAY = 0.35, 0.5
HIDDEN = 2.0  # times the rates at both ends: a high that a reader would not expect from those
AS_HIGH = 2 / 3  # of the highest level: a burst that reaches this draws the eye as much
FEWEST_IN_BURST, LEAST_BURST = (
    10,
    0.05,
)  # its uses; and those beyond the expected, as a share of all the word's
AROUND = 4  # periods on each side, from which a burst must stand out
LARGE_END, NEARLY = 0.25, 0.1  # of a level's tokens; and of a leg, within which its end has been reached
SUDDEN = 0.5  # of a leg, made between two neighbouring periods
LEAST_WAY = 3  # periods from a bound to the end of its leg, for the two to be told apart
FEWEST_FOR_A_BOUND = 8  # periods: among fewer, even a steady change may be half made between two
# Standard errors between a leg's levels. They are the most extreme of many, so the usual 2 would be too few.
LEAST_ERRORS = 3.5


class Level(NamedTuple):
    """A stretch of periods, and whether it was reached at a bound from the period before it."""

    first: int
    last: int
    sudden: bool = False


def find_levels(series: Series, curve: RateCurve, changed: bool) -> list[Level]:
    """The levels in order of date; none if the course has no leg beyond its noise.

    Where a test has shown that the rate `changed`, the largest leg is always kept.
    """
    height = np.sqrt(curve.rate)
    turns = _turns(height)
    while len(turns) > 1:
        levels = _levels(height, turns)
        sizes, rates = np.abs(np.diff(height[turns])) / np.ptp(height), curve.rate[turns]
        seen = (sizes >= LEAST_LEG) & (np.abs(np.diff(rates)) >= LEAST_RISE * np.ptp(curve.rate))
        weak = ~(seen & [_differ(series, curve, *pair) for pair in pairwise(levels)])
        if not weak.any() or (changed and len(turns) == 2):
            return _with_bounds(series, curve, _trimmed(series, _to_the_ends(series, curve, levels)))
        turns = _without_leg(turns, int(np.where(weak, sizes, np.inf).argmin()), height)
    return []


def hidden_high(series: Series, curve: RateCurve, early: Level, late: Level) -> list[Level]:
    """The curve's top, as a level, if it lies between these two and quoting them alone would hide it; or none."""
    height = np.sqrt(curve.rate)
    if not early.last < (top := int(height.argmax())) < late.first:
        return []
    level, between = _levels(height, [early.last, top, late.first])[1], slice(early.last + 1, late.first)
    expected = series.tokens[between] * series.rate(0, len(height) - 1)
    # The curve's top may be one text among several that are high, with low ones between them.
    run = starkest_run(
        lambda seen, due: 2 * kl_div(seen, due) * (seen > due), series.counts[between], expected
    )
    if run and between.start + run[0] <= top <= between.start + run[1]:
        level = Level(between.start + run[0], between.start + run[1])
    ends = max(series.rate(early.first, early.last), series.rate(late.first, late.last))
    return [level] if min(series.rate(level.first, level.last), curve.rate[top]) > HIDDEN * ends else []


def untold_high(series: Series, curve: RateCurve, levels: list[Level]) -> Level | None:
    """A burst that was taken for noise, though it is about as high as any level and has many of the uses."""
    around = sliding_window_view(np.pad(series.counts / series.tokens, AROUND, "edge"), 2 * AROUND + 1)
    told = np.minimum(curve.rate, np.median(around, axis=1))  # the curve may have a spike that no leg tells
    highest = max(series.rate(level.first, level.last) for level in levels)
    for first, last, _ in levels:
        told[first : last + 1] = series.rate(first, last)
    for first, last, _ in levels:  # the way up to a level, or down from it, is no burst
        shoulders = [max(first - 1, 0), min(last + 1, len(told) - 1)]
        told[shoulders] = told[shoulders].clip(series.rate(first, last))

    def deviance(seen: np.ndarray, expected: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        is_high = (seen >= HIDDEN * expected) & (seen >= AS_HIGH * highest * tokens)
        is_large = (seen >= FEWEST_IN_BURST) & (seen - expected >= LEAST_BURST * series.counts.sum())
        return 2 * kl_div(seen, expected.clip(1)) * (is_high & is_large)

    run = starkest_run(deviance, series.counts, told * series.tokens, series.tokens)
    return run and Level(*run)


def brink(series: Series, curve: RateCurve, before: Level, level: Level) -> Level:
    """What a sudden level was reached from: the level before it, or the last period of the way between them.

    A period of a few documents may be high or low by chance. Then its run of like periods stands in; or the whole
    way, if that had come further.
    """
    if before.last == level.first - 1:
        return before
    last, way = Level(level.first - 1, level.first - 1), Level(before.last + 1, level.first - 1)
    if not np.isnan(series.scatter[last.first]):
        return last
    last = _run_up(curve, before, level)
    low, high = sorted(series.rate(each.first, each.last) for each in (last, level))
    return way if low < series.rate(way.first, way.last) < high else last


def _run_up(curve: RateCurve, before: Level, level: Level) -> Level:
    """The periods between two levels in which the curve is about as high as just before the second."""
    height = np.sqrt(curve.rate[before.last + 1 : level.first + 1])
    is_far = np.abs(height[:-1] - height[-2]) > LEVEL_WITHIN * abs(height[-1] - height[-2])
    return Level(before.last + 2 + int(np.flatnonzero(is_far).max(initial=-1)), level.first - 1)


def _turns(height: np.ndarray) -> list[int]:
    """The periods of the highs and lows, which alternate, but for wiggles too small to be legs."""
    moving = np.flatnonzero(np.diff(height))
    if not len(moving):
        return []
    turns = [0, *moving[1:][np.diff(np.sign(np.diff(height)[moving])) != 0].tolist(), len(height) - 1]
    while (sizes := np.abs(np.diff(height[turns]))).min() < LEAST_LEG * np.ptp(height):
        turns = _without_leg(turns, int(sizes.argmin()), height)
    return turns


def _without_leg(turns: list[int], leg: int, height: np.ndarray) -> list[int]:
    """Drops a leg, so that highs and lows still alternate, and the more extreme of each are kept."""
    if leg in (0, len(turns) - 2):
        return turns[1:] if leg == 0 else turns[:-1]
    before, start, end, after = turns[leg - 1 : leg + 3]
    way = np.sign(height[start] - height[before])
    if way * height[end] < way * height[before]:
        return turns[: leg - 1] + turns[leg + 1 :]
    if way * height[start] > way * height[after]:
        return turns[: leg + 1] + turns[leg + 3 :]
    return turns[:leg] + turns[leg + 2 :]


def _levels(height: np.ndarray, turns: list[int]) -> list[Level]:
    """Each turn, with the unbroken run of periods that are nearly as high or low."""
    sizes, edges, levels = np.abs(np.diff(height[turns])), [-1, *turns, len(height)], []
    for place, turn in enumerate(turns):
        near = np.abs(height - height[turn]) <= LEVEL_WITHIN * sizes[max(place - 1, 0) : place + 1].min()
        far = np.union1d(np.flatnonzero(~near), [edges[place], edges[place + 2]])
        levels.append(Level(int(far[far < turn].max()) + 1, int(far[far > turn].min()) - 1))
    return levels


def _to_the_ends(series: Series, curve: RateCurve, levels: list[Level]) -> list[Level]:
    """Covers the whole span. What lies beyond the outer levels joins them, unless it would much change their rates."""
    legs = np.abs(np.diff([series.rate(level.first, level.last) for level in levels]))

    def with_the_rest(level: Level, rest: Level, leg: float) -> list[Level]:
        if rest.first > rest.last:
            return [level]
        joined = Level(min(level.first, rest.first), max(level.last, rest.last))
        own, other, both = (series.rate(part.first, part.last) for part in (level, rest, joined))
        stray = np.abs(
            curve.rate[rest.first : rest.last + 1] - curve.rate[level.first : level.last + 1].mean()
        )
        hides_a_leg = abs(both - own) > MOST_SHIFT * leg or stray.max() > MOST_STRAY * leg
        return (
            sorted([level, rest])
            if hides_a_leg and max(own, other) > LEAST_TIMES * min(own, other)
            else [joined]
        )

    start, end = Level(0, levels[0].first - 1), Level(levels[-1].last + 1, len(series.counts) - 1)
    return [
        *with_the_rest(levels[0], start, legs[0]),
        *levels[1:-1],
        *with_the_rest(levels[-1], end, legs[-1]),
    ]


def _trimmed(series: Series, levels: list[Level]) -> list[Level]:
    """A curve lags a sudden move. So a level loses any large end that already has the next one's rate."""
    levels = list(levels)
    for at in range(len(levels) - 1):
        one, other = levels[at : at + 2]
        start, end = series.rate(one.first, one.last), series.rate(other.first, other.last)
        size = series.tokens[one.first : one.last + 1].sum()
        for cut in range(one.first + 1, one.last + 1):
            is_past = all(
                (series.rate(each, each) - end) * (end - start) >= -NEARLY * (end - start) ** 2
                for each in range(cut, one.last + 1)
            )
            if is_past and series.tokens[cut : one.last + 1].sum() >= LARGE_END * size:
                levels[at : at + 2] = (
                    Level(one.first, cut - 1),
                    other._replace(first=cut) if other.first == one.last + 1 else other,
                )
                break
    return levels


def _differ(series: Series, curve: RateCurve, one: Level, other: Level) -> bool:
    """Whether the observed rates of two levels differ as the curve does, by enough, and beyond their noise.

    That is the scatter among their documents. Where those are too few, it is the scatter about the curve, and the
    curve's bands must be apart as well.
    """
    rates, variances, is_known = [], [], True
    for first, last, _ in (one, other):
        count, tokens, scatter = (
            values[first : last + 1] for values in (series.counts, series.tokens, series.scatter)
        )
        rates.append(series.rate(first, last))
        is_known &= not np.isnan(scatter).any()
        dispersion = max(
            np.nansum(scatter) / max(count.sum(), 1), 1 if is_known else curve.dispersion(rates[-1])
        )
        variances.append(dispersion / tokens.sum() / 4)  # of the root of the rate
    lower, upper = sorted((one, other), key=lambda level: curve.rate[level.first : level.last + 1].mean())
    apart = curve.low[upper.first : upper.last + 1].max() > curve.high[lower.first : lower.last + 1].min()
    low, high = rates if lower == one else rates[::-1]
    beyond_noise = np.sqrt(high) - np.sqrt(low) >= LEAST_ERRORS * np.sqrt(sum(variances))
    return bool(beyond_noise and high >= LEAST_TIMES * low and (is_known or apart))


def _with_bounds(series: Series, curve: RateCurve, levels: list[Level]) -> list[Level]:
    """Marks where a leg is mostly one bound, and adds the period that it reaches if the leg goes on from there."""
    told = levels[:1]
    for one, other in pairwise(levels):
        start, end = series.rate(one.first, one.last), series.rate(other.first, other.last)
        moves = np.sign(end - start) * np.diff(curve.rate[one.last : other.first + 1])
        at = one.last + 1 + int(moves.argmax())
        # A bound may reach the next level's height a few periods before its top.
        from_there = (series.rate(at, at), LEAST_TIMES), (series.rate(at, other.last), LEAST_TIMES**2)
        if all(end / times < rate < end * times for rate, times in from_there):
            reached = Level(at, other.last)
        else:
            reached = other if at == other.first else Level(at, at)
        is_whole = reached.last == other.last
        # A period of few documents has no scatter of its own to be judged by, but the curve's band may break at it.
        pair = slice(at - 1, at + 1)
        is_break = (
            is_whole and np.isnan(series.scatter[at]) and curve.low[pair].max() > curve.high[pair].min()
        )
        on_the_way = LEAST_TIMES * min(start, end) < series.rate(at, at) < max(start, end) / LEAST_TIMES
        # Coming back from one odd period is no bound: most of the move had been made before it.
        earlier = series.rate(max(at - 1 - AROUND, 0), max(at - 2, 0)) - series.rate(at - 1, at - 1)
        is_return = (
            at - 2 > one.last and earlier / (series.rate(at, at) - series.rate(at - 1, at - 1) or 1) > SUDDEN
        )
        if (
            len(curve.rate) >= FEWEST_FOR_A_BOUND
            and not is_return
            and moves.max() > SUDDEN * abs(end - start)
            and (is_whole or (on_the_way and other.first - at >= LEAST_WAY))
            and (is_break or _differ(series, curve, brink(series, curve, one, reached), reached))
        ):
            told += [reached._replace(sudden=True)] + [other] * (not is_whole)
        else:
            told.append(other)
    return told
