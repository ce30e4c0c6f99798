"""A figure before it is drawn. It needs no matplotlib, which is slow to import."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Chart:
    """Saved as figures/NAME in each format, with its data as CSV. The caption is its text alternative."""

    name: str
    caption: str
    data: pd.DataFrame
    draw: Callable[[Figure], object]
    size: tuple[float, float] = (6.5, 3.6)  # inches
    prominent: bool = True
    marks: dict[str, float] = field(default_factory=dict)  # events by name, at their places on each x axis
