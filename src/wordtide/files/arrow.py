"""Arrow columns from and to numpy and lists. pyarrow's own converters import pandas, which costs 0.3 s."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class Texts(Sequence[str]):
    """A column of text that becomes a list only if it is read. Most steps pass a million ids on unread."""

    def __init__(self, array: pa.Array, cells: list[str] | None = None) -> None:
        self.array = array
        if cells is not None:
            self._cells = cells

    @cached_property
    def _cells(self) -> list[str]:
        return self.array.to_pylist()

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, at: Any) -> Any:
        return self.cells_at(np.arange(*at.indices(len(self)))) if isinstance(at, slice) else self._cells[at]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Texts | list) and self.array.equals(column(other))

    def __contains__(self, value: Any) -> bool:
        return bool(self.count(value))

    def count(self, value: str) -> int:
        """How many cells are this."""
        return int(pc.equal(self.array, scalar(value)).true_count)

    def take(self, rows: np.ndarray) -> "Texts":
        """The cells in these rows."""
        return Texts(self.array.take(column(rows)))

    def cells_at(self, rows: np.ndarray) -> list[str]:
        """The same as a list, which is made without one of all cells."""
        return (
            [self._cells[row] for row in rows.tolist()] if "_cells" in vars(self) else list(self.take(rows))
        )


def take(values: Sequence[str], rows: np.ndarray) -> Texts:
    """The cells in these rows."""
    return (values if isinstance(values, Texts) else Texts(column(values))).take(rows)


@cache
def scalar(text: str) -> pa.Scalar:
    """One text, for Arrow's functions."""
    return column([text])[0]


def column(values: np.ndarray | Sequence[str]) -> pa.Array:
    """Numbers, without a copy, or text, as an Arrow array."""
    if isinstance(values, Texts):
        return values.array
    if isinstance(values, np.ndarray):
        data = pa.py_buffer(np.ascontiguousarray(values))
        return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, data])
    if len(values) > 1 and values[0] is values[-1] and values.count(values[0]) == len(values):
        return pa.repeat(column(values[:1])[0], len(values))
    return of_utf8(list(map(str.encode, values, repeat("utf-8"), repeat("replace"))))


def of_utf8(cells: Sequence[bytes]) -> pa.Array:
    """Text that is already encoded."""
    ends = np.fromiter(map(len, cells), np.int64, len(cells)).cumsum()
    return strings(np.append(0, ends), pa.py_buffer(b"".join(cells)))


def strings(offsets: np.ndarray, data: pa.Buffer) -> pa.Array:
    """Text whose cell i is the UTF-8 in data[offsets[i]:offsets[i + 1]]."""
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, [None, pa.py_buffer(offsets), data])


def table(columns: Mapping[str, np.ndarray | Sequence[str] | pa.Array]) -> pa.Table:
    """These columns as an Arrow table."""
    arrays = [values if isinstance(values, pa.Array) else column(values) for values in columns.values()]
    return pa.Table.from_arrays(arrays, names=list(columns))


def lists(offsets: np.ndarray, values: np.ndarray) -> pa.Array:
    """Row i is values[offsets[i]:offsets[i + 1]]."""
    return pa.LargeListArray.from_arrays(column(offsets.astype(np.int64)), column(values))


def numbers(array: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """A read-only view of a numeric column without nulls."""
    return np.from_dlpack(whole(array) if isinstance(array, pa.ChunkedArray) else array)


def whole(column: pa.ChunkedArray) -> pa.Array:
    """As one array. Arrow's own way copies even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def ranked(words: Sequence[str]) -> tuple[Texts, np.ndarray]:
    """The distinct words, sorted, and each word's place among them."""
    encoded = pc.dictionary_encode(column(words))
    order = pc.sort_indices(encoded.dictionary)
    places = np.empty(len(order), np.int32)
    places[numbers(order)] = np.arange(len(order))
    return Texts(encoded.dictionary.take(order)), places[numbers(encoded.indices)]


def pack_lines(lines: Sequence[str]) -> np.ndarray:
    """Texts with no line ends in them, as UTF-8 with a line end after each."""
    return np.frombuffer("\n".join([*lines, ""]).encode(), np.uint8)


def unpack_lines(packed: np.ndarray) -> list[str]:
    """The texts that `pack_lines` packed."""
    return packed.tobytes().decode().split("\n")[:-1]


def lines(pack: np.ndarray) -> pa.Array:
    """Each line keeps its line end, so that `packed` need copy nothing."""
    return strings(np.append(0, np.flatnonzero(pack == ord("\n")) + 1), pa.py_buffer(pack))


def packed(fresh_lines: pa.Array) -> np.ndarray:
    """The pack behind an array of `lines` that has not been sliced."""
    _, offsets, data = fresh_lines.buffers()
    return np.frombuffer(data, np.uint8, np.frombuffer(offsets, np.int64)[len(fresh_lines)])


def distinct_lines(packs: Iterable[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """The packs' distinct lines in order of appearance, and each pack's lines as numbers among those."""
    chunks = pc.dictionary_encode(pa.chunked_array(list(map(lines, packs)), pa.large_string())).chunks
    return packed(chunks[-1].dictionary), [numbers(chunk.indices) for chunk in chunks]


def save_table(path: Path, cells: pa.Table) -> None:
    """Saves a table as an Arrow file."""
    with pa.OSFile(str(path), "wb") as sink, pa.ipc.new_file(sink, cells.schema) as writer:
        writer.write_table(cells)


def opened(source: pa.MemoryMappedFile) -> pa.ipc.RecordBatchFileReader:
    """A reader that starts no threads. Arrow's would live on, and keep the task from forking to draw."""
    return pa.ipc.open_file(source.read_buffer(), options=pa.ipc.IpcReadOptions(use_threads=False))


def load_table(path: Path) -> pa.Table:
    """Mapped into memory, so that only what is used is read."""
    with pa.memory_map(str(path)) as source:
        return opened(source).read_all()


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Saves arrays of different lengths, and dicts of them, as the one row of an Arrow file."""
    flat: dict[str, np.ndarray] = {}
    for name, held in arrays.items():
        flat |= {f"{name}.{key}": held[key] for key in held} if isinstance(held, dict) else {name: held}
    save_table(path, table({name: lists(np.array([0, len(array)]), array) for name, array in flat.items()}))


def load_arrays(path: Path) -> dict[str, Any]:
    """What `save_arrays` saved, but for empty dicts, mapped into memory."""
    row, arrays = load_table(path), dict[str, Any]()
    for name in row.column_names:
        group, _, key = name.rpartition(".")
        (arrays.setdefault(group, {}) if group else arrays)[key] = numbers(row[name].chunk(0).values)
    return arrays
