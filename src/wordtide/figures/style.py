"""The one style of all figures."""

from typing import Any
from unicodedata import east_asian_width

# Okabe and Ito's colours, ordered so that neighbours differ in lightness.
COLOURS = ["#0072B2", "#E69F00", "#000000", "#56B4E9", "#D55E00", "#009E73", "#CC79A7", "#999999"]
MARKERS = ["o", "s", "^", "D", "v", "P", "X"]
DASHES = ["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]
HATCHES = ["", "///", "...", "\\\\\\", "xxx"]
GREY = "#767676"
EVENT: dict[str, Any] = {"color": GREY, "linestyle": (0, (4, 2)), "linewidth": 0.9}  # the line that marks one


def colour(index: int) -> str:
    """The colour of the series with this number."""
    return COLOURS[index % len(COLOURS)]


def line(index: int) -> dict[str, Any]:
    """Keywords for the line of a series. Its dashes tell it apart in greyscale."""
    return {"color": colour(index), "linestyle": DASHES[index % len(DASHES)]}


def points(index: int) -> dict[str, Any]:
    """Keywords for the points of a series."""
    return {"color": colour(index), "marker": MARKERS[index % len(MARKERS)]}


def area(index: int) -> dict[str, Any]:
    """Keywords for a filled area or bars."""
    return {"facecolor": colour(index), "hatch": HATCHES[index % len(HATCHES)], "edgecolor": "white"}


def short(label: str, most: int = 28) -> str:
    """A user's text, cut to a length that a figure has room for."""
    return label if len(label) <= most else label[: most - 1] + "…"


def width(label: str) -> int:
    """In letters, of which a Chinese, Japanese or Korean sign takes two."""
    return sum(1 + (east_asian_width(sign) in "WF") for sign in label)
