"""Dots of many sizes, at the cost of a few."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STEP = 0.4  # points, between the widths that are drawn: less than the eye can tell


def sized_dots(axes: Axes, x: ArrayLike, y: ArrayLike, areas: ArrayLike, **look: Any) -> None:
    """As `scatter`, which where sizes differ writes every dot's whole outline, and a file five times as large."""
    across, up, widths = np.broadcast_arrays(x, y, STEP * np.round(np.sqrt(areas) / STEP).clip(1))
    for width in np.unique(widths):
        axes.plot(across[widths == width], up[widths == width], "o", ms=width, mew=0, zorder=1, **look)
