"""Tables with a row a document: CSV, TSV, Excel, JSON Lines and Parquet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from wordtide.corpus import limits
from wordtide.corpus.finding.archives import Entry, open_zip
from wordtide.corpus.finding.filenames import suffix
from wordtide.corpus.model import TEXT_FROM, DocumentColumns, Records, Skipped
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.json_rows import json_rows
from wordtide.errors import suggest
from wordtide.files.delimited import Delimited, Row
from wordtide.files.grids import grid, split_header, workbook_sheets
from wordtide.files.lines import open_lines
from wordtide.files.names import WORKBOOKS, fold, match_name
from wordtide.phrasing import listing

ROWS_AT_ONCE = 100  # the first so many also show which column is the text
TEXT_NAMES = {"text", "texts", "body", "content", "contents", "fulltext", "transcript", "speech", "abstract"}

Columns = dict[str, list[str]]


class _Rows(NamedTuple):
    numbers: list[int]
    columns: Columns
    damaged: list[tuple[int, str]]


def read(entry: Entry, options: ReadOptions) -> Read:
    kind = suffix(entry.id)
    if kind in WORKBOOKS:
        with entry.open_seekable() as stream:
            _check_expansion(stream, entry)
            sheets = workbook_sheets(stream, kind, options.text)
        for name, rows in sheets.items():
            place = entry.id if len(sheets) == 1 else f"{entry.id}#{name}"
            yield from _documents(_under_header(rows, options.text), place, entry.id, "", options)
    elif kind == ".parquet":
        with entry.open_seekable() as stream:
            yield from _documents(_under_header(grid(stream, kind), ()), entry.id, entry.id, "", options)
    elif kind in (".jsonl", ".ndjson", ".json"):
        with entry.open() as stream:
            lines = open_lines(stream, options.encoding)
            parts = _in_parts(json_rows(lines), _by_key)
            yield from _documents(parts, entry.id, entry.id, lines.encoding, options)
    else:
        with entry.open() as stream:
            table = Delimited(stream, options.encoding, options.text)
            parts = _under_header(table, options.text)
            yield from _documents(parts, entry.id, entry.id, table.encoding, options)


def _check_expansion(stream: IO[bytes], entry: Entry) -> None:
    if stream.read(2) == b"PK":
        open_zip(stream, limits.Allowance(entry.size))
    stream.seek(0)


def _under_header(rows: Iterable[Row], expect: Sequence[str]) -> Iterator[_Rows]:
    names, body = split_header(rows, expect)
    names = [
        f"{name or 'column'} {place}" if not name or name in names[: place - 1] else name
        for place, name in enumerate(names, 1)
    ]

    def by_place(rows: list[list[str]]) -> Columns:
        columns = zip(*rows, strict=True)
        return {name: list(map(str.strip, cells)) for name, cells in zip(names, columns, strict=False)}

    return _in_parts(body, by_place)


def _by_key(rows: list[dict[str, str]]) -> Columns:
    return {name: [row.get(name, "") for row in rows] for name in dict.fromkeys(chain.from_iterable(rows))}


def _in_parts(rows: Iterator[tuple[int, Any]], as_columns: Callable[[list[Any]], Columns]) -> Iterator[_Rows]:
    while True:
        part: list[tuple[int, Any]] = []
        try:
            part.extend(islice(rows, ROWS_AT_ONCE))
        finally:  # the rows before any damage to the file are sound
            if part:
                sound = [row for row in part if not isinstance(row[1], str)]
                damaged = [row for row in part if isinstance(row[1], str)] if len(sound) < len(part) else []
                yield _Rows(
                    [number for number, _ in sound], as_columns([cells for _, cells in sound]), damaged
                )
        if not part:
            return


def _documents(parts: Iterator[_Rows], place: str, file: str, encoding: str, options: ReadOptions) -> Read:
    sample = next(parts, _Rows([], {}, []))
    if not sample.numbers:
        why = "damaged table: in row {}, {}".format(*sample.damaged[0]) if sample.damaged else "no rows"
        yield Skipped(place, why)
        return
    names = list(sample.columns)
    texts = [match_name(name, names) for name in options.text] or [_likely_text(sample.columns)]
    if None in texts:
        wanted = options.text[texts.index(None)] if options.text else ""
        advice = (
            f"there is no '{wanted}'. {suggest(wanted, names)}"
            if wanted
            else f"the columns are {listing(names, 20)}. Name one with corpus.text"
        )
        yield Skipped(place, f"no text column: {advice}")
        return
    id = next((name for name in names if name.lower() == "id"), "")
    for numbers, columns, damaged in chain([sample], parts):
        yield from (Skipped(f"{place}#{number}", f"damaged row: {why}") for number, why in damaged)
        count = len(numbers)
        blank = [""] * count
        contents = list(
            map("\n\n".join, zip(*[columns.pop(str(name), blank) for name in texts], strict=True))
        )
        if not options.text:
            columns[TEXT_FROM] = [f"the column “{texts[0]}”"] * count
        ids = [
            own or f"{place}#{number}" for own, number in zip(columns.get(id, blank), numbers, strict=True)
        ]
        yield DocumentColumns(
            Records(ids, [file] * count, blank, [encoding] * count, columns), contents, [b""] * count
        )


def _likely_text(columns: Columns) -> str | None:
    """The longest column that is named as text, or else the longest that reads like sentences."""
    size = {name: sum(map(len, cells)) for name, cells in columns.items()}
    named = [name for name in columns if fold(name) in TEXT_NAMES and size[name]]
    longest = max(size, key=size.__getitem__, default="")
    if named and 5 * max(size[name] for name in named) > size[longest]:
        return max(named, key=size.__getitem__)
    cells = columns.get(longest, [""])
    letters = "".join(cell[:500] for cell in cells)
    wordy = letters.count(" ") >= 2 * len(cells) or len(letters.encode(errors="replace")) > 2 * len(letters)
    return longest if wordy else max(named, key=size.__getitem__, default=None)
