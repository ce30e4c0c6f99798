"""Figures of variant sets.

Each takes a frame with the columns series, curve ("observed" or a fitted curve's name), time and share,
and for observed rows total, low and high.
"""

from __future__ import annotations

from collections.abc import Callable
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordtide.figures import style

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

OBSERVED = "observed"
Drawing = Callable[["Figure", "pd.DataFrame", "Labels"], None]
Legend = dict[str, Any]


class Labels(NamedTuple):
    time: str
    share: str


def curves(figure: Figure, frame: pd.DataFrame, labels: Labels) -> None:
    axes = figure.add_subplot()
    _legend(figure, _plot(axes, frame))
    _share_axis(axes, frame)
    _name_axes(axes, labels.time, labels.share)


def log_odds(figure: Figure, frame: pd.DataFrame, labels: Labels) -> None:
    axes = figure.add_subplot()
    with np.errstate(divide="ignore"):
        scaled = frame.assign(**{c: np.log(frame[c] / (1 - frame[c])) for c in ("share", "low", "high")})
    seen = scaled.loc[scaled["curve"] == OBSERVED, ["share", "low", "high"]].to_numpy()
    seen = np.append(seen[np.isfinite(seen)], 0)
    bottom, top = seen.min() - 0.6, seen.max() + 0.6
    bounded = scaled.assign(**{column: scaled[column].clip(bottom, top) for column in ("low", "high")})
    _legend(figure, _plot(axes, bounded))
    axes.axhline(0, color=style.GREY, linewidth=0.5, zorder=0)
    axes.set_ylim(bottom - 0.03 * (top - bottom), top + 0.03 * (top - bottom))
    _name_axes(axes, labels.time, labels.share.replace("Share", "Log odds", 1))


def bars(figure: Figure, frame: pd.DataFrame, labels: Labels) -> None:
    axes = figure.add_subplot()
    seen = frame[frame["curve"] == OBSERVED]
    time, share = seen["time"].to_numpy(), seen["share"].to_numpy()
    width = 0.85 * np.minimum(_room(time), 1.5 * np.median(_room(time)))
    legend: Legend = {OBSERVED: axes.bar(time, share, width, color=style.colour(3))}
    axes.hlines(share, time - width / 2, time + width / 2, color=style.colour(0))  # so that a 0 still shows
    axes.vlines(time, seen["low"], seen["high"], color=style.GREY, linewidth=0.8)
    _legend(figure, legend | _lines(axes, frame, None))
    _share_axis(axes, frame)
    _name_axes(axes, labels.time, labels.share)


def stacked(figure: Figure, frame: pd.DataFrame, labels: Labels) -> None:
    axes = figure.add_subplot()
    legend: Legend = {}
    top: Any = 1.0
    for index, (name, rows) in enumerate(frame.groupby("series", sort=False)):
        time, share = rows["time"].to_numpy(), rows["share"].to_numpy()
        if len(time) == 1:
            time, share = time + np.array([-0.5, 0.5]), share.repeat(2)
        legend[str(name)] = axes.fill_between(time, top - share, top, linewidth=0.5, **style.area(index))
        top = top - share
    _legend(figure, legend)
    axes.set(ylim=(0, 1), xmargin=0)
    axes.yaxis.set_major_formatter(_percent)
    _name_axes(axes, labels.time, labels.share)


def columns_for(panels: int) -> int:
    return panels if panels <= 3 else 2 if panels == 4 else 3 if panels <= 9 else 4 if panels <= 20 else 6


def panels(figure: Figure, frame: pd.DataFrame, labels: Labels) -> None:
    """Small multiples on common scales, placed by hand: automatic layout is slow for many panels."""
    groups = list(frame.groupby("series", sort=False))
    columns = columns_for(len(groups))
    (width, height), lines = figure.get_size_inches(), 1 + max(str(name).count("\n") for name, _ in groups)
    figure.set_layout_engine("none")
    rows, title = ceil(len(groups) / columns), 0.1 + 0.15 * lines
    names = list(dict.fromkeys(frame["curve"]))
    key = 0.1 + 0.2 * ceil(len(names) / _legend_columns(names))
    margins = {"left": 0.7 / width, "right": 0.98, "bottom": 0.5 / height, "top": 1 - (key + title) / height}
    gap = title / ((height - 0.5 - key) / rows - title)
    grid = figure.add_gridspec(rows, columns, wspace=0.14, hspace=gap, **margins)
    start, end = frame["time"].min(), frame["time"].max()
    margin = 0.04 * (end - start) or 1
    legend: Legend = {}
    for at, (name, part) in enumerate(groups):
        axes = figure.add_subplot(grid[divmod(at, columns)])
        legend[OBSERVED] = _points(axes, part, 0, 1 / columns)
        legend |= _lines(axes, part, None, names)
        heading = "\n".join(style.short(line, 84 // columns) for line in str(name).split("\n"))
        axes.set_title(heading, fontsize=9 if columns < 4 else 8, pad=3, y=1)
        axes.set(xlim=(start - margin, end + margin), ylim=(-0.05, 1.05))
        axes.locator_params(axis="x", nbins=max(2, 10 // columns), steps=[1, 2, 5, 10], integer=True)
        axes.set_yticks(*(([0, 0.5, 1], ["0%", "50%", "100%"]) if at % columns == 0 else ([],)))
        axes.tick_params(labelbottom=at + columns >= len(groups), labelsize=8)
    figure.supxlabel(labels.time, fontsize=9, y=0.08 / height)
    figure.supylabel(labels.share, fontsize=9, x=0.01)
    _legend(figure, legend, "upper center")


def _plot(axes: Axes, frame: pd.DataFrame) -> Legend:
    """A single series tells its curves apart; several series are told apart from each other."""
    groups = list(frame.groupby("series", sort=False))
    if len(groups) == 1:
        return {OBSERVED: _points(axes, frame, 0)} | _lines(axes, frame, None)
    return {
        str(name): (_points(axes, rows, index), *_lines(axes, rows, index).values())
        for index, (name, rows) in enumerate(groups)
    }


def _points(axes: Axes, frame: pd.DataFrame, index: int, scale: float = 1) -> Any:
    seen = frame[frame["curve"] == OBSERVED]
    time, share, low, high, total = (
        seen[c].to_numpy(float) for c in ("time", "share", "low", "high", "total")
    )
    look, size = style.points(index), 8 + 55 * scale * total / total.max()
    axes.vlines(time, low, high, color=look["color"], linewidth=0.8, alpha=0.5)
    for edge, at_edge, marker in ((low, share == -np.inf, "v"), (high, share == np.inf, "^")):
        if at_edge.any():
            hollow = {"facecolor": "white", "edgecolor": look["color"], "zorder": 3}
            axes.scatter(time[at_edge], edge[at_edge], size[at_edge] + 15, marker=marker, **hollow)
    finite = np.isfinite(share)
    return axes.scatter(time[finite], share[finite], size[finite], linewidth=0, zorder=3, **look)


def _lines(axes: Axes, frame: pd.DataFrame, series: int | None, names: list[str] | None = None) -> Legend:
    names = names or list(dict.fromkeys(frame["curve"]))
    return {
        str(name): axes.plot(rows["time"], rows["share"], **_look(names.index(str(name)), series))[0]
        for name, rows in frame[frame["curve"] != OBSERVED].groupby("curve", sort=False)
    }


def _look(curve: int, series: int | None) -> dict[str, Any]:
    if series is not None:
        return style.line(series)
    return style.line(curve - 1) | {"color": style.colour(2 if curve == 1 else 2 + curve)}


def _room(time: np.ndarray) -> np.ndarray:
    """The distance from each date to its nearest neighbour."""
    gaps = np.diff(time, prepend=-np.inf, append=np.inf)
    return np.minimum(gaps[:-1], gaps[1:]) if len(time) > 1 else np.ones(1)


def _share_axis(axes: Axes, frame: pd.DataFrame) -> None:
    """The whole scale, unless the form is so rare that nothing would show."""
    top = frame["share"].max()
    top = 1.0 if not 0 < top < 0.25 else min(2 * top, frame[["share", "high"]].max().max())
    axes.set_ylim(-0.04 * top, 1.04 * top)
    axes.yaxis.set_major_formatter(_percent)


def _percent(share: float, _: Any = None) -> str:
    return f"{100 * share:.3g}%"


def _name_axes(axes: Axes, x: str, y: str) -> None:
    axes.set(xlabel=x, ylabel=y)
    axes.locator_params(axis="x", steps=[1, 2, 5, 10], integer=True)


def _legend_columns(names: list[str]) -> int:
    widths = [len(name) + 8 for name in names]
    return len(names) if sum(widths) < 100 else 95 // max(widths)


def _legend(figure: Figure, legend: Legend, place: Any = "outside upper center") -> None:
    # Labels are set afterwards, as matplotlib would hide any that starts with an underscore.
    names = [style.short(name, 36) for name in legend]
    columns = _legend_columns(names)
    drawn = figure.legend(
        list(legend.values()), ["x"] * len(names), loc=place, ncols=columns, handlelength=2.6
    )
    for text, name in zip(drawn.get_texts(), names, strict=True):
        text.set_text(name)
