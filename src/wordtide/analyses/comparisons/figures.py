"""Groups' rates over time, and the distance between their vocabularies."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.comparisons.groups import REST, Comparison
from wordtide.figures import style
from wordtide.figures.axes import grid_size, plain_numbers, year_axis
from wordtide.phrasing import listing, quoted
from wordtide.section import Chart
from wordtide.stats.scan.grouping import group_means, runs
from wordtide.stats.scan.rows import MILLION

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ACROSS, MOST_PANELS, GROUPS_DRAWN, MOST_DOTS = 3, 12, 5, 80


def rates_chart(
    name: str, about: str, names: list[str], counts: sparse.csc_array, comparison: Comparison, era: np.ndarray
) -> Chart:
    """A panel for each of `names`, the columns of `counts`. `about` opens the caption."""
    names, contrasts = names[:MOST_PANELS], list(comparison.contrasts.values())[:GROUPS_DRAWN]
    members = {contrast.group: contrast.side > 0 for contrast in contrasts}
    if len(contrasts) == 1:
        members[REST] = contrasts[0].side < 0
    design, dense = comparison.design, counts[:, : len(names)].toarray()
    period, tokens = design.documents.period, design.documents.tokens
    dot = runs(np.ones(len(design.years)), MOST_DOTS)[period]
    frames = []
    for group, rows in members.items():
        for level, pool in (("period", dot), ("era", era)):
            chosen = np.flatnonzero(rows & (pool >= 0))
            cells = pd.DataFrame(dense[chosen]).groupby(pool[chosen]).sum()
            periods = pd.Series(period[chosen]).groupby(pool[chosen])
            at, first, last = np.unique(pool[chosen], return_inverse=True)[1], periods.min(), periods.max()
            shared = {
                "group": group,
                "pooled_by": level,
                "period": np.array(design.documents.periods.label)[first],
                "year": group_means(design.years[period[chosen]], tokens[chosen], at),
                "from_year": design.years[first],
                "to_year": design.years[last],
            }
            rates = MILLION * cells.to_numpy() / np.bincount(at, tokens[chosen])[:, None]
            frames += [
                pd.DataFrame({"token": n, **shared, "per_million": rates[:, i]}) for i, n in enumerate(names)
            ]
    data = pd.concat(frames, ignore_index=True)
    grid = [names[at : at + ACROSS] for at in range(0, len(names), ACROSS)]
    caption = (
        f"{about}: {listing(map(quoted, names), MOST_PANELS)}, in {listing(members)}. Dots are observed rates over "
        "time, and bars are observed rates in the eras that are compared."
    )
    width, height = grid_size(grid)
    return Chart(
        name,
        caption,
        data,
        partial(_draw_rates, data, grid, comparison.styles),
        (max(width, 5), height + 0.5),
    )


def draw_distance(data: pd.DataFrame, styles: dict[str, int] | None, figure: Figure) -> None:
    """A curve for each `group`; or with no `styles`, the one curve of a pair, which is neither group's."""
    axes = figure.add_subplot(ylabel="distance between vocabularies")
    lines = {}
    for group, rows in data.groupby("group", sort=False):
        look = _look(styles or {}, str(group))
        axes.fill_between(rows["year"], rows["low"], rows["high"], color=look["color"], alpha=0.15, lw=0)
        (lines[str(group)],) = axes.plot(rows["year"], rows["distance"], **look)
    axes.axhline(0, color="black", lw=0.5)
    year_axis(axes, data["year"], data["first"])
    if styles:
        _legend(figure, lines)


def _draw_rates(data: pd.DataFrame, grid: list[list[str]], styles: dict[str, int], figure: Figure) -> None:
    cells, handles = figure.add_gridspec(len(grid), len(grid[0])), {}
    reach = np.ptp(data["year"].to_numpy()) / 150  # so that an era of one period has a bar
    for row, names in enumerate(grid):
        for column, name in enumerate(names):
            axes, rows = figure.add_subplot(cells[row, column]), data[data["token"] == name]
            for group, own in rows.groupby("group", sort=False):
                look, is_dot = _look(styles, str(group)), own["pooled_by"] == "period"
                dots, bars = own[is_dot], own[~is_dot]
                (handles[str(group)],) = axes.plot(
                    dots["year"], dots["per_million"], ls="", ms=2.5, mew=0, alpha=0.55, clip_on=False, **look
                )
                ends = bars["from_year"] - reach, bars["to_year"] + reach
                axes.hlines(bars["per_million"], *ends, color=look["color"], lw=2, clip_on=False, zorder=3)
            axes.set_title(style.short(name, 26), y=1)
            axes.set(
                ylim=(0, 1.08 * rows["per_million"].max() or 1), ylabel="per million tokens" * (column == 0)
            )
            axes.tick_params(labelsize=7.5)
            year_axis(axes, rows["year"], rows["period"], 4)
            plain_numbers(axes, 3)
    _legend(figure, handles, markerscale=2.5)


def _look(styles: dict[str, int], group: str) -> dict[str, Any]:
    return style.points(styles[group]) if group in styles else {"color": style.GREY, "marker": "o"}


def _legend(figure: Figure, handles: dict[str, Any], **options: Any) -> None:
    # Labels are set afterwards, as matplotlib would hide any that starts with an underscore.
    drawn = figure.legend(
        handles.values(), ["x"] * len(handles), loc="outside upper center", ncols=3, **options
    )
    for text, name in zip(drawn.get_texts(), handles, strict=True):
        text.set_text(style.short(name, 22))
