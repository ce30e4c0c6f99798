"""Series around an event: a small panel for each."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wordtide.analyses.events.split import WITHOUT
from wordtide.figures import style
from wordtide.figures.axes import grid_size, plain_numbers, year_axis
from wordtide.phrasing import listing, quoted
from wordtide.section import Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ACROSS, MOST_PANELS = 3, 12
KEY = (
    "Dots are observed, in blocks of time that meet at the event (the dashed line). Orange bars are the observed "
    "figures just before and after it. The black cross, with its 95% interval, is where the second bar would be "
    "without the fitted step."
)


def step_chart(name: str, about: str, series: pd.DataFrame, mark: float, shares: bool = False) -> Chart:
    """From `EventSplit.series`, where the event stands at the year `mark`. `about` opens the caption."""
    names = list(series["token"].unique())[:MOST_PANELS]
    data = series[series["token"].isin(names)]
    if shares:
        rates = {
            "per_million": "percent",
            "near_per_million": "near_percent",
        } | {name: name for name in WITHOUT}
        data = data.assign(**{old: data[old] / 1e4 for old in rates}).rename(
            columns=rates | {"tokens": "hits"}
        )
    grid = [names[at : at + ACROSS] for at in range(0, len(names), ACROSS)]
    caption = f"{about}: {listing(map(quoted, names), MOST_PANELS)}. {KEY}"
    return Chart(name, caption, data, partial(_draw, data, grid, mark, shares), grid_size(grid))


def _draw(data: pd.DataFrame, grid: list[list[str]], mark: float, shares: bool, figure: Figure) -> None:
    cells = figure.add_gridspec(len(grid), len(grid[0]))
    for row, names in enumerate(grid):
        for column, name in enumerate(names):
            axes = figure.add_subplot(cells[row, column])
            _panel(axes, data[data["token"] == name], "percent" if shares else "per_million")
            axes.axvline(mark, **style.EVENT)
            axes.set_title(style.short(name, 26), y=1)
            if column == 0:
                axes.set_ylabel("share, %" if shares else "per million tokens")


def _panel(axes: Axes, rows: pd.DataFrame, unit: str) -> None:
    axes.scatter(
        rows["year"], rows[unit], s=9, color=style.colour(0), alpha=0.7, lw=0, clip_on=False, zorder=3
    )
    reach = np.ptp(rows["year"].to_numpy()) / 150  # so that a single block has a bar
    for _, side in rows.groupby("side"):
        near = side.dropna(subset=f"near_{unit}")
        ends = near["year"].min() - reach, near["year"].max() + reach
        axes.plot(
            ends, [near[f"near_{unit}"].iloc[0]] * 2, color=style.colour(4), lw=2.5, clip_on=False, zorder=4
        )
    for row in rows.dropna(subset=WITHOUT).tail(1).itertuples():
        axes.plot(
            [row.year] * 2, [row.without_step_low, row.without_step_high], color="black", lw=0.8, zorder=5
        )
        axes.plot(row.year, row.without_step, "x", color="black", ms=4, zorder=5)
    axes.set_ylim(0, 1.08 * rows[unit].max() or 1)
    axes.tick_params(labelsize=7.5)
    year_axis(axes, rows["year"], rows["dates"].str.replace(r"( to |–).*", "", regex=True), 4)
    plain_numbers(axes, 3)
