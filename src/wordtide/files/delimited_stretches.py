"""A CSV or TSV file in stretches. Arrow reads those that keep to the letter of the format, and Python the rest.

Arrow is many times as quick, but it passes over some mistakes, and cannot go on after others.
"""

from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv

from wordtide.files.arrow import Texts
from wordtide.files.cells import loaded
from wordtide.files.delimited import Delimited
from wordtide.files.lines import LINE_BYTES
from wordtide.files.stretches import Extent, Stretch, line_ends, whole_rows

QUOTE = ord('"')


def delimited_stretches(table: Delimited) -> Iterator[Stretch]:
    """The same rows as iterating over the table gives."""
    is_regular = False

    def measure(data: bytes, before: Extent, is_last: bool) -> Extent:
        nonlocal is_regular
        regular = _regular_rows(table, data)
        is_regular = bool(regular.size)
        return regular if is_regular else _any_rows(table, data, before, is_last)

    with table.one_encoding():
        for data, own, before in whole_rows(table.text, measure):
            rows = partial(_rows, table, data, before)
            stretch = Stretch(before.size, before.rows + 1, rows)
            yield stretch._replace(columns=partial(_columns, table, data, own)) if is_regular else stretch


def _rows(table: Delimited, data: bytes, before: Extent) -> Iterator:
    return table.rows(map(bytes.decode, data.splitlines(keepends=True)), before.rows, before.lines)


def _regular_rows(table: Delimited, data: bytes) -> Extent:
    """The whole rows, if each of their quotation marks opens a cell, closes one, or is doubled. Otherwise none."""
    if len(data) > LINE_BYTES or not table.separator.isascii() or table.separator in ' "':
        return Extent()
    signs, ends = np.frombuffer(data, np.uint8), line_ends(data)
    quotes = np.flatnonzero(signs == QUOTE) if table.has_quoting and QUOTE in data else ends[:0]
    last_lines = np.flatnonzero(np.searchsorted(quotes, ends) % 2 == 0)
    if not len(last_lines):
        return Extent()
    size = int(ends[last_lines[-1]]) + 1
    quotes, is_edge = quotes[quotes < size], np.zeros(256, bool)
    is_edge[list(f'"\r\n{table.separator}'.encode())] = True
    outside = np.append(np.maximum(quotes[::2] - 1, 0), quotes[1::2] + 1)
    return (
        Extent(size, len(last_lines), int(last_lines[-1]) + 1) if is_edge[signs[outside]].all() else Extent()
    )


def _any_rows(table: Delimited, data: bytes, before: Extent, is_last: bool) -> Extent:
    """The whole rows, as Python's reader finds them."""
    ends, taken, whole = line_ends(data).tolist(), 0, Extent()

    def lines() -> Iterator[str]:
        nonlocal taken
        for line in data.splitlines(keepends=True)[: len(ends)]:
            taken += 1
            yield line.decode(errors="replace")
        taken += not is_last  # a row that asks for more is not whole

    for number, _ in table.rows(lines(), before.rows, before.lines, with_declaration=True):
        if taken <= len(ends):
            whole = Extent(ends[taken - 1] + 1, number - before.rows, taken)
    return whole


def _columns(table: Delimited, data: bytes, extent: Extent, width: int) -> list[Texts] | None:
    names = list(map(str, range(width)))
    try:
        read = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=table.separator, quote_char=table.has_quoting and '"', newlines_in_values=True
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    is_whole = len(read) == extent.rows and not data.startswith(BOM_UTF8)  # Arrow drops that, and empty lines
    return list(map(loaded, read.columns)) if is_whole else None
