"""From fitted curves, in scaled time, to rows of estimates, models and verdicts in the user's units."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, xlogy

from wordtide.analyses.variants.fits.series import ChoiceSeries
from wordtide.analyses.variants.results import SectionDraft
from wordtide.stats.curves.errors import CurveErrors, Dispersion, curve_errors
from wordtide.stats.curves.fitting import Curve, fit_finite, r_squared
from wordtide.stats.curves.models import LOGISTIC
from wordtide.stats.curves.shapes import SIGMOIDS, Shape
from wordtide.stats.inference import Estimate

SEPARATED = "separated: Firth's estimates"
EXTRAPOLATED = "extrapolated"
UNSETTLED = "undetermined: the slope may be 0"
NO_INTERVAL = "no interval: at its limit, or too few periods"


class Parameter(NamedTuple):
    """An estimate, and whether it can be relied on."""

    estimate: Estimate
    status: str = "ok"


def sigmoid_parameters(fitted: CurveErrors, intercept: int = 0, slope: int = 1) -> dict[str, Parameter]:
    """Of the log odds theta[intercept] + theta[slope] * u."""
    sample = fitted.fit.sample
    start, span = sample.times[0], sample.span
    rate = fitted.estimate(lambda theta: theta[slope] / span)
    with np.errstate(over="ignore"):
        odds_ratio = Estimate(*np.exp(rate[:3]))
    parameters = {
        "slope": measured(fitted, rate),
        "midpoint": Parameter(Estimate(np.nan), UNSETTLED),
        "intercept": measured(fitted, fitted.estimate(lambda t: t[intercept] - t[slope] * start / span)),
        "odds_ratio": measured(fitted, odds_ratio),
        "time_10_to_90": Parameter(Estimate(np.nan), UNSETTLED),
    }
    if abs(rate.value * span) > 1e-5:
        midpoint = fitted.estimate(lambda theta: start - span * theta[intercept] / theta[slope])
        parameters["midpoint"] = dated(fitted, midpoint, rate)
        slowest, fastest = sorted(np.abs(rate[1:3])) if rate.p < 0.05 else (np.nan, np.nan)
        duration = Estimate(*np.log(81) / np.array([abs(rate.value), fastest, slowest]))
        parameters["time_10_to_90"] = (
            measured(fitted, duration) if rate.p < 0.05 else Parameter(duration, UNSETTLED)
        )
    return parameters


def measured(fitted: CurveErrors, estimate: Estimate) -> Parameter:
    """With the status that its curve and its interval call for."""
    return Parameter(
        estimate, SEPARATED if fitted.fit.separated else NO_INTERVAL if np.isnan(estimate.low) else "ok"
    )


def dated(fitted: CurveErrors, date: Estimate, divisor: Estimate) -> Parameter:
    """A date found by dividing by a slope. If that slope may be 0, its interval is the whole of time."""
    first, last = fitted.fit.sample.times[[0, -1]]
    outside = not first <= date.value <= last
    if not divisor.p < 0.05:
        return Parameter(Estimate(date.value), f"{EXTRAPOLATED}; {UNSETTLED}" if outside else UNSETTLED)
    return Parameter(date, EXTRAPOLATED) if outside else measured(fitted, date)


def bounded(fitted: CurveErrors, quantity: Callable[[np.ndarray], float], least: float = 0) -> Parameter:
    """A quantity that lies between `least` and 1."""
    estimate = fitted.estimate(quantity)
    return measured(fitted, Estimate(*np.clip(estimate[:3], least, 1)))


def curve_parameters(shape: Shape, model: str) -> dict[str, Parameter]:
    """Those of one of a shape's curves, by name."""
    if model == "logistic":
        return sigmoid_parameters(shape.logistic)
    if model == "spline" or shape.fits[model].separated:
        return {}
    fitted = curve_errors(shape.fits[model])
    start, span = fitted.fit.sample.times[0], fitted.fit.sample.span
    if model in SIGMOIDS:
        parameters = sigmoid_parameters(fitted)
        parameters = {name: parameters[name] for name in ("slope", "midpoint", "time_10_to_90")}
        limits = [limit for limit in ("ceiling", "floor") if limit in model]
        return parameters | {
            limit: bounded(fitted, itemgetter(at)) for at, limit in enumerate(limits, start=2)
        }
    if model == "flat":
        return {"share": measured(fitted, Estimate(*expit(fitted.estimate(lambda theta: theta[0])[:3])))}
    if model == "rise_and_fall":
        bend = fitted.estimate(lambda theta: theta[2] / span**2)
        if abs(fitted.fit.theta[2]) < 1e-5:
            return {"curvature": measured(fitted, bend)}
        turn = fitted.estimate(lambda theta: start - span * theta[1] / (2 * theta[2]))
        return {"curvature": measured(fitted, bend), "turning_point": dated(fitted, turn, bend)}
    change = measured(fitted, fitted.estimate(lambda theta: (theta[1] - theta[0]) / span))
    return {"share_per_unit" if model == "linear" else "growth_rate": change}


def add_estimates(results: SectionDraft, key: dict[str, str], parameters: dict[str, Parameter]) -> None:
    """A row for each parameter."""
    for name, (estimate, status) in parameters.items():
        values = dict(zip(("estimate", "low", "high"), estimate, strict=False))
        results.add("estimates", {**key, "parameter": name, **values, "status": status})


def add_unfitted(results: SectionDraft, key: dict[str, str], status: str) -> None:
    """The rows that say why a model is missing."""
    results.add("models", {**key, "status": status})
    add_estimates(results, key, dict.fromkeys(("slope", "midpoint"), Parameter(Estimate(np.nan), status)))


def model_row(fit: Curve, dispersion: Dispersion, flat: Curve) -> dict[str, Any]:
    """How well a curve fits, for models.csv."""
    cells = fit.sample.cells
    saturated = xlogy(cells.counts, cells.counts / cells.totals[:, None]).sum()
    return {
        "parameters": fit.parameters,
        "loglik": fit.loglik,
        "aic": 2 * fit.parameters - 2 * fit.loglik,
        "status": "separated" if fit.separated else "ok" if fit.free.all() else "a parameter is at its limit",
        "qaic": dispersion.qaic(fit),
        "r_squared": r_squared(fit, flat),
        "deviance": max(0.0, 2 * (saturated - fit.loglik)),
    }


def add_series(results: SectionDraft, series: ChoiceSeries) -> None:
    """A series' verdict, and each of its curves with their parameters."""
    key, prefix, shape = series.key, series.choice.prefix, series.shape
    verdict = {**key, "count": round(series.sample.counts.sum()), "status": series.status}
    if shape is None:
        results.add("verdicts", verdict)
        add_unfitted(results, {**key, "model": prefix + "logistic"}, series.status)
        return
    verdict |= {"shape": shape.name, "model": prefix + shape.model, "p": shape.p}
    verdict |= {"mix": series.mix} if series.mix and shape.changes else {}
    verdict |= {"logistic_fits": "no" if shape.misfit else "yes", "dispersion": shape.dispersion.factor}
    results.add("verdicts", verdict | ({"status": "separated"} if shape.logistic.fit.separated else {}))
    for model, fit in shape.fits.items():
        named = {**key, "model": prefix + model}
        results.add("models", named | model_row(fit, shape.dispersion, shape.fits["flat"]))
        add_estimates(results, named, curve_parameters(shape, model))
    if shape.sample.by_source and not series.sample.stratified:
        plain = curve_errors(fit_finite(series.sample, LOGISTIC))
        add_estimates(results, {**key, "model": prefix + "logistic_by_token"}, sigmoid_parameters(plain))
