"""A saved table as a reader meets it: headings in words, and numbers as a paper would print them."""

import math
import re
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from wordtide.phrasing import number, percent, signed

HEADINGS = Path(__file__).parent / "templates" / "headings.txt"
DATES = re.compile(
    "year(_low|_high)?$|^(time|date)$|midpoint|peak|turn"
)  # in the name of a column or parameter
EVIDENCE = re.compile(r"(\w+_)?[pq]|p_independent")
SPAN = re.compile(r"(?<![\d-])(\d{3,4})-(\d{3,4})(?![\d-])")
DATE_TEXTS = re.compile(r"(\w+_)?dates?")
CODES = ("model", "parameter", "basis", "measure")  # columns whose cells are wordtide's own identifiers
LEAST_P = 0.001
LONG_TEXT, PRINTED_SIGNS = 30, 105  # a longer cell is wrapped; and so many fit across a printed page
NEGLIGIBLE, VAST = 1e-12, 1e12  # past these, a value is rounding error, or a fit that ran away


class Column(NamedTuple):
    """`name` is the file's."""

    name: str
    heading: str
    is_numeric: bool


class Grid(NamedTuple):
    """A table as text."""

    note: str
    columns: list[Column]
    rows: list[list[str]]
    is_wide: bool  # for a sheet of paper


def as_grid(table: dict[str, Any]) -> Grid:
    """The rows that were saved for the report, without the columns in which they are all empty."""
    of_date = [bool(DATES.search(str(name))) for name in table["columns"].get("parameter", [])]
    columns, texts, width = [], [], 0
    for name, cells in table["columns"].items():
        if any(shown := [_text(cell, name, is_date) for cell, is_date in zip_longest(cells, of_date)]):
            columns.append(Column(name, _heading(name, table["file"]), any(map(_is_number, cells))))
            texts.append(shown)
            width += 2 + min(LONG_TEXT, max(map(len, " ".join([columns[-1].heading, *shown]).split())))
    return Grid(_note(table), columns, list(map(list, zip(*texts, strict=True))), width > PRINTED_SIGNS)


def _heading(name: str, file: str = "") -> str:
    """A column's name in words. One that is not wordtide's own stays as it is."""
    known = _headings()
    return known.get(f"{Path(file).stem.rpartition('_')[2]}/{name}") or known.get(name, name)


def _note(table: dict[str, Any]) -> str:
    """The table's note, which calls its columns by their headings."""

    def renamed(match: re.Match[str]) -> str:
        name = match[0].strip("`")
        return f"“{_heading(name, table['file'])}”" if name in table["columns"] else match[0]

    return re.sub(r"`\w+`|\b[a-z]+_\w+", renamed, table["note"])


@cache
def _headings() -> dict[str, str]:
    lines = [line for line in HEADINGS.read_text("utf-8").splitlines() if line and line[0] != "#"]
    return {name: words for names, words in (line.split(": ", 1) for line in lines) for name in names.split()}


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _text(cell: Any, name: str, of_date: bool) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if not _is_number(cell):
        text = SPAN.sub(r"\1–\2", cell or "") if DATE_TEXTS.fullmatch(name) else cell or ""
        return text.replace("_", " ") if name in CODES else text
    if math.isnan(cell):
        return ""
    if abs(cell) > VAST and isinstance(cell, float):
        return f"no {'upper' if cell > 0 else 'lower'} limit" if math.isinf(cell) else "off the scale"
    if EVIDENCE.fullmatch(name):
        return f"< {LEAST_P}" if cell < LEAST_P else number(cell, 2)
    if name.endswith("_share") and 0 <= cell <= 1:
        return percent(cell)
    if (of_date or DATES.search(name)) and 100 < abs(cell) < 10_000:
        return f"{cell:.6g}"  # a date takes no comma, and keeps its decimals
    return "0" if abs(cell) < NEGLIGIBLE else signed(cell)
