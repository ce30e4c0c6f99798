"""Which context leads a change, and by how long."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from wordtide.analyses.variants.variant_set import VariantSet
from wordtide.phrasing import listing, percent, quoted
from wordtide.stats.curves.rates import Rates
from wordtide.stats.inference import Estimate

# The stages at which contexts may be compared, in order of preference. A stage is a part of the range from a context's
# own floor to its ceiling: at one share, the context with the higher floor would seem to lead.
LEVELS = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.05, 0.95, 0.02, 0.98, 0.01, 0.99]
UNLIKE = 0.2  # floors or ceilings so far apart leave two contexts too little in common for a lag


class Leads(NamedTuple):
    """Contexts go by their places among those that were tested."""

    is_constant: bool  # which model they come from
    limits: tuple[str, ...]  # with none, a stage is a share
    level: float  # the stage that the dates are for; NaN where the lags are the same at every share
    dates: dict[int, float]  # in order
    shares: np.ndarray  # each context's, at that stage
    lags: dict[int, Estimate]  # behind the first
    past: list[int]  # contexts that are beyond the level throughout, in the direction of the change
    short: list[int]  # and those that never reach it
    is_one_lag: bool  # the lags hold at equal shares too, and not only at equal stages


def find_leads(rates: Rates, is_constant: bool) -> Leads | None:
    """From the model that the verdict rests on. None unless two contexts are shown to change in one direction."""
    curve, places = rates.constant if is_constant else rates.variable, range(rates.contexts)
    fit, sample = curve.fit, curve.fit.sample

    def slope(at: int, theta: np.ndarray) -> float:
        return rates.parameters(theta)[1][at]

    slopes = [curve.estimate(partial(slope, at)) for at in places]
    ways = np.array([np.sign(each.value) * (each.p < 0.05) for each in slopes])
    way = 1 if ways.sum() >= 0 else -1
    if np.sum(ways == way) < 2:
        return None
    intercepts, steepness, ceilings, floors = rates.parameters(fit.theta)
    level, timed, past, short = np.nan, list(places), [], []
    if rates.limits or not is_constant:
        times = [sample.scaled(sample.time[sample.context == at]) for at in places]
        ends = expit(intercepts[:, None] + steepness[:, None] * [[u.min(), u.max()] for u in times])
        passing = {share: (ways == way) & (np.prod(ends - share, axis=1) < 0) for share in LEVELS}
        level = max(passing, key=lambda share: passing[share].sum())
        timed, beyond = np.flatnonzero(passing[level]).tolist(), way * (ends - level)
        past, short = (np.flatnonzero((side * beyond > 0).all(axis=1)).tolist() for side in (1, -1))
    stage = 0.5 if np.isnan(level) else level

    def date(theta: np.ndarray, at: int) -> float:
        return sample.times[0] + sample.span * (logit(stage) - rates.parameters(theta)[0][at]) / slope(
            at, theta
        )

    dates = dict(sorted(((at, date(fit.theta, at)) for at in timed), key=lambda entry: entry[1]))
    first, *rest = list(dates) or [0]

    def lag(at: int, theta: np.ndarray) -> float:
        return date(theta, at) - date(theta, first)

    lags = {at: curve.estimate(partial(lag, at)) for at in rest}
    ranges = ceilings - floors

    def lag_at_one_share(at: int) -> float:
        """At that stage of the range that both contexts cover; NaN if their ranges are unlike."""
        pair = [first, at]
        low, high = floors[pair].max(), ceilings[pair].min()
        if low >= high or max(np.ptp(floors[pair]), np.ptp(ceilings[pair])) > UNLIKE:
            return np.nan
        stages = (low + (high - low) * stage - floors[pair]) / ranges[pair]
        return sample.span * np.diff((logit(stages) - intercepts[pair]) / steepness[pair])[0]

    is_one_lag = not rates.limits or all(
        each.low <= lag_at_one_share(at) <= each.high for at, each in lags.items()
    )
    return Leads(
        is_constant, rates.limits, level, dates, floors + ranges * stage, lags, past, short, is_one_lag
    )


def lead_rows(leads: Leads, names: list[str]) -> Iterator[dict[str, Any]]:
    """For leads.csv. Lags that are the same at every share are dated at one half."""
    for at, date in leads.dates.items():
        lag = dict(zip(("lag", "lag_low", "lag_high", "p"), leads.lags.get(at, Estimate(0.0)), strict=True))
        yield {"context": names[at], "share": leads.shares[at], "date": date, **lag}


def lead_sentences(leads: Leads, names: list[str], data: VariantSet) -> str:
    """`names` are those of the contexts that were tested."""
    clock, said = data.clock, [quoted(name) for name in names]
    if not leads.lags:
        return "no lead can be measured, since no two contexts' fitted curves pass the same stage within the data."
    first, (second, nearest) = next(iter(leads.dates)), next(iter(leads.lags.items()))
    among = " among those that can be timed" * (len(leads.dates) + len(leads.short) < len(names))
    behind = listing(said[at] for at, lag in leads.lags.items() if lag.p < 0.05 / len(leads.lags))
    opening = (
        f"{said[first]} leads{among}."
        if nearest.p < 0.05
        else f"no lead is shown between {said[first]} and {said[second]}"
        + f", but {said[first]} is ahead of {behind}" * bool(behind)
        + "."
    )
    later = listing(f"{said[at]} {clock.length(lag.value, lag)} later" for at, lag in leads.lags.items())
    model = "at one rate" if leads.is_constant else "with a rate for each context"
    if np.isnan(leads.level):
        return f"{opening} The change, fitted {model}, reaches {later} than {said[first]}."
    level = percent(leads.level).replace(".0%", "%") + " of their own range" * bool(leads.limits)
    dated = [f"for {said[at]} {clock.at(clock.value(date))}" for at, date in leads.dates.items()]
    text = f"{opening} The curves, fitted {model}, pass {level} "
    if leads.is_one_lag:
        text += f"{dated[0]}, and for {later}."
    else:
        text += f"{listing(dated)}. Those ranges differ, so no one lag separates the contexts."
    for places, state in ((leads.past, "past that"), (leads.short, "short of that")):
        if places:
            text += f" The fitted curve of {listing(said[at] for at in places)} is {state} throughout."
    if rest := [said[at] for at in range(len(said)) if at not in (*leads.dates, *leads.past, *leads.short)]:
        text += f" This fit cannot time {listing(rest)}, where its slope is uncertain or runs the other way."
    what = "the lags, and even the order," if leads.is_one_lag else "the order"
    return text + f" At other stages {what} may differ." * (not leads.is_constant)
