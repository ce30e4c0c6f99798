"""Lays out a headline's timeline, for templates/opening.html to draw."""

import math
from collections.abc import Callable
from typing import Any

from wordtide.phrasing import number, percent

WIDTH, HEIGHT = 340, 132
TOP, BOTTOM, RIGHT = 8, HEIGHT - 22, WIDTH - 16
DIGIT = 7.4  # the width of one, in the labels
MOST_TICKS = 5
LOW_SHARE = 0.3  # shares that stay under this get an axis of their own, or their course could not be seen


def laid_out(timeline: dict[str, Any]) -> dict[str, Any]:
    """Its paths and labels, in the units of a drawing that is WIDTH by HEIGHT."""
    traces = timeline["traces"]
    times, values = zip(*(point for trace in traces for point in trace["dots"] + trace["curve"]), strict=True)
    if timeline["is_share"] and max(values) > LOW_SHARE:
        levels = {0.0: "0%", 0.5: "50%", 1.0: "100%"}
    else:
        step = _round_step((max(values) or 1) / 4)
        write = percent if timeline["is_share"] else number
        levels = {at * step: write(at * step) for at in range(math.ceil((max(values) or 1) / step) + 1)}
    left = 8 + DIGIT * max(map(len, levels.values()))
    first, last = min(times), max(times)
    x, y = _scale(first, last, left + 4, RIGHT), _scale(0, max(levels), BOTTOM, TOP)

    def places(points: list[list[float]]) -> list[str]:
        return [f"{x(time)},{y(value)}" for time, value in points]

    if last - first >= MOST_TICKS:
        step = _round_step((last - first) / MOST_TICKS)
        years = (at * step for at in range(math.ceil(first / step), math.floor(last / step) + 1))
        ticks = [(x(year), f"{year:.0f}", "middle") for year in years]
    else:
        ticks = [(x(first), timeline["ends"][0], "start"), (x(last), timeline["ends"][1], "end")][
            : 1 + (last > first)
        ]
    return {
        "width": WIDTH,
        "height": HEIGHT,
        "frame": {"left": left, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
        "levels": [(y(level), label) for level, label in levels.items()],
        "ticks": ticks,
        "event": None if timeline["event"] is None else x(timeline["event"]),
        "traces": [
            {
                "dots": places(each["dots"]),
                "line": places(each["curve"] or each["dots"]),
                "is_fitted": bool(each["curve"]),
            }
            for each in traces
        ],
    }


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: round(
        start + ((value - low) / (high - low) if high > low else 0.5) * (end - start), 1
    )


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return power * next(step for step in (1, 2, 5, 10) if step * power >= least)
