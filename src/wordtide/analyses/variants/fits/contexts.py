"""A binary choice in its contexts: one rate or several, the lags, and production bias."""

from itertools import combinations
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc

from wordtide.analyses.variants.fits.amounts import interval
from wordtide.analyses.variants.fits.estimates import (
    add_estimates,
    add_unfitted,
    bounded,
    model_row,
    sigmoid_parameters,
)
from wordtide.analyses.variants.fits.leads import find_leads, lead_rows, lead_sentences
from wordtide.analyses.variants.fits.series import ChoiceSeries
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.variant_set import WHOLE, VariantSet
from wordtide.phrasing import evidence, listing, number, quoted, signed
from wordtide.section import Finding, Verdict
from wordtide.stats.curves.fitting import fit_curve
from wordtide.stats.curves.models import FLAT
from wordtide.stats.curves.rates import LONGEST_LAG, Rates
from wordtide.stats.curves.shapes import CLEAR, DECISIVE, Shape
from wordtide.stats.curves.testable import RateTest, constant_rate_test, is_swamped, limits_needed
from wordtide.stats.inference import Estimate

MISFIT = "no verdict: the logistic does not fit"
NO_SPEED = "no verdict: no measurable speed"
CONSTANT = "constant rate"


class RateComparison(NamedTuple):
    """What the findings on rates rest on, for their figure."""

    rates: Rates
    names: list[str]  # of the contexts that were tested
    is_constant: bool  # the verdict, and so the model of the leads
    only: str  # the words that limit a claim to the span that was tested, or ''


def add_rates(
    results: SectionDraft, data: VariantSet, whole: ChoiceSeries, parts: list[ChoiceSeries]
) -> RateComparison | None:
    """`parts` has a series for each of the set's contexts. Returns None if no S-curves could be compared."""
    key, choice = whole.key, whole.choice
    shapes = {at: p.shape for at, p in enumerate(parts) if p.shape and not p.shape.logistic.fit.separated}
    topic = f"for {data.said(choice.newer)} beside {data.said(choice.older)}, "
    row: dict[str, Any] = {"form": key["form"], "against": key["against"], "contexts": len(shapes)}
    if len(shapes) < 2:
        status = "fewer than two contexts have a measurable slope"
        add_unfitted(results, {**key, "model": choice.prefix + "constant_rate"}, status)
        results.add("rates", {**row, "verdict": f"no verdict: {status}"})
        results.findings.append(Finding("too little data", f"{topic}rates cannot be compared: {status}."))
        return None

    test = constant_rate_test(data.sample.choice(choice.older, choice.newer), shapes)
    rates, names = test.rates, [data.contexts[code] for code in test.contexts]
    dates = data.span(*rates.constant.fit.sample.times[[0, -1]])
    _add_models(results, whole, rates, names)
    pairs = {pair: _compare(rates, *pair) for pair in combinations(range(len(names)), 2)}
    for (first, second), (slopes, lag) in pairs.items():
        pair = {
            "context": names[second],
            "compared_with": names[first],
            "status": MISFIT if not test.fits else NO_SPEED if np.isnan(slopes.value) else "ok",
        }
        columns = ("slope_difference", "low", "high", "p", "lag", "lag_low", "lag_high")
        results.add("context_pairs", {**key, **pair, **dict(zip(columns, (*slopes, *lag[:3]), strict=True))})

    only = f"{data.clock.within(dates)} only, " * (test.is_cut and test.fits)
    topic += only
    if test.fits:
        verdict, text = _verdict(data, test, names, pairs)
        label: Verdict = "unclear" if verdict.startswith("no verdict") else "result"
        results.findings.append(Finding(label, topic + text + _scope(data, test, shapes)))
    else:
        verdict = MISFIT
        text = (
            "there is no verdict on whether the rate is constant, because no S-curve describes "
            f"{_courses(data, shapes, _misfits(shapes)) or 'the contexts'}. A test of the slopes would mislead."
        )
        results.findings.append(Finding("caution", topic + text))
    gain, df = test.chi_squared, len(names) - 1
    row |= {"contexts": len(names), "verdict": verdict, "p": test.p, "dispersion": rates.dispersion.factor}
    row |= {"chi_squared": gain, "df": df, "p_independent": chdtrc(df, gain), "dates": dates}
    left_out = "; ".join(name for name in data.contexts if name not in names)
    results.add("rates", row | {"left_out": left_out, "limits": " and ".join(rates.limits)})

    within, shape = _common_slope(rates), None if test.is_cut or rates.limits else whole.shape
    if shape and shape.slope.p < 0.05 and abs(within.value) < abs(shape.slope.value) / 2:
        text = (
            "the change within contexts is less than half of that in the whole set, so much of that may be "
        )
        results.findings.append(
            Finding("caution", f"{topic}{text}a shift in how often each context occurs.", gravity=2)
        )
    if not test.fits:
        return None
    if leads := find_leads(rates, verdict == CONSTANT):
        topic += f"of the {len(names)} contexts tested, " * bool(left_out)
        results.findings.append(Finding("result", topic + lead_sentences(leads, names, data)))
        for lead in lead_rows(leads, names):
            results.add("leads", key | lead)
    return RateComparison(rates, names, verdict == CONSTANT, only)


def _misfits(shapes: dict[int, Shape]) -> list[int]:
    return [code for code, shape in shapes.items() if limits_needed(shape) is None or is_swamped(shape)]


def _courses(data: VariantSet, shapes: dict[int, Shape], codes: list[int]) -> str:
    return listing(quoted(data.contexts[c]) + f" (a {shapes[c].name})" * shapes[c].turns for c in codes)


def _scope(data: VariantSet, test: RateTest, shapes: dict[int, Shape]) -> str:
    """Sentences on the limits that were allowed, and on what was left out, or ''."""
    misfits, text = [code for code in _misfits(shapes) if test.is_cut or code not in test.contexts], ""
    if test.rates.limits:
        text += f" Each context has its own {listing(test.rates.limits)}, and a slope is that of the S within them."
    if misfits:
        text += f" Over the whole span no S-curve describes {_courses(data, shapes, misfits)}."
    elif test.is_cut:
        text += " Over the whole span the shares stray far more from S-curves."
    if misfits or test.is_cut:
        text += " The test takes the largest part of the data that was found to fit, and says nothing of the rest."
    if test.noisy:
        noisy = listing(quoted(data.contexts[code]) for code in test.noisy)
        text += f" It gives less weight to {noisy}, where periods scatter most."
    if left_out := [quoted(name) for code, name in enumerate(data.contexts) if code not in test.contexts]:
        text += f" It leaves out {listing(left_out)}."
    return text


def _common_slope(rates: Rates) -> Estimate:
    return rates.constant.estimate(lambda theta: theta[rates.contexts] / rates.constant.fit.sample.span)


def _own_slope(rates: Rates, at: int) -> Estimate:
    return rates.variable.estimate(
        lambda theta: rates.parameters(theta)[1][at] / rates.constant.fit.sample.span
    )


def _compare(rates: Rates, first: int, second: int) -> tuple[Estimate, Estimate]:
    """How much steeper the second context is, and how much later."""
    span, contexts = rates.constant.fit.sample.span, rates.contexts
    slopes = rates.variable.estimate(lambda t: (t[contexts + second] - t[contexts + first]) / span)
    if {first, second} & set(rates.steps):
        slopes = Estimate(np.nan)
    if not _common_slope(rates).p < 0.05:
        return slopes, Estimate(np.nan)
    return slopes, rates.constant.estimate(lambda t: span * (t[first] - t[second]) / t[contexts])


def _widest(pairs: dict[tuple[int, int], tuple[Estimate, Estimate]]) -> float:
    """The most by which two contexts' rates could differ."""
    return max(max(-slopes.low, slopes.high) for slopes, _ in pairs.values())


def _add_models(results: SectionDraft, whole: ChoiceSeries, rates: Rates, names: list[str]) -> None:
    flat = fit_curve(rates.constant.fit.sample, FLAT)
    fitted = {"constant_rate": rates.constant, "variable_rate": rates.variable}
    fitted |= {"production_bias": rates.bias} if rates.bias else {}
    keys = {model: {**whole.key, "model": whole.choice.prefix + model} for model in fitted}
    for model, curve in fitted.items():
        results.add(
            "models", keys[model] | {"context": "each"} | model_row(curve.fit, rates.dispersion, flat)
        )

    def add(model: str, context: str, intercept: int, slope: int, *wanted: str) -> None:
        parameters = sigmoid_parameters(fitted[model], intercept, slope)
        add_estimates(
            results, keys[model] | {"context": context}, {name: parameters[name] for name in wanted}
        )

    add("constant_rate", WHOLE, 0, len(names), "slope", "odds_ratio", "time_10_to_90")
    if rates.bias:
        add("production_bias", WHOLE, 0, 1, "slope", "midpoint")
    for at, name in enumerate(names):
        add("constant_rate", name, at, len(names), "midpoint")
        add("variable_rate", name, at, len(names) + at, "slope", "midpoint")
        for model, curve in fitted.items():
            if model == "production_bias":
                own = {"bias": bounded(curve, itemgetter(2 + at), least=-1)}
            else:
                places = {
                    limit: at + (n - len(rates.limits)) * len(names) for n, limit in enumerate(rates.limits)
                }
                own = {limit: bounded(curve, itemgetter(place)) for limit, place in places.items()}
            add_estimates(results, keys[model] | {"context": name}, own)


def _verdict(
    data: VariantSet,
    test: RateTest,
    names: list[str],
    pairs: dict[tuple[int, int], tuple[Estimate, Estimate]],
) -> tuple[str, str]:
    rates, p = test.rates, test.p
    common, unit = _common_slope(rates), f"log odds per {data.clock.unit}"
    if np.isnan(p):
        return "no verdict: too few periods", "there are too few periods to compare rates."
    measured = {pair: slopes for pair, (slopes, _) in pairs.items() if not np.isnan(slopes.p)}
    if p < 0.05 and any(not rates.steps or slopes.p < 0.05 for slopes in measured.values()):
        (first, second), slopes = min(measured.items(), key=lambda pair: pair[1].p)
        return "variable rate", (
            f"the rate of change differs between contexts ({evidence(p)}). The clearest difference is the "
            f"slope in {quoted(names[second])} less that in {quoted(names[first])}: "
            f"{signed(slopes.value)} {unit}{interval(slopes)}."
        )
    if rates.p < 0.05 and not rates.steps:
        return "no verdict: depends on the span", (
            f"there is no verdict on whether the rate is constant: the rates differ ({evidence(rates.p)}), but not "
            f"if the span is cut a step shorter ({evidence(p)})."
        )
    if rates.steps or (rates.p_change < 0.05 and not common.p < 0.05):
        sudden = listing(quoted(names[at]) for at in rates.steps)
        why = f"the fitted curve of {sudden} is one sudden move" if sudden else "its speed is too uncertain"
        change = f"the share changes within contexts ({evidence(rates.p_change)}), but "
        return NO_SPEED, (
            f"{change * (rates.p_change < 0.05)}{why}, so there is no verdict on whether the rate is constant."
        )
    if not common.p < 0.05:
        return "no verdict: no change", (
            f"neither a change within contexts ({evidence(rates.p_change)}) nor a difference between their rates "
            f"({evidence(rates.p)}) is shown."
        )
    widest = _widest(pairs)
    if widest > abs(common.value):
        own = sorted(
            ((_own_slope(rates, at), name) for at, name in enumerate(names)), key=lambda e: e[0].value
        )
        least, most = (f"{signed(s.value)}{interval(s)} in {quoted(name)}" for s, name in (own[0], own[-1]))
        return "no verdict: too little data", (
            f"the data do not settle whether the contexts change at one rate ({evidence(rates.p)} against separate "
            f"rates). Their fitted slopes, in {unit}, run from {least} to {most}, and two could differ by up to "
            f"{number(widest, 2)}."
        )
    rate = f"{signed(common.value)} {unit}{interval(common)}"
    text = (
        f"the data agree with a constant rate in {listing(map(quoted, names))} ({evidence(rates.p)} against "
        f"separate rates): {rate}. This does not prove the rates equal: two could differ by up to {number(widest, 2)}."
    )
    lag = max((lag for _, lag in pairs.values()), key=lambda lag: abs(lag.value))
    return CONSTANT, text + _production_bias(data, rates, lag, common)


def _production_bias(data: VariantSet, rates: Rates, lag: Estimate, common: Estimate) -> str:
    if not rates.bias:
        return ""
    limit = LONGEST_LAG / abs(common.value)
    lead = rates.dispersion.qaic(rates.constant.fit) - rates.dispersion.qaic(rates.bias.fit)
    if lead > CLEAR:
        return " One curve with a production bias for each context fits better still."
    if -lead >= DECISIVE and max(lag.low, -lag.high) > limit:
        return (
            " The contexts lie too far apart for one curve with a bias in each: at this rate, production bias alone "
            f"allows a lag of about {data.clock.length(limit)} at most."
        )
    return ""
