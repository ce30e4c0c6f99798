"""The small chart beside a headline, as numbers. The report draws it, at next to no cost."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isfinite
from typing import NamedTuple

Points = list[tuple[float, float]]


def points(across: Iterable[float], up: Iterable[float]) -> Points:
    """Pairs of plain numbers, without those that are missing."""
    return [(float(x), float(y)) for x, y in zip(across, up, strict=True) if isfinite(x) and isfinite(y)]


@dataclass(frozen=True)
class Trace:
    """What was observed, and any curve that the finding's own figure draws through it."""

    name: str
    dots: Points
    curve: Points = field(default_factory=list)


@dataclass(frozen=True)
class Timeline:
    """Traces over years, or over any other number."""

    title: str
    traces: list[Trace]
    ends: tuple[str, str]  # the first and last date, for a span too short to mark in years
    is_share: bool = False
    event: float | None = None


class Bar(NamedTuple):
    """`text` is its value in words, and `group` its place in the key."""

    label: str
    value: float
    text: str
    group: int = 0


@dataclass(frozen=True)
class Bars:
    """Amounts side by side."""

    title: str
    bars: list[Bar]
    key: list[str] = field(default_factory=list)


Sketch = Timeline | Bars
