"""Words' courses over time, and the panels of the textbook analysis."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from wordtide.figures import style
from wordtide.figures.axes import plain_numbers, year_axis
from wordtide.figures.dots import sized_dots

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def draw_grid(data: pd.DataFrame, grid: list[list[str]], figure: Figure) -> None:
    """A small panel for each word of these rows of words, from their `WordCourse.frame`s."""
    cells = figure.add_gridspec(len(grid), max(map(len, grid)))
    for row, words in enumerate(grid):
        for column, word in enumerate(words):
            axes = figure.add_subplot(cells[row, column])
            _course(axes, data[data["token"] == word], dot=7)
            axes.set_title(style.short(word, 72 // max(2, *map(len, grid))), y=1)
            axes.tick_params(labelsize=7.5)
            year_axis(axes, data["year"], data["period"], 3)
            plain_numbers(axes, 3)
            if column == 0:
                axes.set_ylabel(_unit(data, "\n"))


def draw_term(data: pd.DataFrame, figure: Figure) -> None:
    """One `WordCourse.frame`."""
    axes = figure.add_subplot(ylabel=_unit(data), title=style.short(data["token"].iloc[0], 70))
    _course(axes, data, dot=18)
    year_axis(axes, data["year"], data["period"])
    plain_numbers(axes)


def draw_groups(data: pd.DataFrame, styles: dict[str, int], figure: Figure) -> None:
    """One word's `WordCourse.frame` in each `group`, which has its index in `styles` unless it lacks a value."""
    axes = figure.add_subplot(ylabel=_unit(data), title=style.short(data["token"].iloc[0], 70))
    handles: list[Any] = []
    names = []
    for name, rows in data.groupby("group", sort=False):
        index = styles.get(str(name), len(styles) - 1)
        axes.fill_between(
            rows["year"], rows["fitted_low"], rows["fitted_high"], color=style.colour(index), alpha=0.12, lw=0
        )
        dots = axes.plot(rows["year"], rows["per_million"], ls="", ms=3, alpha=0.5, **style.points(index))
        handles.append((*dots, *axes.plot(rows["year"], rows["fitted"], **style.line(index))))
        names.append(style.short(str(name), 22))
    figure.legend(handles, names, loc="outside right upper", handlelength=3)
    _from_zero(axes, data)
    year_axis(axes, data["year"], data["period"], 6)
    plain_numbers(axes)


def draw_textbook(panels: dict[str, pd.DataFrame], figure: Figure) -> None:
    """Counts, probabilities and shuffled lines, from the panels that the term's section names."""
    rows = figure.add_gridspec(2, 1)
    top, bottom = rows[0].subgridspec(1, 3), rows[1].subgridspec(1, 2)
    for cell, name, title in ((top[0], "count", "Count"), (top[1], "probability", "Probability")):
        axes = figure.add_subplot(cell, title=title)
        axes.plot(panels[name]["x"], panels[name]["y"], ls="", ms=2.5, **style.points(0))
        year_axis(axes, panels["count"]["x"], panels["count"]["period"], 3)
    axes.plot(panels["line"]["x"], panels["line"]["y"], color="black")
    _histogram(figure.add_subplot(top[2], title="Periods by probability"), panels["probability histogram"], 3)
    for cell, name in ((bottom[0], "slope"), (bottom[1], "intercept")):
        axes = figure.add_subplot(cell, title=f"Shuffled {name}s")
        _histogram(axes, panels[f"{name} histogram"], 5)
        inner = [axes.axvline(x, color="black", ls="--", lw=1) for x in panels[f"{name} inner 95%"]["x"]]
        observed = axes.axvline(panels[f"{name} observed"]["x"].iloc[0], color=style.colour(4), lw=2.5)
    figure.legend([observed, inner[0]], ["observed", "inner 95%"], loc="outside lower center", ncols=2)
    for axes in figure.axes:
        axes.tick_params(labelsize=7.5)


def _histogram(axes: Axes, bars: pd.DataFrame, ticks: int) -> None:
    axes.stairs(bars["y"], [*bars["x"], bars["x_end"].iloc[-1]], fill=True, color=style.colour(3))
    axes.locator_params(nbins=ticks)
    axes.ticklabel_format(axis="x", scilimits=(-3, 4))


def _unit(data: pd.DataFrame, gap: str = " ") -> str:
    return f"per million,{gap}standardised" if "raw_per_million" in data else "per million tokens"


def _course(axes: Axes, data: pd.DataFrame, dot: float) -> None:
    years = data["year"].to_numpy()
    sizes = dot * np.sqrt(data["tokens"] / data["tokens"].median()).clip(0.15, 3) * (1 + 20 / len(data))
    axes.fill_between(years, data["fitted_low"], data["fitted_high"], color=style.GREY, alpha=0.2, lw=0)
    if "raw_per_million" in data:
        axes.plot(
            years, data["raw_per_million"], "x", ms=np.sqrt(dot), mew=0.6, color=style.GREY, clip_on=False
        )
    sized_dots(axes, years, data["per_million"], sizes, color=style.colour(0), alpha=0.6, clip_on=False)
    axes.plot(years, data["fitted"], color="black", lw=1.1)
    bars = data[data["stretch"] != ""].groupby("stretch")
    reach = np.ptp(years) / min(80, 5 * len(years))  # so that a single period has a bar
    starts, ends, rates = (
        bars["year"].min() - reach,
        bars["year"].max() + reach,
        bars["stretch_per_million"].first(),
    )
    axes.hlines(rates, starts, ends, color=style.colour(4), lw=2, clip_on=False)
    _from_zero(axes, data)


def _from_zero(axes: Axes, data: pd.DataFrame) -> None:
    """Room for every rate, and for as much of the band as does not dwarf them."""
    most = data.filter(like="per_million").max(axis=None)
    axes.set_ylim(0, np.fmax(1.08 * most, np.minimum(1.3 * most, data["fitted_high"].max())) or 1)
