"""The figures of a variant set: the numbers that each shows, and its caption."""

from functools import partial
from math import ceil

import numpy as np
import pandas as pd

from wordtide.analyses.variants import figures as draw
from wordtide.analyses.variants.fits.items import POOLED_FROM
from wordtide.analyses.variants.fits.series import Series
from wordtide.analyses.variants.variant_set import WHOLE, VariantSet
from wordtide.analyses.variants.wording import CURVE_NAMES
from wordtide.figures.style import short
from wordtide.section import Chart
from wordtide.stats.curves.counts import FormCounts, bin_numbers, bins_for, round_width
from wordtide.stats.curves.fitting import Curve
from wordtide.stats.curves.shares import observed_shares

UNPOOLED = 15  # this many periods are always drawn one by one
MOST_OVERLAID = 8
MOST_PANELS = 48
POINTS = "Points are observed shares with 95% intervals; larger ones rest on more tokens."
STRAIGHT = "A logistic is a straight line here. Hollow triangles at the edges are shares of 0% and 100%."


def series_charts(data: VariantSet, series: Series, name: str = "curve") -> list[Chart]:
    """One choice under its curves, on the logit scale, and as bars."""
    label, said = data.label(series.choice.newer), _said(data, series)
    frame = _series_frame(series, label)
    axes, note = draw.Labels(data.clock.label, f"Share of {short(label)}"), _pooling(data, frame)
    fitted = " and the curves fitted to them" if series.shape else ""
    return [
        Chart(name, f"{said}{fitted}. {POINTS}{note}", frame, partial(draw.curves, frame=frame, labels=axes)),
        _minor(f"{name}_logit", f"{said}, as log odds. {STRAIGHT}{note}", frame, draw.log_odds, axes),
        _minor(f"{name}_bars", f"{said}, as bars{fitted}.{note}", frame, draw.bars, axes),
    ]


def form_charts(data: VariantSet, multinomial: Curve | None) -> list[Chart]:
    """Three or more forms, each as a share of the whole."""
    sample = data.samples[WHOLE]
    parts = [_observed(sample, dict(enumerate(data.forms)))]
    if multinomial:
        attested = [data.forms[form] for form in np.flatnonzero(sample.varying().counts.any(axis=0))]
        parts += [_fitted(multinomial, form, "multinomial logit", at) for at, form in enumerate(attested)]
    frame = pd.concat(parts, ignore_index=True)
    axes, note = draw.Labels(data.clock.label, "Share of each form"), _pooling(data, frame)
    said = f"Each form's share of the whole{', under the multinomial logit' if multinomial else ''}"
    return [
        Chart("curve", f"{said}. {POINTS}{note}", frame, partial(draw.curves, frame=frame, labels=axes)),
        _minor("curve_logit", f"{said}, as log odds. {STRAIGHT}{note}", frame, draw.log_odds, axes),
    ]


def envelope_chart(data: VariantSet) -> Chart:
    frame = _observed(data.samples[WHOLE], dict(enumerate(data.forms)))
    caption = f"The envelope of variation: observed shares, stacked with the oldest form on top.{_pooling(data, frame)}"
    drawing = partial(draw.stacked, frame=frame, labels=draw.Labels(data.clock.label, "Share of all forms"))
    return Chart("envelope", caption, frame, drawing, prominent=len(data.forms) > 2)


def context_charts(data: VariantSet, parts: list[Series], name: str) -> list[Chart]:
    if not (parts := [part for part in parts if len(part.sample.time)]):
        return []
    frame = pd.concat([_series_frame(part, part.context) for part in parts], ignore_index=True)
    axes = draw.Labels(data.clock.label, f"Share of {short(data.label(parts[0].choice.newer))}")
    said, note = f"{_said(data, parts[0])}, in each context", _pooling(data, frame)
    straight = frame[frame["curve"].isin([draw.OBSERVED, CURVE_NAMES["logistic"]])]
    caption = f"{said}, as log odds. Under a constant rate the lines are parallel. {STRAIGHT}{note}"
    charts = [_panels(name, f"{said}. {POINTS}{note}", frame, axes)]
    return charts + [_minor(f"{name}_logit", caption, straight, draw.log_odds, axes)] * (
        len(parts) <= MOST_OVERLAID
    )


def tree_charts(data: VariantSet, nodes: list[Series]) -> list[Chart]:
    frames = [
        _series_frame(node, f"{data.label(node.choice.newer)}\nbeside {data.label(node.choice.older)}")
        for node in nodes
        if len(node.sample.time)
    ]
    if not frames:
        return []
    frame = pd.concat(frames, ignore_index=True)
    caption = (
        f"Each choice of the tree, within its own envelope of variation. {POINTS}{_pooling(data, frame)}"
    )
    return [_panels("tree", caption, frame, draw.Labels(data.clock.label, "Share within the choice"))]


def item_charts(
    data: VariantSet, curves: dict[str, tuple[FormCounts, Curve | None]], label: str
) -> list[Chart]:
    attested = [(item, sample, fit) for item, (sample, fit) in curves.items() if len(sample.time)]
    shown = ([entry for entry in attested if entry[1].counts.sum() >= POOLED_FROM] or attested)[:MOST_PANELS]
    parts = []
    for item, sample, fit in shown:
        parts += [_observed(sample, {1: item}, most=10), *([_fitted(fit, item, "logistic")] if fit else [])]
    if not parts:
        return []
    frame = pd.concat(parts, ignore_index=True)
    which = "Each item" if len(attested) == len(shown) else f"The {len(shown)} most frequent items, each"
    caption = f"{which} under its own logistic, in order of frequency. {POINTS}{_pooling(data, frame)}"
    return [_panels("items", caption, frame, draw.Labels(data.clock.label, f"Share of {short(label)}"))]


def _said(data: VariantSet, series: Series) -> str:
    pooled = " in a typical item" if series.choice.prefix == "pooled_" else ""
    return f"Shares of {data.said(series.choice.newer)} beside {data.said(series.choice.older)}{pooled}"


def _minor(name: str, caption: str, frame: pd.DataFrame, drawing: draw.Drawing, labels: draw.Labels) -> Chart:
    return Chart(name, caption, frame, lambda figure: drawing(figure, frame, labels), prominent=False)


def _panels(name: str, caption: str, frame: pd.DataFrame, labels: draw.Labels) -> Chart:
    count = frame["series"].nunique()
    columns = draw.columns_for(count)
    size = (6.5, 0.9 + ceil(count / columns) * min(2.2, 4.8 / columns))
    return Chart(name, caption, frame, partial(draw.panels, frame=frame, labels=labels), size)


def _series_frame(series: Series, label: str) -> pd.DataFrame:
    """The observed shares, the curve that the verdict rests on, and the logistic."""
    shape = series.shape
    if shape is None:
        return _observed(series.sample, {1: label})
    curves = [_fitted(shape.fits[m], label, CURVE_NAMES[m]) for m in dict.fromkeys(["logistic", shape.model])]
    return pd.concat([_observed(shape.logistic.fit.sample, {1: label}), *curves], ignore_index=True)


def _observed(sample: FormCounts, labels: dict[int, str], most: int = 25) -> pd.DataFrame:
    """Shares by period or, where there are too many periods to read, in round bins."""
    sample = sample.unadjusted() if sample.obstacle() else sample.varying()
    bins, most = sample.period, min(most, bins_for(sample.counts.sum()) if sample.counted else most)
    if pooled := sample.periods > max(most, UNPOOLED):
        bins = bin_numbers(sample.time, round_width(sample.span, most))
    shares = observed_shares(sample, bins - bins.min())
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


def _pooling(data: VariantSet, frame: pd.DataFrame) -> str:
    note = " Neighbouring periods are pooled for display." if frame["pooled"].eq(True).any() else ""
    return note + (
        " Shares are those of a typical group under `corpus.adjust`." if data.sample.stratified else ""
    )
