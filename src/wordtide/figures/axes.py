"""Axes of years and of rates, and the size of a grid of small panels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def year_axis(axes: Axes, years: pd.Series, periods: pd.Series, ticks: int = 8) -> None:
    """Round years where the data span several, and the labels of a few periods where they do not."""
    from matplotlib.ticker import MaxNLocator

    if np.ptp(years.to_numpy()) >= 3:
        axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 2.5, 5, 10]))
        axes.xaxis.set_major_formatter("{x:.0f}")
    else:
        wanted = np.linspace(years.min(), years.max(), max(2, ticks - 3))
        nearest = np.unique(np.abs(years.to_numpy()[:, None] - wanted).argmin(axis=0))
        axes.set_xticks(years.iloc[nearest], periods.iloc[nearest])


def plain_numbers(axes: Axes, ticks: int = 5) -> None:
    """Labels the y axis with commas, and no powers of ten."""
    axes.locator_params(axis="y", nbins=ticks)
    axes.yaxis.set_major_formatter(
        lambda value, _: f"{value:,.10g}" if value < 1e6 else f"{value / 1e6:,.10g} M"
    )


def grid_size(grid: list[list[str]], row: float = 1.75, margin: float = 0.2) -> tuple[float, float]:
    """In inches, for these rows of panels."""
    return min(7.2, 3.0 * max(map(len, grid))), row * len(grid) + margin
