"""Numbers as people and spreadsheets write them: 1234.5, 1234,5, 1,234.5, 1.234,5 and 1 234."""

import math
import re
from collections.abc import Iterable

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null"})
_GAP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_SPELLING = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}(?![eE]))(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d{1,3})?"
    )
    for mark, group in (".,", ",.")
}


def read_number(cell: str, mark: str) -> float | None:
    """The value of a cell whose decimal mark is `mark`, or None if it is not a number."""
    cell = _GAP.sub("", cell.strip().replace("−", "-").replace("．", "."))
    if not _SPELLING[mark].fullmatch(cell):
        return None
    value = float(cell.replace("," if mark == "." else ".", "").replace(",", "."))
    return value if math.isfinite(value) else None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that the cells prove to be decimal. `0,5` proves the comma; `1,500` proves nothing."""
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark in ".," if read_number(cell, mark) is not None]
            if len(fitting) == 1:
                return fitting[0]
    return None
