"""The `where` setting: which rows meet its conditions."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from wordtide.errors import UserError, suggest
from wordtide.files.dates import read_date
from wordtide.files.names import normal
from wordtide.files.numbers import MISSING, decimal_mark, read_number
from wordtide.files.spans import ALL_TIME, Span
from wordtide.phrasing import in_full, listing, quoted

if TYPE_CHECKING:
    from wordtide.config.base import Condition, Where


def matching(conditions: Where, column: Callable[[str], list[str]], rows: int) -> np.ndarray:
    """Whether each row meets every condition. `column` gives the cells under a name."""
    keep = np.ones(rows, dtype=bool)
    for name, condition in conditions.items():
        cells = column(name)
        values = list(dict.fromkeys(cells))
        allowed = set(values)
        if condition.is_ is not None:
            allowed &= _named(name, condition.is_, values)
        if condition.not_ is not None:
            allowed -= _named(name, condition.not_, values)
        if condition.min is not None or condition.max is not None:
            allowed &= _in_range(name, condition, [value for value in values if value in allowed])
        keep &= np.fromiter(map(allowed.__contains__, cells), dtype=bool, count=rows)
    return keep


def described(conditions: Where) -> str:
    """In words: genre “letter” or “diary” and year from 1500 up to 1575."""

    def either(values: list[str] | None) -> str:
        return listing(map(quoted, values or []), len(values or []), "or")

    def said(name: str, each: Condition) -> str:
        parts = {
            "": either(each.is_),
            "other than ": either(each.not_),
            "from ": each.min,
            "up to ": each.max,
        }
        return " ".join(
            [name, *(f"{opening}{value}" for opening, value in parts.items() if value not in (None, ""))]
        )

    return in_full(said(name, each) for name, each in conditions.items())


def plain(value: str) -> str:
    """A value without its case, stray spaces, or the .0 that a spreadsheet adds."""
    value = " ".join(normal(value).casefold().split())
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", value)


def _named(name: str, wanted: list[str], values: list[str]) -> set[str]:
    """The values meant. One that never occurs is a slip, which would otherwise select the wrong rows."""
    spellings: dict[str, list[str]] = {"": []}
    for value in values:
        spellings.setdefault(plain(value), []).append(value)
    named = set()
    for value in wanted:
        alike = spellings.get(plain(value))
        if alike is None:
            raise UserError(f"where: '{name}' is never '{value}'. {suggest(value, filter(None, values))}")
        # One-letter codes, such as T and t, often differ by case alone.
        named.update([value] if len(value) == 1 and value.isalpha() and value in alike else alike)
    return named


def _in_range(name: str, condition: Condition, values: list[str]) -> set[str]:
    """Numbers are compared as numbers, and anything else as dates. A cell that is neither is outside."""
    values = [value for value in values if value.lower() not in MISSING]
    low, high = (
        read_number(bound, decimal_mark([bound]) or ".") if bound else limit
        for bound, limit in ((condition.min, -np.inf), (condition.max, np.inf))
    )
    inside: set[str] = set()
    if low is not None and high is not None:
        # With a decimal point, 1.935 and its like would all be far below a limit such as 1900.
        in_thousands = any(1000 <= abs(limit) < np.inf for limit in (low, high)) and "." in "".join(values)
        mark = decimal_mark(values) or ("," if in_thousands else ".")
        numbers = {value: read_number(value, mark) for value in values}
        inside = {value for value, number in numbers.items() if number is not None and low <= number <= high}
        others = [value for value, number in numbers.items() if number is None]
        if not any(map(read_date, others)):
            if others and len(others) == len(values):
                raise UserError(f"where: '{name}' has min or max, but holds text such as '{others[0]}'.")
            return inside
    first = _bound(name, condition.min).first if condition.min else ALL_TIME.first
    last = _bound(name, condition.max).last if condition.max else ALL_TIME.last
    verdicts = {value: {first <= span.middle <= last for span in read_date(value)} for value in values}
    if doubt := next((value for value in values if len(verdicts[value]) > 1), None):
        raise UserError(f"where: in '{name}', '{doubt}' could have its day or its month first.")
    return {value for value in values if True in (verdicts[value] or {value in inside})}


def _bound(name: str, text: str) -> Span:
    readings = read_date(text)
    if len(readings) != 1:
        raise UserError(
            f"where: the limit '{text}' of '{name}' is not a number, or a date such as 1850-03-02."
        )
    return readings[0]
