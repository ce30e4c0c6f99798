"""A large table as stretches of whole rows, which are found far more quickly than they can be read.

So a process can pass over the rows that others read, and still know the numbers of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from operator import add
from typing import TYPE_CHECKING, NamedTuple, TextIO

import numpy as np

if TYPE_CHECKING:
    from wordtide.files.arrow import Texts
    from wordtide.files.delimited import Row

FIRST_BYTES = 1 << 16  # the stretch with the header is read a row at a time
STRETCH_BYTES = 4 << 20  # enough to spread the cost of a call, and little enough to stay in the cache
NEWLINE, RETURN = b"\n\r"


class Extent(NamedTuple):
    """How much of a file some whole rows take up."""

    size: int = 0
    rows: int = 0
    lines: int = 0


class Stretch(NamedTuple):
    """Some rows of a table that have yet to be read."""

    offset: int  # about so many bytes into the file
    first: int  # the first row's number
    rows: Callable[[], Iterable[Row]]
    # The same a column at a time, which is far quicker, given the table's width. None where that might be wrong.
    columns: Callable[[int], list[Texts] | None] = lambda width: None


Measure = Callable[[bytes, Extent, bool], Extent]


def whole_rows(text: TextIO, measure: Measure) -> Iterator[tuple[bytes, Extent, Extent]]:
    """Stretches of a text as UTF-8, each with its own extent and with that of all before it.

    `measure` is given bytes that begin a row, what came before, and whether they end the file. It finds their
    whole rows.
    """
    is_utf8 = (text.encoding, text.errors) == ("utf-8", "strict")  # whoever reads the rows will check that
    read = text.buffer.read if is_utf8 else lambda size: text.read(size).encode()
    pieces = iter(partial(read, FIRST_BYTES), b"")
    data, before, is_last = b"", Extent(), False
    while not is_last:
        more: list[bytes] = []
        try:
            more.extend(islice(pieces, max(STRETCH_BYTES * bool(before.size), len(data)) // FIRST_BYTES or 1))
            is_last = not more
        finally:  # the rows before any damage to the file are sound
            data = b"".join([data, *more, b"\n" * (is_last and data[-1:] not in b"\n")])
            if (own := measure(data, before, is_last)).size:
                yield data[: own.size], own, before
                data, before = data[own.size :], Extent(*map(add, before, own))


def line_ends(data: bytes) -> np.ndarray:
    """The place of each line's last byte. A final return is no end, since a line feed may follow."""
    signs = np.frombuffer(data, np.uint8)
    is_end = signs == NEWLINE
    if RETURN in data:
        is_end[:-1] |= (signs[:-1] == RETURN) & ~is_end[1:]
    return np.flatnonzero(is_end)


def whole_lines(data: bytes, *_: object) -> Extent:
    """The measure of a file with a row on each line."""
    ends = line_ends(data)
    return Extent(int(ends[-1]) + 1, len(ends), len(ends)) if len(ends) else Extent()
