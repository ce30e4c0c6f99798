"""Columns of text that may have millions of cells, worked on without a Python object for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordtide.files import arrow
from wordtide.files.arrow import Texts

HASHED_BYTES, SCATTER = 64, np.uint64(0x9E3779B97F4A7C15)


class Coded(Texts):
    """A column as its distinct values, in order of appearance, and each cell's number among them."""

    def __init__(self, values: list[str], codes: np.ndarray) -> None:
        self.values, self.codes = values, codes

    @classmethod
    def of(cls, values: Sequence[str], codes: np.ndarray) -> Coded:
        """From values that may repeat, or be unused."""
        numbers: dict[str, int] = {}
        renumbered = np.zeros(len(values), np.int32)
        used = arrow.numbers(pc.unique(arrow.column(codes))).tolist()
        renumbered[used] = [numbers.setdefault(values[code], len(numbers)) for code in used]
        return cls(list(numbers), renumbered[codes])

    @cached_property
    def array(self) -> pa.Array:  # type: ignore[override]
        """Every cell."""
        return arrow.column(self.values).take(arrow.column(self.codes))

    @cached_property
    def _cells(self) -> list[str]:
        return np.array(self.values, object)[self.codes].tolist()

    def __len__(self) -> int:
        return len(self.codes)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Coded):
            return self.values == other.values and np.array_equal(self.codes, other.codes)
        return super().__eq__(other)

    def take(self, rows: np.ndarray) -> Coded:
        """The cells in these rows."""
        return Coded.of(self.values, self.codes[rows])

    def dictionary(self) -> pa.Array:
        """The same as Arrow has it."""
        return pa.DictionaryArray.from_arrays(arrow.column(self.codes), arrow.column(self.values), safe=False)

    def commonest_first(self) -> list[str]:
        """The distinct values."""
        return [self.values[at] for at in np.argsort(-np.bincount(self.codes), kind="stable").tolist()]

    def tally(self) -> Counter[str]:
        """How many cells have each value, other than none."""
        counts = np.bincount(self.codes).tolist()
        return Counter({value: count for value, count in zip(self.values, counts, strict=True) if value})


def repeated(value: str, count: int) -> Coded:
    """A column that is the same throughout."""
    return Coded([value] if count else [], np.broadcast_to(np.int32(0), count))


def coded(cells: Sequence[str]) -> Coded:
    """The same column, by its distinct values."""
    if isinstance(cells, Coded):
        return cells
    encoded = pc.dictionary_encode(arrow.column(cells))
    return Coded(encoded.dictionary.to_pylist(), arrow.numbers(encoded.indices))


def loaded(column: pa.ChunkedArray) -> Texts:
    """A column of text from a file."""
    array = arrow.whole(column)
    if pa.types.is_dictionary(array.type):
        return Coded.of(array.dictionary.to_pylist(), arrow.numbers(array.indices))
    return Texts(array.cast(pa.large_string()))


def mapped(change: Callable[..., str], *columns: Sequence[str]) -> Coded:
    """`change` of each row's cells. It is called once for each distinct row."""
    first, *others = map(coded, columns)
    rows, codes = [(value,) for value in first.values], first.codes
    for other in others:
        count = len(other.values)
        pairs = pc.dictionary_encode(arrow.column(codes.astype(np.int64) * count + other.codes))
        distinct = arrow.numbers(pairs.dictionary).tolist()
        rows = [(*rows[pair // count], other.values[pair % count]) for pair in distinct]  # type: ignore[misc]
        codes = arrow.numbers(pairs.indices)
    return Coded.of([change(*row) for row in rows], codes)


def joined(columns: Sequence[Sequence[str]]) -> Sequence[str]:
    """These columns, end to end."""
    if len(columns) == 1:
        return columns[0]
    if not any(isinstance(cells, Texts) for cells in columns):
        return list(chain.from_iterable(columns))
    if any(type(cells) is Texts for cells in columns):
        return Texts(pa.concat_arrays(list(map(arrow.column, columns))))
    parts = list(map(coded, columns))
    values = [value for part in parts for value in part.values]
    if len(set(values)) == 1:
        return repeated(values[0], sum(map(len, parts)))
    firsts = np.cumsum([0, *(len(part.values) for part in parts)], dtype=np.int32)
    return Coded.of(values, np.concatenate([p.codes + at for p, at in zip(parts, firsts, strict=False)]))


def replaced(cells: Sequence[str], rows: np.ndarray, new: Sequence[str]) -> Texts:
    """With `new` in these rows, which are in order."""
    is_new = np.zeros(len(cells), np.uint8)
    is_new[rows] = 1
    mask = arrow.column(is_new).cast(pa.bool_())
    return Texts(pc.replace_with_mask(arrow.column(cells), mask, arrow.column(new)))


def side_by_side(columns: Sequence[Sequence[str]], gap: str) -> Texts:
    """Each row's cells as one, with `gap` between them."""
    arrays = list(map(arrow.column, columns))
    return Texts(pc.binary_join_element_wise(*arrays, arrow.scalar(gap)) if arrays[1:] else arrays[0])


def written(numbers: np.ndarray) -> Texts:
    """Whole numbers as text."""
    return Texts(arrow.column(numbers).cast(pa.large_string()))


def stripped(cells: Sequence[str]) -> Texts:
    """Without the spaces around each cell."""
    return Texts(pc.utf8_trim_whitespace(arrow.column(cells)))


def matches(cells: Sequence[str], pattern: str) -> np.ndarray:
    """Whether each cell has a match of a regular expression, in RE2's syntax."""
    if not cells:  # the pattern is compiled for each call
        return np.zeros(0, bool)
    return arrow.numbers(pc.match_substring_regex(arrow.column(cells), pattern).cast(pa.uint8())).view(bool)


def are_distinct(cells: Sequence[str]) -> bool:
    """Whether no two cells are alike."""
    return has_more_values(cells, len(cells) - 1)


def has_more_values(cells: Sequence[str], than: int) -> bool:
    """Sorting a hash of the cells' ends mostly shows that there are over so many, in a fifth of Arrow's time."""
    if than >= len(cells) or isinstance(cells, Coded):
        return than < len(cells) and than < len(coded(cells).values)
    ends, data = utf8(cells)
    padded = np.append(np.zeros(8, np.uint8), data)
    before = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))  # the eight bytes before each place
    left, hashes = np.diff(ends), np.zeros(len(cells), np.uint64)
    for _ in range(0, min(left.max(initial=0), HASHED_BYTES), 8):
        octet = before[ends[:-1] + left] >> (8 * np.maximum(8 - left, 0)).view(np.uint64)
        hashes, left = (hashes ^ hashes >> np.uint64(29)) * SCATTER + octet, np.maximum(left - 8, 0)
    hashes.sort()
    return (
        bool(np.count_nonzero(hashes[1:] != hashes[:-1]) >= than)
        or len(pc.unique(arrow.column(cells))) > than
    )


def first_bytes(cells: Sequence[str]) -> np.ndarray:
    """The first byte of each cell, or 0 if it is empty."""
    starts, data = utf8(cells)
    return data.take(starts[:-1], mode="clip") * (np.diff(starts) > 0) if len(data) else starts[1:]


def sizes(cells: Sequence[str]) -> np.ndarray:
    """Each cell's length in bytes."""
    return np.diff(utf8(cells)[0])


def utf8(cells: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Where each cell starts, then where the last ends; and their bytes, end to end, without a copy."""
    array = arrow.column(cells)
    _, offsets, data = array.buffers()
    starts = np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset)
    return starts - starts[0], np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
