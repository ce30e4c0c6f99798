"""Users' tables and word lists, read in one place. Every cell is text until it is asked for as a number."""

from __future__ import annotations

import gzip
import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import IO, TYPE_CHECKING, cast

import numpy as np

from wordtide.errors import UserError
from wordtide.files.grids import grid, split_header
from wordtide.files.names import WORKBOOKS, find_name
from wordtide.files.numbers import MISSING, decimal_mark, read_number
from wordtide.files.text import decode_typed
from wordtide.files.where import matching

if TYPE_CHECKING:
    from wordtide.config.base import Where

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Table:
    """A user's table, a column at a time."""

    path: str
    names: list[str]
    columns: list[list[str]]
    lines: list[int]  # each row's number in the file, as a spreadsheet shows it
    separator: str = ""
    encoding: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def name(self, column: str) -> str:
        """The header's spelling of a column's name."""
        name = find_name(column, self.names, self.path)
        if self.names.count(name) > 1:
            raise UserError(f"{self.path} has more than one column called '{name}'. Rename all but one.")
        return name

    def text(self, column: str) -> list[str]:
        """A column's cells."""
        return self.columns[self.names.index(self.name(column))]

    def numbers(self, column: str, whole: bool = False) -> np.ndarray:
        """NaN where a cell is empty or NA. `whole` says that 1,500 and 1.500 can only be thousands."""
        cells = self.text(column)
        distinct = [cell for cell in dict.fromkeys(cells) if cell.lower() not in MISSING]
        mark = decimal_mark(distinct) or self._likely_mark(column, distinct, whole)
        values = {cell: read_number(cell, mark) for cell in distinct}
        for cell, value in values.items():
            if value is None:
                raise self.fault(column, cell, "is not a number")
        return np.array([values.get(cell, np.nan) for cell in cells], dtype=float)

    def where(self, conditions: Where) -> Table:
        """The rows that meet the conditions."""
        return self.take(np.flatnonzero(matching(conditions, self.text, len(self))).tolist())

    def only(self, columns: Iterable[str | None]) -> Table:
        """With just these columns, each once."""
        names = list(dict.fromkeys(self.name(column) for column in columns if column))
        return replace(self, names=names, columns=[self.text(name) for name in names])

    def take(self, rows: Sequence[int]) -> Table:
        """With just the rows at these positions."""
        columns = [[column[row] for row in rows] for column in self.columns]
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])

    def _likely_mark(self, column: str, cells: list[str], whole: bool) -> str:
        """The decimal mark of a column in which every mark could as well separate thousands."""
        doubt = next((c for c in cells if re.search("[.,]", c) and read_number(c, ".") is not None), None)
        if doubt is None:
            return "."
        if whole and not all(cell.endswith("000") and re.search("[.,]", cell) for cell in cells):
            return "." if "," in doubt else ","
        if "." in doubt and self.separator != ";":
            return "."
        if mark := decimal_mark(chain.from_iterable(self.columns)):
            return mark
        advice = "Save the numbers without thousands separators, or with other than three decimals"
        raise self.fault(column, doubt, f"could have a decimal mark or a thousands separator. {advice}")

    def fault(self, column: str, cell: str, problem: str) -> UserError:
        """The error for a cell, which it names by its first row."""
        line = self.lines[self.text(column).index(cell)]
        return UserError(f"{self.path}, row {line}: '{cell}' in column '{self.name(column)}' {problem}.")


@contextmanager
def _opened(path: FilePath) -> Iterator[tuple[IO[bytes], str]]:
    name = os.fspath(path)
    try:
        with (gzip.open if name.endswith(".gz") else open)(name, "rb") as stream:
            yield cast(IO[bytes], stream), name.removesuffix(".gz")
    except (OSError, EOFError, UserError) as error:
        raise UserError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _sound(number: int, cells: list[str] | str) -> list[str]:
    if isinstance(cells, str):
        raise UserError(f"in row {number}, {cells}")
    return [cell.strip().strip("\0\u200b\ufeff") for cell in cells]


def _ends_with_totals(rows: list[list[str]]) -> bool:
    """Whether the last row is called a total, and holds the sum of some column."""
    if len(rows) < 3 or not any(re.fullmatch(r"(?i)(grand )?(totals?|sum):?", cell) for cell in rows[-1]):
        return False
    for *cells, last in zip(*rows, strict=True):
        mark = decimal_mark([*cells, last]) or "."
        total = read_number(last, mark)
        if total and math.isclose(total, sum(read_number(cell, mark) or 0 for cell in cells)):
            return True
    return False


def read_table(path: FilePath, expect: Sequence[str] = ()) -> Table:
    """A table with a header, which `expect` helps to find below any title."""
    with _opened(path) as (stream, name):
        rows = grid(stream, name, expect=expect)
        names, body = split_header(rows, expect)
        numbered = {number: _sound(number, cells) for number, cells in body}
    if _ends_with_totals(list(numbered.values())):
        numbered.popitem()
    columns = [list(column) for column in zip(*numbered.values(), strict=True)] or [[] for _ in names]
    used = [bool(name) or any(column) for name, column in zip(names, columns, strict=True)]
    return Table(
        os.fspath(path),
        list(compress(names, used)),
        list(compress(columns, used)),
        list(numbered),
        getattr(rows, "separator", ""),
        getattr(rows, "encoding", ""),
    )


def read_header(path: FilePath, expect: Sequence[str] = ()) -> list[str]:
    """The names that `read_table` would find, without reading on."""
    with _opened(path) as (stream, name):
        return split_header(grid(stream, name, expect=expect), expect)[0]


def read_rows(path: FilePath, expect: Sequence[str] = ()) -> dict[int, list[str]]:
    """The rows that are not blank, as they stand, by their number in the file."""
    with _opened(path) as (stream, name):
        rows = {number: _sound(number, cells) for number, cells in grid(stream, name, expect=expect)}
    return {number: cells for number, cells in rows.items() if any(cells)}


def read_word_list(path: FilePath) -> list[str]:
    """Words, a line or a cell each. A line that starts with `# ` is a comment."""
    if os.fspath(path).lower().endswith(WORKBOOKS):
        return [cell for cells in read_rows(path).values() for cell in cells if cell]
    with _opened(path) as (stream, _):
        text = decode_typed(stream.read())
    words = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if not re.match(r"#+\s", line):
            cells = [line] if len(line) == 1 else re.split(r"[\t;]|(?<!\d),|,(?!\d)", line)
            words += [re.sub(r'^"(.+)"$', r"\1", cell.strip()) for cell in cells if cell.strip()]
    return words
