"""A binary choice in its contexts: one rate or several, the lags, and production bias."""

from dataclasses import replace
from itertools import combinations
from operator import itemgetter

import numpy as np
from scipy.special import chdtrc

from wordtide.analyses.variants.fits.estimates import (
    add_estimates,
    add_unfitted,
    bounded,
    model_row,
    sigmoid_parameters,
)
from wordtide.analyses.variants.fits.series import Series
from wordtide.analyses.variants.fits.wording import CURVE_NAMES, interval
from wordtide.analyses.variants.results import SectionDraft
from wordtide.analyses.variants.variant_set import WHOLE, VariantSet
from wordtide.phrasing import evidence, listing, number, quoted, signed
from wordtide.section import Finding
from wordtide.stats.curves.fitting import fit_curve, r_squared
from wordtide.stats.curves.models import FLAT
from wordtide.stats.curves.rates import LONGEST_LAG, Rates, compare_rates
from wordtide.stats.curves.shapes import CLEAR, SIGMOIDS, Shape
from wordtide.stats.inference import Estimate

MISFIT = "no verdict: the logistic does not fit"


def add_rates(results: SectionDraft, data: VariantSet, whole: Series, parts: list[Series]) -> None:
    """`parts` has a series for each of the set's contexts."""
    key, choice = whole.key, whole.choice
    shapes = {
        part.context: part.shape for part in parts if part.shape and not part.shape.logistic.fit.separated
    }
    topic = f"for {data.said(choice.newer)} beside {data.said(choice.older)}, "
    row = {"form": key["form"], "against": key["against"], "contexts": len(shapes)}
    if len(shapes) < 2:
        status = "fewer than two contexts have a measurable slope"
        add_unfitted(results, {**key, "model": choice.prefix + "constant_rate"}, status)
        results.add("rates", {**row, "verdict": f"no verdict: {status}"})
        results.findings.append(Finding("too little data", f"{topic}rates cannot be compared: {status}."))
        return

    codes = [data.contexts.index(name) for name in shapes]
    sample = data.sample.rows(np.isin(data.sample.context, codes)).choice(choice.older, choice.newer)
    rates = compare_rates(replace(sample, context=np.searchsorted(codes, sample.context)))
    misfits = [name for name, shape in shapes.items() if _misfits(shape, rates)]
    _add_models(results, data, whole, rates, list(shapes))
    pairs = {pair: _compare(rates, *pair) for pair in combinations(range(len(shapes)), 2)}
    names = list(shapes)
    for (first, second), (slopes, lag) in pairs.items():
        pair = {
            "context": names[second],
            "compared_with": names[first],
            "status": MISFIT if misfits else "ok",
        }
        columns = ("slope_difference", "low", "high", "p", "lag", "lag_low", "lag_high")
        results.add("context_pairs", {**key, **pair, **dict(zip(columns, (*slopes, *lag[:3]), strict=True))})

    if misfits:
        verdict = MISFIT
        where = listing(quoted(n) + _instead(shapes[n]) for n in misfits)
        text = (
            f"there is no verdict on whether the rate is constant, because a plain S-curve from 0% to 100% (the "
            f"logistic) does not fit in {where}. A test of its slopes would mislead. "
            "If the change is logistic for part of the time, test that part."
        )
        finding = Finding("caution", topic + text)
    else:
        verdict, text = _verdict(data, rates, names, pairs)
        finding = Finding("unclear" if verdict.startswith("no verdict") else "result", topic + text)
    results.findings.append(finding)
    gain, df = max(0.0, 2 * (rates.variable.fit.loglik - rates.constant.fit.loglik)), len(shapes) - 1
    test = {"p": rates.p, "chi_squared": gain, "df": df, "p_independent": chdtrc(df, gain)}
    results.add("rates", {**row, "verdict": verdict, **test, "dispersion": rates.dispersion.factor})

    within = _common_slope(rates)
    if whole.shape and whole.shape.slope.p < 0.05 and abs(within.value) < abs(whole.shape.slope.value) / 2:
        text = (
            "the change within contexts is less than half of that in the whole set, so much of that may be "
        )
        results.findings.append(Finding("caution", f"{topic}{text}a shift in how often each context occurs."))


def _instead(shape: Shape) -> str:
    """What a context's own finding says of it, in brackets, where that explains why the logistic does not fit."""
    if shape.model in SIGMOIDS and shape.model != "logistic":
        return f" (which needs {CURVE_NAMES[shape.model].removeprefix('logistic with ')})"
    return f" (a {shape.name})" * shape.turns


def _misfits(shape: Shape, rates: Rates) -> bool:
    """Scatter that swamps a curve also blunts the test, so a rate that is not rejected then means nothing."""
    swamped = shape.uneven and r_squared(shape.fits["logistic"], shape.fits["flat"]) < 0.5
    return shape.misfit or (swamped and not rates.p < 0.05)


def _common_slope(rates: Rates) -> Estimate:
    return rates.constant.estimate(lambda theta: theta[-1] / rates.constant.fit.sample.span)


def _compare(rates: Rates, first: int, second: int) -> tuple[Estimate, Estimate]:
    """How much steeper the second context is, and how much later."""
    span, contexts = rates.constant.fit.sample.span, len(rates.constant.fit.theta) - 1
    slopes = rates.variable.estimate(lambda t: (t[contexts + second] - t[contexts + first]) / span)
    if not _common_slope(rates).p < 0.05:
        return slopes, Estimate(np.nan)
    return slopes, rates.constant.estimate(lambda t: span * (t[first] - t[second]) / t[-1])


def _add_models(
    results: SectionDraft, data: VariantSet, whole: Series, rates: Rates, names: list[str]
) -> None:
    flat = fit_curve(rates.constant.fit.sample, FLAT)
    fitted = {"constant_rate": rates.constant, "variable_rate": rates.variable, "production_bias": rates.bias}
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
    add("production_bias", WHOLE, 0, 1, "slope", "midpoint")
    for at, name in enumerate(names):
        add("constant_rate", name, at, len(names), "midpoint")
        add("variable_rate", name, at, len(names) + at, "slope", "midpoint")
        bias = bounded(rates.bias, itemgetter(2 + at), least=-1)
        add_estimates(results, keys["production_bias"] | {"context": name}, {"bias": bias})


def _verdict(
    data: VariantSet, rates: Rates, names: list[str], pairs: dict[tuple[int, int], tuple[Estimate, Estimate]]
) -> tuple[str, str]:
    common, unit = _common_slope(rates), f"log odds per {data.clock.unit}"
    if np.isnan(rates.p):
        return "no verdict: too few periods", "there are too few periods to compare rates."
    if rates.p < 0.05:
        (first, second), (slopes, _) = min(pairs.items(), key=lambda pair: pair[1][0].p)
        return "variable rate", (
            f"the rate of change differs between contexts ({evidence(rates.p)}). The clearest difference is the "
            f"slope in {quoted(names[second])} less that in {quoted(names[first])}: "
            f"{signed(slopes.value)} {unit}{interval(slopes)}."
        )
    if not common.p < 0.05:
        return "no verdict: no change", (
            f"neither a change within contexts ({evidence(common.p)}) nor a difference between their rates "
            f"({evidence(rates.p)}) is shown."
        )
    widest = max(max(-slopes.low, slopes.high) for slopes, _ in pairs.values())
    rate = f"{signed(common.value)} {unit}{interval(common)}"
    if widest > 2 * abs(common.value):
        return "no verdict: too little data", (
            f"no difference in rate between contexts is shown ({evidence(rates.p)}), but the data could hide a "
            f"large one: the common slope is {rate}, and two contexts could differ by up to {number(widest, 2)}."
        )
    text = (
        f"the data agree with a constant rate in {listing(map(quoted, names))} ({evidence(rates.p)} against "
        f"separate rates): {rate}. This does not prove the rates equal: two could differ by up to {number(widest, 2)}."
    )
    (first, second), (_, lag) = max(pairs.items(), key=lambda pair: abs(pair[1][1].value))
    if lag.value < 0:
        first, second, lag = second, first, Estimate(-lag.value, -lag.high, -lag.low, lag.p)
    if lag.p < 0.05:
        text += f" The fitted change reaches {quoted(names[second])} {data.clock.length(lag.value, lag)}"
        text += f" after {quoted(names[first])}."
    else:
        text += " No lag between contexts is shown."
    return "constant rate", text + _production_bias(data, rates, lag, common)


def _production_bias(data: VariantSet, rates: Rates, lag: Estimate, common: Estimate) -> str:
    limit = LONGEST_LAG / abs(common.value)
    lead = rates.dispersion.qaic(rates.constant.fit) - rates.dispersion.qaic(rates.bias.fit)
    if lead > CLEAR:
        return " One curve with a production bias for each context fits better still."
    if lag.low > limit:
        return f" Production bias alone allows a lag of about {data.clock.length(limit)} at most."
    return ""
