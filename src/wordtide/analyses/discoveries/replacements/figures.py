"""Pairs' shares over time, with their S-curves."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wordtide.analyses.discoveries.replacements.curves import s_curve
from wordtide.figures import style
from wordtide.figures.axes import year_axis
from wordtide.figures.dots import sized_dots

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def curve_frame(row: Any, found: dict[str, Any]) -> pd.DataFrame:
    """A row for each period in which this pair of the table occurs: its counts, observed share and fitted one."""
    curve = {name: values[row.Index] for name, values in found["curves"].items()}
    years = np.array(found["years"])
    fitted = s_curve(years, curve["low"], curve["high"], curve["midpoint"], curve["width"])
    columns = {"pair": f"{row.old} > {row.new}", "period": found["periods"], "year": years}
    frame = pd.DataFrame(columns | {"old": curve["old"], "new": curve["new"]})
    frame["share"] = frame["new"] / (frame["old"] + frame["new"])
    frame = frame.assign(
        fitted=np.where(frame.index >= curve["start"], fitted, np.nan), midpoint=row.midpoint, q=row.q
    )
    return frame.dropna(subset="share")


def draw_curves(data: pd.DataFrame, grid: list[list[str]], figure: Figure) -> None:
    """A small panel for each pair of these rows of pairs, from their `curve_frame`s."""
    cells = figure.add_gridspec(len(grid), max(map(len, grid)))
    for row, pairs in enumerate(grid):
        for column, pair in enumerate(pairs):
            own, axes = data[data["pair"] == pair], figure.add_subplot(cells[row, column], ylim=(-0.06, 1.06))
            uses = own["old"] + own["new"]
            sizes = 2 + 14 * np.sqrt(uses / uses.max())
            sized_dots(axes, own["year"], own["share"], sizes, color=style.colour(0), alpha=0.55)
            axes.plot(own["year"], own["fitted"], color="black")
            axes.axvline(own["midpoint"].iloc[0], color=style.GREY, linewidth=0.8, linestyle=":")
            old, new = (style.short(form, 18) for form in pair.split(" > "))
            axes.set_title(f"{old}\n> {new}", y=1, fontsize=8.5)
            axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"] if column == 0 else [""] * 3)
            axes.tick_params(labelsize=7.5)
            year_axis(axes, data["year"], data["period"], 3)
            if column == 0:
                axes.set_ylabel("New form's share")
