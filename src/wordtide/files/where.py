"""The `where` setting: which rows meet its conditions."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from wordtide.errors import UserError, suggest
from wordtide.files.numbers import MISSING, decimal_mark, read_number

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


def _plain(value: str) -> str:
    value = " ".join(unicodedata.normalize("NFC", value).casefold().split())
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", value)


def _named(name: str, wanted: list[str], values: list[str]) -> set[str]:
    """The values meant. One that never occurs is a slip, which would otherwise select the wrong rows."""
    spellings: dict[str, list[str]] = {"": []}
    for value in values:
        spellings.setdefault(_plain(value), []).append(value)
    named = set()
    for value in wanted:
        alike = spellings.get(_plain(value))
        if alike is None:
            raise UserError(f"where: '{name}' is never '{value}'. {suggest(value, filter(None, values))}")
        # One-letter codes, such as T and t, often differ by case alone.
        named.update([value] if len(value) == 1 and value.isalpha() and value in alike else alike)
    return named


def _in_range(name: str, condition: Condition, values: list[str]) -> set[str]:
    values = [value for value in values if value.lower() not in MISSING]
    mark = decimal_mark(values) or "."

    def number(text: str, mark: str) -> float:
        value = read_number(text, mark)
        if value is None:
            raise UserError(f"where: '{name}' has min or max, but '{text}' is not a number.")
        return value

    low = number(condition.min, decimal_mark([condition.min]) or ".") if condition.min else -np.inf
    high = number(condition.max, decimal_mark([condition.max]) or ".") if condition.max else np.inf
    return {value for value in values if low <= number(value, mark) <= high}
