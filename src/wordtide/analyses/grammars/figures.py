"""Wug plots and their companions.

`points` has panel, series (a Categorical), baseline_harmony, shift, observed and total.
"""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wordtide.figures import style

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

AxisRange = tuple[float, float]
QUARTERS = [0, 0.25, 0.5, 0.75, 1]


@dataclass(frozen=True)
class FigureWords:
    """The words on a figure."""

    legend: str  # empty if there is no perturber
    shares: dict[str, str]  # the vertical axis of each panel to draw


@dataclass(frozen=True)
class Ruler:
    """A predictor of which baseline harmony is a linear function."""

    name: str
    lines: dict[str, tuple[float, float]]  # each panel's intercept and slope


def effects(figure: Figure, rows: pd.DataFrame, axis: str) -> None:
    """Each constraint's weight, with its interval."""
    axes, place = figure.add_subplot(), np.arange(len(rows))
    axes.axvline(0, color=style.GREY, linewidth=0.5)
    axes.hlines(place, rows.low, rows.high, color=style.colour(0))
    axes.scatter(rows.weight, place, **style.points(0))
    axes.set_yticks(place, [style.short(name, 36) for name in rows.constraint])
    axes.set(xlabel=axis, ylim=(len(rows) - 0.4, -0.6))


def wug(figure: Figure, points: pd.DataFrame, labels: FigureWords, ruler: Ruler | None) -> None:
    """Shares against baseline harmony, with a sigmoid for each perturber."""
    panels = figure.subplots(len(labels.shares), squeeze=False)[:, 0]
    for axes, (panel, share) in zip(panels, labels.shares.items(), strict=True):
        own = points[points.panel == panel]
        span = _span(own.baseline_harmony, None if ruler else own["shift"])
        _wug_panel(axes, own, span)
        axes.set_ylabel(_wrapped(share))
        if ruler:
            _add_ruler(axes, ruler.name, *ruler.lines[panel])
    panels[-1].set_xlabel("Baseline harmony")
    _legend(figure, points, labels)


def fit(figure: Figure, points: pd.DataFrame, types: pd.DataFrame, labels: FigureWords, title: str) -> None:
    """Shares against total harmony, and against their fitted values."""
    left, right = figure.subplots(1, 2, sharey=True)
    span = _span(points.harmony, pd.Series([0.0]))
    _sigmoid(left, span, 0, {"color": style.GREY})
    _scatter(left, points, _placed(left, points.harmony, span), size=0.6)
    left.set(xlabel="Total harmony", ylabel="Observed share")
    right.plot([0, 1], [0, 1], color=style.GREY, zorder=1)
    right.plot(types.predicted, types.observed, ".", color="#BBBBBB", markersize=2.5, zorder=0)
    _scatter(right, points, points.predicted, size=0.6)
    right.set(xlabel="Predicted share", title=title, xlim=(-0.05, 1.05), xticks=QUARTERS)
    right.xaxis.set_major_formatter("{x:.0%}")
    _legend(figure, points, labels, lines=False)


def theories(figure: Figure, points: pd.DataFrame, labels: FigureWords, titles: dict[str, str]) -> None:
    """A panel of each theory's predictions."""
    ((panel, share),) = labels.shares.items()
    own, rows = points[points.panel == panel], (len(titles) + 1) // 2
    span, first = _span(own.baseline_harmony), None
    for place, (column, title) in enumerate(titles.items(), 1):
        axes = figure.add_subplot(rows, 2, place, sharey=first)
        first, x = first or axes, _placed(axes, own.baseline_harmony, span)
        for index, series in own.groupby(own.series.cat.codes):
            lone = "_" if len(series) == 1 else ""
            axes.plot(
                x[series.index],
                series[column],
                linewidth=1.2,
                marker=lone,
                markersize=12,
                **style.line(index),
            )
        _scatter(axes, own, x, size=0.4)
        axes.set_title(title[0].upper() + title[1:], y=1)  # a fixed height saves measuring the axes
        axes.set_xlabel("MaxEnt's baseline harmony" if place > len(titles) - 2 else "")
        axes.set_ylabel(_wrapped(share) if place % 2 else "")
    _legend(figure, points, labels)


def control(figure: Figure, points: pd.DataFrame, labels: FigureWords, titles: dict[str, str]) -> None:
    """The wug plots of real and of randomised outcomes."""
    ((panel, share),) = labels.shares.items()
    own = points[points.panel == panel].reset_index(drop=True)
    span, panels = _span(own.baseline_harmony, own["shift"]), figure.subplots(1, 2, sharey=True)
    for axes, (outcomes, title) in zip(panels, titles.items(), strict=True):
        _wug_panel(axes, own[own.outcomes == outcomes], span, size=0.6)
        axes.set_title(title, y=1)
        axes.set_xlabel("Baseline harmony")
    panels[0].set_ylabel(_wrapped(share))
    _legend(figure, points, labels)


def _wug_panel(axes: Axes, points: pd.DataFrame, span: AxisRange, size: float = 1) -> None:
    for index, shift in points.groupby(points.series.cat.codes)["shift"].first().dropna().items():
        _sigmoid(axes, span, shift, style.line(index))
    _scatter(axes, points, _placed(axes, points.baseline_harmony, span), size)


def _sigmoid(axes: Axes, span: AxisRange, shift: float, look: dict[str, Any]) -> None:
    x = np.linspace(*span, 120)
    axes.plot(x, (1 + np.tanh((x + shift) / 2)) / 2, zorder=1, **look)


def _scatter(axes: Axes, points: pd.DataFrame, x: pd.Series, size: float) -> None:
    areas = size * (6 + 110 * (points.total / points.total.max()) ** 0.36)
    if points.total.max() - points.total.min() < 0.02 * points.total.max():
        areas = areas / 3
    for index, series in points.groupby(points.series.cat.codes):
        look = {"edgecolors": "white", "linewidths": 0.5, "alpha": 0.85, **style.points(index)}
        axes.scatter(x[series.index], series.observed, areas[series.index], **look)
    axes.set(ylim=(-0.05, 1.05), yticks=QUARTERS)
    axes.yaxis.set_major_formatter("{x:.0%}")


def _span(harmony: pd.Series, shifts: pd.Series | None = None) -> AxisRange:
    """The points, and with `shifts` as much of their sigmoids as leaves the points room."""
    finite = harmony[np.isfinite(harmony)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    margin = 0.06 * (high - low) if high - low > 1e-6 else 1.0
    if shifts is None or not np.isfinite(shifts).any():
        return low - margin, high + margin
    middles = -shifts[np.isfinite(shifts)]
    return (
        float(np.clip(middles.min() - 3.5, low - margin - 4, low - margin)),
        float(np.clip(middles.max() + 3.5, high + margin, high + margin + 4)),
    )


def _placed(axes: Axes, harmony: pd.Series, span: AxisRange) -> pd.Series:
    """Sets the horizontal axis, with infinite harmonies just past its ends, and says where the points go."""
    step = 0.1 * (span[1] - span[0])
    ends = {-np.inf: span[0] - step, np.inf: span[1] + step}
    met = {place: "−∞" if end < 0 else "∞" for end, place in ends.items() if (harmony == end).any()}
    axes.set_xlim(span)
    if met:
        ticks = {
            tick: f"{tick:g}".replace("-", "−") for tick in axes.get_xticks() if span[0] <= tick <= span[1]
        }
        axes.set_xticks([*ticks, *met], [*ticks.values(), *met.values()])
        axes.set_xlim(min(span[0], *met) - step / 2, max(span[1], *met) + step / 2)
    return harmony.replace(ends)


def _add_ruler(axes: Axes, name: str, intercept: float, slope: float) -> None:
    """The predictor runs from left to right, even if harmony then falls."""
    if slope < 0:
        axes.invert_xaxis()
    both_ways: Any = (lambda harmony: (harmony - intercept) / slope, lambda x: intercept + slope * x)
    top = axes.secondary_xaxis("top", functions=both_ways)
    top.set_xlabel(style.short(name, 60))


def _legend(figure: Figure, points: pd.DataFrame, labels: FigureWords, lines: bool = True) -> None:
    from matplotlib.lines import Line2D

    if not labels.legend:
        return
    names = [style.short(name, 40) for name in points.series.cat.categories]
    handles = [Line2D([], [], markersize=5, **style.line(at) | style.points(at)) for at in range(len(names))]
    for handle in [] if lines else handles:
        handle.set_linestyle("")
    columns = max(1, min(len(names), 100 // (max(map(len, names)) + 10)))
    title = style.short(labels.legend, 80)
    figure.legend(handles, names, title=title, loc="outside lower center", ncols=columns, handlelength=3)


def _wrapped(label: str) -> str:
    return "\n".join(textwrap.wrap(style.short(label, 60), 30))
