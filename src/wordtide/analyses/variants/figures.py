"""Figures of variant sets.

Each takes a frame with the columns series, curve ("observed" or a fitted curve's name), time and share,
low and high; for observed rows
total; and for quoted rows until. Margins are set by hand, in inches: a study may have hundreds
of these figures, and automatic layout would take longer than drawing them.
"""

from __future__ import annotations

from collections.abc import Callable
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.special import logit

from wordtide.figures import style

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

OBSERVED, SMOOTH, QUOTED = "observed", "smooth curve", "quoted shares"
Drawing = Callable[["Figure", "pd.DataFrame", "AxisLabels"], None]
Legend = dict[str, Any]
FigureColumns = dict[str, np.ndarray]
DIGIT = 0.08  # inches
LONGEST_NAME = 36


class AxisLabels(NamedTuple):
    """Of the two axes."""

    time: str
    subject: str  # whose share it is
    standardised: bool = False
    scale: str = "share"

    @property
    def share(self) -> str:
        """The label of the vertical axis."""
        return f"{'standardised ' * self.standardised}{self.scale}".capitalize() + f" of {self.subject}"


def described(rows: pd.DataFrame) -> str:
    """Which of a series' curves its finding describes. A figure has a simple curve only where that is the one."""
    simple = [curve for curve in rows["curve"].unique() if curve not in (OBSERVED, SMOOTH, QUOTED)]
    return simple[-1] if simple else SMOOTH


def curves(figure: Figure, frame: pd.DataFrame, labels: AxisLabels) -> None:
    """Shares under their curves."""
    axes, rows = figure.add_subplot(), _rows(frame)
    legend = _plot(axes, rows)
    _share_axis(axes, rows)
    _finish(figure, axes, legend, labels)


def log_odds(figure: Figure, frame: pd.DataFrame, labels: AxisLabels) -> None:
    """The same on the logit scale."""
    axes, rows = figure.add_subplot(), _rows(frame)
    rows |= {column: logit(rows[column]) for column in ("share", "low", "high")}
    seen = np.array([_observed(rows)[column] for column in ("share", "low", "high")])
    seen = np.append(seen[np.isfinite(seen)], 0)
    bottom, top = seen.min() - 0.6, seen.max() + 0.6
    legend = _plot(axes, rows | {column: rows[column].clip(bottom, top) for column in ("low", "high")})
    axes.axhline(0, color=style.GREY, linewidth=0.5, zorder=0)
    axes.set_ylim(bottom - 0.03 * (top - bottom), top + 0.03 * (top - bottom))
    _finish(
        figure,
        axes,
        legend,
        labels._replace(scale="log odds"),
    )


def bars(figure: Figure, frame: pd.DataFrame, labels: AxisLabels) -> None:
    """Shares as bars, under their curves."""
    from matplotlib.collections import PolyCollection

    axes, rows = figure.add_subplot(), _rows(frame)
    seen = _observed(rows)
    time, share = seen["time"], seen["share"]
    half = 0.425 * np.minimum(_room(time), 1.5 * np.median(_room(time)))
    corners = np.dstack([time[:, None] + np.outer(half, [-1, -1, 1, 1]), np.outer(share, [0, 1, 1, 0])])
    blocks = axes.add_collection(PolyCollection(list(corners), facecolor=style.colour(3), linewidth=0))
    _strokes(axes, (time - half, time + half), (share, share), color=style.colour(0))  # so that a 0 shows
    _strokes(axes, (time, time), (seen["low"], seen["high"]), color=style.GREY, linewidth=0.8)
    legend = {OBSERVED: blocks} | _lines(axes, rows, None)
    _share_axis(axes, rows)
    _finish(figure, axes, legend, labels)


def stacked(figure: Figure, frame: pd.DataFrame, labels: AxisLabels) -> None:
    """Each series as a band, the first on top."""
    axes = figure.add_subplot()
    legend: Legend = {}
    top: Any = 1.0
    for index, (name, rows) in enumerate(_split(_rows(frame), "series").items()):
        time, share = rows["time"], rows["share"]
        if len(time) == 1:
            time, share = time + np.array([-0.5, 0.5]), share.repeat(2)
        legend[name] = axes.fill_between(time, top - share, top, linewidth=0.5, **style.area(index))
        top = top - share
    axes.set(ylim=(0, 1), xmargin=0)
    axes.yaxis.set_major_formatter(_percent)
    _finish(figure, axes, legend, labels)


def columns_for(panels: int) -> int:
    """How many panels stand side by side."""
    return panels if panels <= 3 else 2 if panels == 4 else 3 if panels <= 9 else 4 if panels <= 20 else 6


def panels(figure: Figure, frame: pd.DataFrame, labels: AxisLabels) -> None:
    """Small multiples on common scales."""
    groups = list(_split(_rows(frame), "series").items())
    columns = columns_for(len(groups))
    (width, height), lines = figure.get_size_inches(), 1 + max(name.count("\n") for name, _ in groups)
    figure.set_layout_engine("none")
    rows, title = ceil(len(groups) / columns), 0.1 + 0.15 * lines
    names = list(dict.fromkeys(frame["curve"]))
    key = _legend_height(names)
    margins = {"left": 0.7 / width, "right": 0.98, "bottom": 0.5 / height, "top": 1 - (key + title) / height}
    gap = title / ((height - 0.5 - key) / rows - title)
    grid = figure.add_gridspec(rows, columns, wspace=0.14, hspace=gap, **margins)
    start, end = frame["time"].min(), frame["time"].max()
    margin = 0.04 * (end - start) or 1
    legend: Legend = {}
    for at, (name, part) in enumerate(groups):
        axes = figure.add_subplot(grid[divmod(at, columns)])
        legend[OBSERVED] = _points(axes, part, 0, frame["total"].max() * columns)
        legend |= _lines(axes, part, None, names)
        heading = "\n".join(style.short(line, 84 // columns) for line in name.split("\n"))
        axes.set_title(heading, fontsize=9 if columns < 4 else 8, pad=3, y=1)
        axes.set(xlim=(start - margin, end + margin), ylim=(-0.05, 1.05))
        axes.locator_params(axis="x", nbins=max(2, 10 // columns), steps=[1, 2, 5, 10], integer=True)
        axes.set_yticks(*(([0, 0.5, 1], ["0%", "50%", "100%"]) if at % columns == 0 else ([],)))
        axes.tick_params(labelbottom=at + columns >= len(groups), labelsize=8)
    figure.supxlabel(labels.time, fontsize=9, y=0.08 / height)
    figure.supylabel(labels.share, fontsize=9, x=0.01)
    _legend(figure, legend, labels)


def _rows(frame: pd.DataFrame) -> FigureColumns:
    return {str(name): column.to_numpy() for name, column in frame.items()}


def _only(rows: FigureColumns, chosen: np.ndarray) -> FigureColumns:
    return {name: column[chosen] for name, column in rows.items()}


def _observed(rows: FigureColumns) -> FigureColumns:
    return _only(rows, rows["curve"] == OBSERVED)


def _split(rows: FigureColumns, by: str) -> dict[str, FigureColumns]:
    return {name: _only(rows, rows[by] == name) for name in dict.fromkeys(rows[by])}


def _plot(axes: Axes, rows: FigureColumns) -> Legend:
    """A single series tells its curves apart; several series are told apart from each other."""
    groups, most = _split(rows, "series"), np.nanmax(rows["total"])
    if len(groups) == 1:
        return {OBSERVED: _points(axes, rows, 0, most)} | _lines(axes, rows, None)
    return {
        name: (_points(axes, part, index, most), *_lines(axes, part, index).values())
        for index, (name, part) in enumerate(groups.items())
    }


def _points(axes: Axes, rows: FigureColumns, index: int, most: float) -> Any:
    """A point of `most` tokens has the full size, so that all the series of a figure share one scale."""
    time, share, low, high, total = map(
        _observed(rows).__getitem__, ("time", "share", "low", "high", "total")
    )
    look, size = style.points(index), 8 + 55 * total / most
    _strokes(axes, (time, time), (low, high), color=look["color"], linewidth=0.8, alpha=0.5)
    for edge, at_edge, marker in ((low, share == -np.inf, "v"), (high, share == np.inf, "^")):
        if at_edge.any():
            hollow = {"facecolor": "white", "edgecolor": look["color"], "zorder": 3}
            axes.scatter(time[at_edge], edge[at_edge], size[at_edge] + 15, marker=marker, **hollow)
    finite = np.isfinite(share)
    return axes.scatter(time[finite], share[finite], size[finite], linewidth=0, zorder=3, **look)


def _strokes(axes: Axes, x: tuple[np.ndarray, ...], y: tuple[np.ndarray, ...], **look: Any) -> Any:
    """Many short lines as one broken line, which is far quicker to draw."""
    xs, ys = (np.column_stack([*ends, np.full(len(ends[0]), np.nan)]).ravel() for ends in (x, y))
    return axes.plot(xs, ys, solid_capstyle="butt", **look)[0]


def _lines(axes: Axes, rows: FigureColumns, series: int | None, names: list[str] | None = None) -> Legend:
    """Curves are told apart by their kind, or coloured as their `series`."""
    simple = [
        name for name in names or dict.fromkeys(rows["curve"]) if name not in (OBSERVED, SMOOTH, QUOTED)
    ]
    legend: Legend = {}
    look: dict[str, Any]
    for name, curve in _split(rows, "curve").items():
        time, share = curve["time"], curve["share"]
        if name == QUOTED:
            look = {"color": style.colour(4), "linewidth": 3, "alpha": 0.8}
            short = (
                (curve["until"] - time < 0.05 * np.ptp(rows["time"])) * 0.015 * np.ptp(rows["time"])
            )  # or a point hides it
            legend[name] = _strokes(axes, (time - short, curve["until"] + short), (share, share), **look)
        elif name != OBSERVED:
            look = _look(simple.index(name) + 1 if name in simple else 0, series)
            legend[name] = axes.plot(time, share, **look)[0]
        if name == SMOOTH:
            axes.fill_between(time, curve["low"], curve["high"], color=look["color"], alpha=0.13, linewidth=0)
    return legend


def _look(curve: int, series: int | None) -> dict[str, Any]:
    if series is not None:
        return style.line(series)
    return style.line(curve) | {"color": style.colour((2, 5, 1, 6, 3)[curve % 5])}


def _room(time: np.ndarray) -> np.ndarray:
    """The distance from each date to its nearest neighbour."""
    gaps = np.diff(time, prepend=-np.inf, append=np.inf)
    return np.minimum(gaps[:-1], gaps[1:]) if len(time) > 1 else np.ones(1)


def _share_axis(axes: Axes, rows: FigureColumns) -> None:
    """The whole scale, unless the form is so rare that nothing would show."""
    top = np.nanmax(rows["share"])
    top = 1.0 if not 0 < top < 0.25 else min(2 * top, np.nanmax([rows["share"], rows["high"]]))
    axes.set_ylim(-0.04 * top, 1.04 * top)
    axes.yaxis.set_major_formatter(_percent)


def _percent(share: float, _: Any = None) -> str:
    return f"{100 * share:.3g}%"


def _finish(figure: Figure, axes: Axes, legend: Legend, labels: AxisLabels) -> None:
    """Names the one pair of axes, and gives it all the room that its numbers and the legend leave."""
    figure.set_layout_engine("none")
    width, height = figure.get_size_inches()
    axes.locator_params(axis="x", steps=[1, 2, 5, 10], integer=True)
    across, up = (
        DIGIT * max(map(len, axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs()))))
        for axis in (axes.xaxis, axes.yaxis)
    )
    left, bottom = 0.36 + up, 0.46
    size = (
        (width - left - across / 2 - 0.03) / width,
        (height - bottom - _legend_height(list(legend))) / height,
    )
    axes.set(position=(left / width, bottom / height, *size), xlabel=labels.time, ylabel=labels.share)
    axes.xaxis.set_label_coords(left / width + size[0] / 2, 0.17 / height, figure.transFigure)
    axes.yaxis.set_label_coords(0.17 / width, bottom / height + size[1] / 2, figure.transFigure)
    _legend(figure, legend, labels)


def _legend_columns(names: list[str]) -> int:
    widths = [style.width(style.short(name, LONGEST_NAME)) + 8 for name in names]
    return len(names) if sum(widths) < 90 else 90 // max(widths)


def _legend_height(names: list[str]) -> float:
    return 0.19 + 0.19 * ceil(len(names) / _legend_columns(names))


def _legend(figure: Figure, legend: Legend, labels: AxisLabels) -> None:
    if labels.standardised:
        legend = {"standardised" if name == OBSERVED else name: mark for name, mark in legend.items()}
    # Labels are set afterwards, as matplotlib would hide any that starts with an underscore.
    columns = _legend_columns(list(legend))
    drawn = figure.legend(
        list(legend.values()), ["x"] * len(legend), loc="upper center", ncols=columns, handlelength=2.6
    )
    for text, name in zip(drawn.get_texts(), legend, strict=True):
        text.set_text(style.short(" ".join(name.split()), LONGEST_NAME))
