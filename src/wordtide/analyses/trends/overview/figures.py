"""The corpus by period, its mix, and the tree of its eras."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from wordtide.figures import style
from wordtide.figures.axes import plain_numbers, year_axis

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def draw_sizes(bars: pd.DataFrame, figure: Figure) -> None:
    """Tokens and documents, a bar a period."""
    for index, (axes, name) in enumerate(
        zip(figure.subplots(2, sharex=True), ("tokens", "documents"), strict=True)
    ):
        _bars(axes, bars, np.zeros(len(bars)), bars[name].to_numpy(), facecolor=style.colour(3 * index))
        axes.set(ylabel=name, ylim=(0, None))
        plain_numbers(axes, 4)
        axes.locator_params(axis="y", integer=True)
    year_axis(axes, bars["year"], bars["period"])
    figure.align_ylabels()


def draw_mix(bars: pd.DataFrame, shares: pd.DataFrame, column: str, figure: Figure) -> None:
    """The groups of one metadata column, as stacked `shares` of each bar."""
    axes = figure.add_subplot(ylim=(0, 1), ylabel="share of tokens", title=style.short(column, 60), xmargin=0)
    levels = np.pad(shares.to_numpy().cumsum(axis=1), ((0, 0), (1, 0))).T
    areas = [_bars(axes, bars, levels[i], levels[i + 1], **style.area(i)) for i in range(shares.shape[1])]
    figure.legend(
        areas[::-1], [style.short(name, 30) for name in shares.columns[::-1]], loc="outside right upper"
    )
    axes.yaxis.set_major_formatter("{x:.0%}")
    year_axis(axes, bars["year"], bars["period"], 6)


def draw_dendrogram(tree: pd.DataFrame, leaves: list[str], edges: list[int], figure: Figure) -> None:
    """The merges, with every other era shaded. `edges` are the leaves at which eras begin."""
    axes = figure.add_subplot(ylabel="summed standard deviations", xlabel="first period of each stretch")
    nodes = {(leaf, leaf + 1): (float(leaf), 0.0) for leaf in range(len(leaves))}
    path: list[tuple[float, float]] = []
    for start, split, end, height in zip(
        tree["start"], tree["split"], tree["end"], tree["height"], strict=True
    ):
        left, right = nodes[start, split], nodes[split, end]
        path += [left, (left[0], height), (right[0], height), right, (np.nan, np.nan)]
        nodes[start, end] = ((left[0] + right[0]) / 2, height)
    axes.plot(*zip(*path, strict=True), color="black", lw=1)
    for start, end in zip(edges[1::2], edges[2::2], strict=False):
        axes.axvspan(start - 0.5, end - 0.5, color=style.colour(3), alpha=0.25, lw=0)
    # Plain text is drawn much faster than as many ticks.
    for place, label in enumerate(leaves):
        weight = "bold" if place in edges else "normal"
        axes.text(
            place,
            -0.02,
            label,
            transform=axes.get_xaxis_transform(),
            rotation=90,
            ha="center",
            va="top",
            size=7,
            weight=weight,
        )
    axes.xaxis.labelpad = 8 + 4.5 * max(map(len, leaves))
    axes.set(xticks=[], xlim=(-0.5, len(leaves) - 0.5), ylim=(0, None))


def _bars(axes: Axes, bars: pd.DataFrame, low: np.ndarray, high: np.ndarray, **look: Any) -> Any:
    """All bars as one shape, which is far quicker to draw. It has no height where there is no text."""
    start, end = bars["start"].to_numpy(), bars["end"].to_numpy()
    touching = np.append(start[1:] - end[:-1] < 0.2 * (end - start)[:-1], False)
    end = np.where(touching, np.roll(start, -1), end)
    x = np.column_stack([start, end, np.full(len(end), np.nan)])
    kept = np.column_stack([np.ones((len(end), 2), dtype=bool), ~touching])
    counts = kept.sum(axis=1)
    return axes.fill_between(x[kept], low.repeat(counts), high.repeat(counts), lw=0, **look)
