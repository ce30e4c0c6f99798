"""A large table in pieces, each of which can be read without those before it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TextIO, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.json

from wordtide.corpus.readers.records import json_rows
from wordtide.corpus.readers.records.rows import (
    SAMPLED_ROWS,
    RowBlock,
    column_names,
    named_parts,
    placed_parts,
)
from wordtide.files import arrow, cells
from wordtide.files.grids import body_rows, find_header
from wordtide.files.parquet import text_column
from wordtide.files.stretches import Extent, Stretch, line_ends, whole_lines, whole_rows

T = TypeVar("T")
JSON_TYPES = {str: pa.large_string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


class Pieces(NamedTuple):
    """A table's first rows; and for each piece of it, how far into the file it lies and a way to read it."""

    sample: Iterator[RowBlock]
    pieces: Iterator[tuple[int, Callable[[], Iterable[RowBlock]]]]


def under_header(stretches: Iterator[Stretch], expect: Sequence[str]) -> Pieces:
    """Rows of cells, below a header that `expect` helps to find."""
    ahead, stretches = _with_look_ahead(stretches)
    line, header, below = find_header(chain.from_iterable(each.rows() for each in ahead), expect)
    names = column_names(header)
    sample = list(islice(body_rows(below, header), SAMPLED_ROWS))

    def read(stretch: Stretch) -> Iterable[RowBlock]:
        if stretch.first > line and (found := stretch.columns(len(header))):
            columns = list(map(cells.stripped, found))
            is_blank = sum(map(cells.sizes, columns)) == 0
            if not np.any(is_blank) and header[0].strip() not in columns[0]:
                numbers = range(stretch.first, stretch.first + len(columns[0]))
                return [RowBlock(numbers, dict(zip(names, columns, strict=True)), [])]
        return placed_parts(body_rows((row for row in stretch.rows() if row[0] > line), header), names)

    return Pieces(placed_parts(iter(sample), names), ((s.offset, partial(read, s)) for s in stretches))


def of_json_lines(text: TextIO, wanted: Sequence[str]) -> Pieces:
    """The records of a file with a JSON value on each line."""

    def values(data: bytes, before: Extent) -> Iterator[tuple[int, Any]]:
        return json_rows.line_values(map(bytes.decode, data.splitlines(keepends=True)), before.lines + 1)

    ahead, stretches = _with_look_ahead(whole_rows(text, whole_lines))
    opening = chain.from_iterable(values(data, before) for data, _, before in ahead)
    first = list(islice(opening, json_rows.SAMPLED))
    path = json_rows.best_path([value for _, value in first], wanted)
    sample = list(islice(json_rows.rows_at(path, chain(first, opening)), SAMPLED_ROWS))
    schema = None if path else _flat_schema([value for _, value in first])

    def read(data: bytes, own: Extent, before: Extent) -> Iterable[RowBlock]:
        if schema and before.size and (table := _flat_records(data, schema)) and len(table) == own.lines:
            columns = {name: cells.stripped(text_column(arrow.whole(table[name]))) for name in schema.names}
            return [RowBlock(range(before.lines + 1, before.lines + 1 + own.lines), dict(columns), [])]
        return named_parts(json_rows.rows_at(path, values(data, before)))

    return Pieces(named_parts(sample), ((each[2].size, partial(read, *each)) for each in stretches))


def _flat_schema(records: list[Any]) -> pa.Schema | None:
    """The records' keys and types, if they hold nothing but texts, numbers and truths."""
    types: dict[str, Any] = {}
    for record in records:
        if not isinstance(record, dict):
            return None
        for name, value in record.items():
            if isinstance(value, dict | list) or name != name.strip() or not name.isprintable():
                return None
            types[name] = JSON_TYPES.get(type(value), types.get(name, pa.large_string()))
    return pa.schema(types)


def _flat_records(data: bytes, schema: pa.Schema) -> pa.Table | None:
    """The records as Arrow reads them, unless some line is not one that fits the schema."""
    if (np.frombuffer(data, np.uint8)[np.append(0, line_ends(data)[:-1] + 1)] != ord("{")).any():
        return None
    try:
        table = pyarrow.json.read_json(
            pa.BufferReader(data),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1),
            pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error"),
        )
        table.validate(full=True)
    except pa.ArrowInvalid:
        return None
    return table


def _with_look_ahead(items: Iterator[T]) -> tuple[Iterator[T], Iterator[T]]:
    """The items twice over: first for a look at a few. `itertools.tee` would hold on to dozens."""
    seen: list[T] = []

    def ahead() -> Iterator[T]:
        for item in items:
            seen.append(item)
            yield item

    def again() -> Iterator[T]:
        while seen:
            yield seen.pop(0)
        yield from items

    return ahead(), again()
