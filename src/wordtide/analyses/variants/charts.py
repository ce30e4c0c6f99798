"""The figures of a variant set: the numbers that each shows, and its caption."""

from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np
import pandas as pd
from scipy.interpolate import PchipInterpolator

from wordtide.analyses.variants import figures as draw
from wordtide.analyses.variants.fits.contexts import RateComparison
from wordtide.analyses.variants.fits.curve_wording import CURVE_NAMES
from wordtide.analyses.variants.fits.items import POOLED_FROM
from wordtide.analyses.variants.fits.series import ChoiceSeries
from wordtide.analyses.variants.variant_set import WHOLE, VariantSet
from wordtide.corpus.choices.observations import bin_numbers, bins_for, round_width
from wordtide.figures.style import short
from wordtide.section import Chart
from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.fitting import Curve
from wordtide.stats.curves.shapes import SMOOTH, Shape
from wordtide.stats.curves.shares import observed_shares
from wordtide.stats.curves.weights import weighed

UNPOOLED = 15  # this many periods are always drawn one by one
MOST_OVERLAID = 8
MOST_PANELS = 48
POINTS = "Points are shares with 95% intervals; larger ones rest on more tokens."
QUOTED = " Thick bars are shares that the findings quote, each pooled over the points that it spans."
STRAIGHT = "A logistic is a straight line here."
EDGES = "Hollow triangles at the edges are shares of 0% and 100%."


def series_charts(data: VariantSet, series: ChoiceSeries, name: str = "curve") -> list[Chart]:
    """One choice under its curves, on the logit scale, and as bars."""
    label, said = data.label(series.choice.newer), _said(data, series)
    frame = _series_frame(series, label)
    axes, note = _axes(data, series.sample, label), _pooling(series.sample, frame)
    bare, curves = frame[frame["curve"] != draw.QUOTED], _smoothed([series])
    caption = f"{said}. {POINTS}{curves}{QUOTED * bool(series.shape)}{note}"
    return [
        Chart(name, caption, frame, partial(draw.curves, frame=frame, labels=axes)),
        _minor(f"{name}_logit", f"{said}, as log odds. {STRAIGHT} {EDGES}{note}", bare, draw.log_odds, axes),
        _minor(f"{name}_bars", f"{said}, as bars.{curves}{note}", bare, draw.bars, axes),
    ]


def form_charts(data: VariantSet, each: list[ChoiceSeries], multinomial: Curve | None) -> list[Chart]:
    """Three or more forms, each as a share of the whole."""
    points = _observed(data.adjusted(WHOLE) or data.samples[WHOLE].unadjusted(), dict(enumerate(data.forms)))
    smooth = _summing_to_one({data.label(s.choice.newer): s.shape for s in each if s.shape})
    attested = [data.forms[form] for form in np.flatnonzero(data.samples[WHOLE].varying().counts.any(axis=0))]
    lines = [
        _fitted(multinomial, form, "multinomial logit", at) for at, form in enumerate(attested) if multinomial
    ]
    frame, straight = (pd.concat([points, *curves], ignore_index=True) for curves in (smooth, lines))
    axes, note = _axes(data, data.sample, "each form"), _pooling(data.sample, frame)
    said = "Each form's share of the whole"
    caption = f"{said}. {POINTS}{_smoothed(each) * bool(smooth)}{note}"
    logit = f"{said}, as log odds{', beside the multinomial logit, which need not fit' * bool(lines)}. {EDGES}{note}"
    charts = [
        Chart("curve", caption, frame, partial(draw.curves, frame=frame, labels=axes)),
        _minor("curve_logit", logit, straight, draw.log_odds, axes),
    ]
    if changing := [series for series in each if series.shape and series.shape.changes]:
        frame = pd.concat([_series_frame(s, data.label(s.choice.newer)) for s in changing], ignore_index=True)
        caption = (
            f"Each form that changes, as a share of the whole. {POINTS}{_smoothed(changing)}{QUOTED}{note}"
        )
        charts.append(replace(_panels("forms", caption, frame, axes), prominent=False))
    return charts


def envelope_chart(data: VariantSet) -> Chart:
    """The observed shares of all forms, never standardised."""
    raw = data.samples[WHOLE].unadjusted()
    frame = _observed(raw, dict(enumerate(data.forms)))
    caption = f"The envelope of variation: observed shares, stacked with the oldest form on top.{_pooling(raw, frame)}"
    drawing = partial(draw.stacked, frame=frame, labels=_axes(data, raw, "all forms"))
    return Chart("envelope", caption, frame, drawing, prominent=len(data.forms) > 2 or data.sample.stratified)


def context_charts(data: VariantSet, parts: list[ChoiceSeries], name: str) -> list[Chart]:
    """A panel for each context and, if there are few, their log odds together."""
    if not (parts := [part for part in parts if len(part.sample.time)]):
        return []
    frame = pd.concat([_series_frame(part, part.context) for part in parts], ignore_index=True)
    axes = _axes(data, data.sample, data.label(parts[0].choice.newer))
    said, note = f"{_said(data, parts[0])}, in each context", _pooling(data.sample, frame)
    charts = [_panels(name, f"{said}. {POINTS}{_smoothed(parts)}{QUOTED}{note}", frame, axes)]
    if len(parts) <= MOST_OVERLAID:
        lines = [
            _fitted(p.shape.fits["logistic"], p.context, "logistic")
            for p in parts
            if p.shape and not p.shape.misfit
        ]
        straight = pd.concat([frame[frame["curve"] == draw.OBSERVED], *lines], ignore_index=True)
        drawn = (
            ", with each context's own logistic over its whole span, unless it clearly has another shape. "
            "Under a constant rate the lines are parallel"
        )
        caption = f"{said}, as log odds{drawn * bool(lines)}. {EDGES}{note}"
        charts.append(_minor(f"{name}_logit", caption, straight, draw.log_odds, axes))
    return charts


def rates_chart(data: VariantSet, whole: ChoiceSeries, comparison: RateComparison, name: str) -> Chart:
    """The contexts and dates whose rates were compared, under the model of the verdict and the leads."""
    rates, names = comparison.rates, comparison.names
    fit, model = (
        (rates.constant.fit, "one rate") if comparison.is_constant else (rates.variable.fit, "separate rates")
    )
    parts = []
    for at, context in enumerate(names):
        sample = weighed(replace(fit.sample.rows(fit.sample.context == at).pooled(), weight=None, gain=None))
        time = np.linspace(sample.times[0], sample.times[-1], 101)
        curve = {"series": context, "curve": model, "time": time, "share": fit.shares(time, at)[:, 1]}
        parts += [_observed(sample, {1: context}, alike=sample.likeness), pd.DataFrame(curve)]
    frame, axes = (
        pd.concat(parts, ignore_index=True),
        _axes(data, data.sample, data.label(whole.choice.newer)),
    )
    caption = (
        f"{_said(data, whole)}, in the contexts and span whose rates were compared, under S-curves with {model}. "
        f"Any lag is the distance between two curves along the time axis. {POINTS}{_pooling(data.sample, frame)}"
    )
    if len(names) > MOST_OVERLAID:
        return _panels(name, caption, frame, axes)
    return Chart(name, caption, frame, partial(draw.curves, frame=frame, labels=axes))


def tree_charts(data: VariantSet, nodes: list[ChoiceSeries]) -> list[Chart]:
    """A panel for each choice of the tree."""
    frames = [
        _series_frame(node, f"{data.label(node.choice.newer)}\nbeside {data.label(node.choice.older)}")
        for node in nodes
        if len(node.sample.time)
    ]
    if not frames:
        return []
    frame = pd.concat(frames, ignore_index=True)
    caption = (
        f"Each choice of the tree, within its own envelope of variation. {POINTS}{_smoothed(nodes)}{QUOTED}"
    )
    return [
        _panels(
            "tree", caption + _pooling(data.sample, frame), frame, _axes(data, data.sample, "the newer side")
        )
    ]


def item_charts(
    data: VariantSet, curves: dict[str, tuple[FormCounts, Curve | None]], label: str
) -> list[Chart]:
    """A panel for each of the commoner items."""
    attested = [(item, sample, fit) for item, (sample, fit) in curves.items() if len(sample.time)]
    shown = ([entry for entry in attested if entry[1].counts.sum() >= POOLED_FROM] or attested)[:MOST_PANELS]
    parts = []
    for item, sample, fit in shown:
        parts += [
            _observed(
                fit.sample if fit else sample.unadjusted(),
                {1: item},
                10,
                fit.sample.likeness if fit else None,
            ),
            *([_fitted(fit, item, "logistic")] if fit else []),
        ]
    if not parts:
        return []
    frame = pd.concat(parts, ignore_index=True)
    which = "Each item" if len(attested) == len(shown) else f"The {len(shown)} most frequent items, each"
    caption = f"{which} under its own logistic, in order of frequency. {POINTS}{_pooling(data.sample, frame)}"
    return [_panels("items", caption, frame, _axes(data, data.sample, label))]


def _said(data: VariantSet, series: ChoiceSeries) -> str:
    pooled = " in a typical item" if series.choice.prefix == "pooled_" else ""
    return f"Shares of {data.said(series.choice.newer)} beside {data.said(series.choice.older)}{pooled}"


def _smoothed(drawn: list[ChoiceSeries]) -> str:
    shapes = [series.shape for series in drawn if series.shape]
    weighing = ", with large sources weighed down" * any(shape.sample.by_source for shape in shapes)
    return f" A smooth curve, with its 95% band, follows the data{weighing}." * bool(shapes)


def _minor(
    name: str, caption: str, frame: pd.DataFrame, drawing: draw.Drawing, labels: draw.AxisLabels
) -> Chart:
    return Chart(name, caption, frame, lambda figure: drawing(figure, frame, labels), prominent=False)


def _panels(name: str, caption: str, frame: pd.DataFrame, labels: draw.AxisLabels) -> Chart:
    count = frame["series"].nunique()
    columns = draw.columns_for(count)
    size = (6.5, 0.9 + ceil(count / columns) * min(2.2, 4.8 / columns))
    return Chart(name, caption, frame, partial(draw.panels, frame=frame, labels=labels), size)


def _axes(data: VariantSet, sample: FormCounts, label: str) -> draw.AxisLabels:
    return draw.AxisLabels(data.clock.label, short(label, 20 if sample.stratified else 28), sample.stratified)


def _series_frame(series: ChoiceSeries, label: str) -> pd.DataFrame:
    """The shares, the curve that follows them, any simple curve that describes them, and what the finding quotes."""
    shape = series.shape
    if shape is None:
        return _observed(series.sample.unadjusted(), {1: label})
    parts = [_observed(shape.sample, {1: label}, alike=shape.sample.likeness), _smooth(shape, label)]
    if shape.model != SMOOTH:
        parts.append(_fitted(shape.fits[shape.model], label, CURVE_NAMES[shape.model]))
    quoted = [(label, draw.QUOTED, s.start, s.end, s.shares[1]) for s in series.stretches]
    return pd.concat(
        [*parts, pd.DataFrame(quoted, columns=["series", "curve", "time", "until", "share"])],
        ignore_index=True,
    )


def _summing_to_one(shapes: dict[str, Shape]) -> list[pd.DataFrame]:
    """Each form is smoothed by itself, so the curves are scaled to fill the whole."""
    if len(shapes) < 2:
        return []
    time = max((shape.course.steps.time for shape in shapes.values()), key=len)
    curves = [_smooth(shape, label, time) for label, shape in shapes.items()]
    total, columns = sum(curve["share"] for curve in curves), ("share", "low", "high")
    return [curve.assign(**{name: (curve[name] / total).clip(0, 1) for name in columns}) for curve in curves]


def _smooth(shape: Shape, label: str, through: np.ndarray | None = None) -> pd.DataFrame:
    """The course and its band, joined between steps by a curve that cannot overshoot."""
    course, steps = shape.course, shape.course.steps.time
    through = steps if through is None else through
    time = np.union1d(through, np.linspace(through[0], through[-1], max(2, 101 - len(through))))
    share, low, high = PchipInterpolator(steps, [course.curve, *course.band()], axis=1)(
        time.clip(*steps[[0, -1]])
    ).clip(0, 1)
    if not (shape.sample.counted or course.steps.noise):
        low = high = np.nan
    return pd.DataFrame(
        {"series": label, "curve": draw.SMOOTH, "time": time, "share": share, "low": low, "high": high}
    )


def _observed(
    sample: FormCounts, labels: dict[int, str], most: int = 25, alike: float | None = None
) -> pd.DataFrame:
    """Shares by period or, where there are too many periods to read, in round bins."""
    bins, most = sample.period, min(most, bins_for(sample.counts.sum()) if sample.counted else most)
    if pooled := sample.periods > max(most, UNPOOLED):
        bins = bin_numbers(sample.time, round_width(sample.span, most))
    shares = observed_shares(sample, bins - bins.min(), alike)
    low, high = shares.interval()
    common = {
        "curve": draw.OBSERVED,
        "time": shares.time,
        "total": shares.counts.sum(axis=1),
        "pooled": pooled,
    }
    return pd.concat(
        pd.DataFrame(
            {"series": label, **common, "share": shares.share[:, at], "low": low[:, at], "high": high[:, at]}
        )
        for at, label in labels.items()
    )


def _fitted(fit: Curve, label: str, curve: str, form: int = 1) -> pd.DataFrame:
    time = np.linspace(fit.sample.times[0], fit.sample.times[-1], 101)
    return pd.DataFrame({"series": label, "curve": curve, "time": time, "share": fit.shares(time)[:, form]})


def _pooling(sample: FormCounts, frame: pd.DataFrame) -> str:
    note = " Neighbouring periods are pooled for display." * bool(frame["pooled"].eq(True).any())
    return (
        note
        + " Shares are standardised for the mix of groups; the figure `envelope` has them as observed."
        * (sample.stratified)
    )
