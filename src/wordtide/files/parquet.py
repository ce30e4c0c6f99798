"""A Parquet file in stretches, with every cell as text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wordtide.errors import UserError
from wordtide.files import arrow, cells, stretches
from wordtide.files.arrow import Texts
from wordtide.files.delimited import Row
from wordtide.files.stretches import Stretch
from wordtide.files.typed import as_text

MOST_ROWS = 1 << 14  # in a stretch: a cell that repeats takes no room in the file
Load = Callable[[], pa.RecordBatch]


def parquet_stretches(stream: IO[bytes]) -> Iterator[Stretch]:
    """The names, as row 0, and then the rows. A group of rows that is passed over is never unpacked."""
    stored = stream.seek(0, 2)
    with _opening():
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        names, total, first = list(file.schema_arrow.names), file.metadata.num_rows, 1
    yield Stretch(0, 0, lambda: [(0, names)])
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        at_once = min(
            1 + stretches.STRETCH_BYTES * group.num_rows // max(group.total_byte_size, 1), MOST_ROWS
        )
        batches = enumerate(file.iter_batches(at_once, [number], use_threads=False))
        for at, row in enumerate(range(first, first + group.num_rows, at_once)):
            load = cache(partial(_batch, batches, at, min(at_once, first + group.num_rows - row)))
            yield Stretch(
                stored * (row - 1) // total, row, partial(_rows, load, row), partial(_columns, load)
            )
        first += group.num_rows


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except pa.ArrowException as error:
        raise UserError(f"it is not a Parquet file that can be read ({error})") from None


def _batch(batches: Iterator[tuple[int, pa.RecordBatch]], wanted: int, rows: int) -> pa.RecordBatch:
    with _opening():
        batch = next((batch for at, batch in batches if at == wanted), ())
        if len(batch) != rows:
            raise pa.ArrowInvalid("it does not have the rows that it says")
    return batch


def _rows(load: Load, first: int) -> Iterator[Row]:
    return enumerate(map(list, zip(*_columns(load), strict=True)), first)


def _columns(load: Load, width: int = 0) -> list[Texts]:
    with _opening():
        return list(map(text_column, load().columns))


def text_column(values: pa.Array) -> Texts:
    """`as_text` of each cell. The commonest types are done by Arrow."""
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    kind = values.type
    if pa.types.is_timestamp(kind) and kind.tz in (None, "UTC") and (times := _whole_seconds(values)):
        return times
    if kind in (pa.string(), pa.large_string(), pa.date32()) or pa.types.is_integer(kind):
        texts = values.cast(pa.large_string())
        texts.validate(full=True)
        return Texts(pc.coalesce(texts, arrow.scalar("")) if texts.null_count else texts)
    return Texts(arrow.column(list(map(as_text, values.to_pylist()))))


def _whole_seconds(times: pa.Array) -> Texts | None:
    try:
        spaced = text_column(times.cast(pa.timestamp("s")).cast(pa.large_string()))
    except pa.ArrowInvalid:
        return None
    if (cells.sizes(spaced) != len("1850-03-02 12:00:00")).any():
        return None
    texts = pc.binary_replace_slice(spaced.array, 10, 11, "T")
    if times.type.tz:
        return Texts(pc.binary_replace_slice(texts, 19, 19, "+00:00"))
    return Texts(pc.replace_substring(texts, "T00:00:00", ""))
