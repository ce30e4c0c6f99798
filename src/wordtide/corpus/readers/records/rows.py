"""From rows, however a file holds them, to documents: one column is the text, and the others describe it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice, repeat
from typing import Any, NamedTuple

import numpy as np

from wordtide.corpus.model import TEXT_FROM, DocumentColumns, Records, Skipped
from wordtide.corpus.read import Read, ReadOptions
from wordtide.errors import suggest
from wordtide.files import cells
from wordtide.files.delimited import Row
from wordtide.files.grids import body_rows, find_header
from wordtide.files.names import fold, match_name
from wordtide.phrasing import listing, quoted

SAMPLED_ROWS = 100  # the first so many show which column is the text
ROWS_AT_ONCE = 10_000
# AB is the abstract in the Web of Science and in RIS.
TEXT_NAMES = {
    "text",
    "texts",
    "body",
    "content",
    "contents",
    "fulltext",
    "selftext",
    "transcript",
    "speech",
    "abstract",
    "ab",
}

NamedCells = dict[str, str]
CellsByColumn = dict[str, Sequence[str]]
Named = tuple[int, NamedCells | str]  # a row's number, and its cells by name or what is wrong with it


class RowBlock(NamedTuple):
    """Some rows of a table, a column at a time, and the damaged ones among them."""

    numbers: Sequence[int]
    columns: CellsByColumn
    damaged: list[tuple[int, str]]


def under_header(rows: Iterable[Row], expect: Sequence[str]) -> Iterator[RowBlock]:
    """Rows of cells, below a header that `expect` helps to find."""
    _, header, below = find_header(rows, expect)
    return placed_parts(body_rows(below, header), column_names(header))


def column_names(header: list[str]) -> list[str]:
    """A name for each column, and no two alike."""
    names = [" ".join(cell.split()) for cell in header]
    return [
        f"{name or 'column'} {place}" if not name or name in names[: place - 1] else name
        for place, name in enumerate(names, 1)
    ]


def placed_parts(body: Iterator[Row], names: list[str]) -> Iterator[RowBlock]:
    """Rows that have a cell for each name."""

    def by_place(rows: list[list[str]]) -> CellsByColumn:
        columns = zip(*rows, strict=True)
        return {name: list(map(str.strip, cells)) for name, cells in zip(names, columns, strict=False)}

    return _in_parts(body, by_place)


def named_parts(rows: Iterable[Named]) -> Iterator[RowBlock]:
    """Rows whose cells have names."""
    return _in_parts(iter(rows), by_name)


def by_name(rows: list[NamedCells]) -> CellsByColumn:
    """Rows as columns."""
    return {name: [row.get(name, "") for row in rows] for name in dict.fromkeys(chain.from_iterable(rows))}


def _in_parts(
    rows: Iterator[tuple[int, Any]], as_columns: Callable[[list[Any]], CellsByColumn]
) -> Iterator[RowBlock]:
    for size in chain([SAMPLED_ROWS], repeat(ROWS_AT_ONCE)):
        part: list[tuple[int, Any]] = []
        try:
            part.extend(islice(rows, size))
        finally:  # the rows before any damage to the file are sound
            if part:
                sound = [row for row in part if not isinstance(row[1], str)]
                damaged = [row for row in part if isinstance(row[1], str)] if len(sound) < len(part) else []
                yield RowBlock(
                    [number for number, _ in sound], as_columns([cells for _, cells in sound]), damaged
                )
        if not part:
            return


def documents(parts: Iterator[RowBlock], place: str, file: str, encoding: str, options: ReadOptions) -> Read:
    """A document for each row."""
    sample = next(parts, None)
    reader = RowReader.of(sample, place, file, encoding, options)
    yield from (
        [reader] if isinstance(reader, Skipped) else reader.documents(chain(filter(None, [sample]), parts))
    )


class RowReader(NamedTuple):
    """Makes documents of a table's rows. Each is called after `place` and its number, unless it has an id."""

    place: str
    file: str
    encoding: str
    texts: list[str]  # the columns
    id: str  # likewise, if there is one
    asked: Sequence[str]  # `corpus.text`

    @classmethod
    def of(
        cls, sample: RowBlock | None, place: str, file: str, encoding: str, options: ReadOptions
    ) -> RowReader | Skipped:
        """For the table that begins with these rows, or why it cannot be read."""
        if not sample:
            return Skipped(place, "no rows")
        if not sample.numbers:
            return Skipped(place, "damaged table: in row {}, {}".format(*sample.damaged[0]))
        names = list(sample.columns)
        texts = [match_name(name, names) for name in options.text] or [_likely_text(sample.columns)]
        if None in texts:
            wanted = options.text[texts.index(None)] if options.text else ""
            advice = (
                f"there is no '{wanted}'. {suggest(wanted, names)}"
                if wanted
                else f"the columns are {listing(names, 20)}. Name one with corpus.text"
            )
            return Skipped(place, f"no text column: {advice}")
        id = next((name for name in names if name.lower() == "id" and options.format == "table"), "")
        if 2 * sum("; " in cell for cell in sample.columns.get(id, ())) > len(sample.numbers):
            id = ""  # lists of keywords, which the Web of Science calls ID
        return cls(place, file, encoding, list(map(str, texts)), id, options.text)

    def documents(self, blocks: Iterable[RowBlock]) -> Iterator[DocumentColumns | Skipped]:
        """Those of these rows, and the rows that are damaged."""
        for numbers, columns, damaged in blocks:
            yield from (Skipped(f"{self.place}#{number}", f"damaged row: {why}") for number, why in damaged)
            if not (count := len(numbers)):
                continue
            blank = cells.repeated("", count)
            contents = cells.side_by_side([columns.pop(name, blank) for name in self.texts], "\n\n")
            if not self.asked:
                columns[TEXT_FROM] = cells.repeated(f"the column {quoted(self.texts[0])}", count)
            elif list(self.asked) != ["text"]:
                columns.pop(TEXT_FROM, None)
            file, encoding = (cells.repeated(value, count) for value in (self.file, self.encoding))
            ids = self._ids(columns.get(self.id, blank), numbers)
            yield DocumentColumns(Records(ids, file, blank, encoding, columns), contents)

    def _ids(self, own: Sequence[str], numbers: Sequence[int]) -> Sequence[str]:
        if not len(lacking := np.flatnonzero(cells.sizes(own) == 0)):
            return own
        written = cells.written(np.array(numbers)[lacking])
        return cells.replaced(
            own, lacking, cells.side_by_side([cells.repeated(self.place, len(lacking)), written], "#")
        )


def is_structure(cell: str) -> bool:
    """Whether a cell is a list of objects or of lists, written out as JSON."""
    return cell.startswith(("[{", "[["))


def _likely_text(columns: CellsByColumn) -> str | None:
    """The longest column that is named as text, or else the longest that reads like sentences."""
    size = {name: sum(map(len, filterfalse(is_structure, cells))) for name, cells in columns.items()}
    named = [name for name in columns if fold(name) in TEXT_NAMES and size[name]]
    longest = max(size, key=size.__getitem__, default="")
    # A column of references or addresses may be longer than the text, but a summary called `body` is far shorter.
    if named and 5 * max(size[name] for name in named) > size[longest]:
        return max(named, key=size.__getitem__)
    cells = columns.get(longest, [""])
    letters = "".join(cell[:500] for cell in cells)
    wordy = letters.count(" ") >= 2 * len(cells) or len(letters.encode(errors="replace")) > 2 * len(letters)
    return longest if wordy else max(named, key=size.__getitem__, default=None)
