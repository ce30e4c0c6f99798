"""Tables with a row a document: CSV, TSV, Excel, JSON Lines and Parquet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from wordtide.corpus import limits
from wordtide.corpus.archives import Entry, open_zip
from wordtide.corpus.filenames import suffix
from wordtide.corpus.model import TEXT_FROM, Document, Record, Skipped
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.json_rows import Named, json_rows
from wordtide.errors import suggest
from wordtide.files.delimited import Delimited, Row
from wordtide.files.grids import grid, split_header, workbook_sheets
from wordtide.files.lines import open_lines
from wordtide.files.names import WORKBOOKS, fold, match_name
from wordtide.phrasing import listing

SAMPLE_ROWS = 100
TEXT_NAMES = {"text", "texts", "body", "content", "contents", "fulltext", "transcript", "speech", "abstract"}


def read(entry: Entry, options: ReadOptions) -> Read:
    kind = suffix(entry.id)
    if kind in WORKBOOKS:
        with entry.open_seekable() as stream:
            _check_expansion(stream, entry)
            sheets = workbook_sheets(stream, kind, options.text)
        for name, rows in sheets.items():
            place = entry.id if len(sheets) == 1 else f"{entry.id}#{name}"
            yield from _documents(named_rows(rows, options.text), place, entry.id, "", options)
    elif kind == ".parquet":
        with entry.open_seekable() as stream:
            yield from _documents(named_rows(grid(stream, kind), ()), entry.id, entry.id, "", options)
    elif kind in (".jsonl", ".ndjson", ".json"):
        with entry.open() as stream:
            lines = open_lines(stream, options.encoding)
            yield from _documents(json_rows(lines), entry.id, entry.id, lines.encoding, options)
    else:
        with entry.open() as stream:
            table = Delimited(stream, options.encoding, options.text)
            yield from _documents(
                named_rows(table, options.text), entry.id, entry.id, table.encoding, options
            )


def named_rows(rows: Iterable[Row], expect: Sequence[str]) -> Iterator[Named]:
    names, body = split_header(rows, expect)
    names = [
        f"{name or 'column'} {place}" if not name or name in names[: place - 1] else name
        for place, name in enumerate(names, 1)
    ]
    for number, cells in body:
        yield (
            number,
            cells if isinstance(cells, str) else dict(zip(names, map(str.strip, cells), strict=True)),
        )


def _check_expansion(stream: IO[bytes], entry: Entry) -> None:
    if stream.read(2) == b"PK":
        open_zip(stream, limits.Allowance(entry.size))
    stream.seek(0)


def _documents(rows: Iterator[Named], place: str, file: str, encoding: str, options: ReadOptions) -> Read:
    sample = list(islice(rows, SAMPLE_ROWS))
    sound = [cells for _, cells in sample if isinstance(cells, dict)]
    if not sound:
        yield Skipped(place, f"damaged table: in row {sample[0][0]}, {sample[0][1]}" if sample else "no rows")
        return
    names = list(dict.fromkeys(chain.from_iterable(sound)))
    texts = [match_name(name, names) for name in options.text] or [_likely_text(names, sound)]
    if None in texts:
        wanted = options.text[texts.index(None)] if options.text else ""
        advice = (
            f"there is no '{wanted}'. {suggest(wanted, names)}"
            if wanted
            else f"the columns are {listing(names, 20)}. Name one with corpus.text"
        )
        yield Skipped(place, f"no text column: {advice}")
        return
    first, *more = map(str, texts)
    id = next((name for name in names if name.lower() == "id"), "")
    origin = "" if options.text else f"the column “{first}”"
    for number, cells in chain(sample, rows):
        if isinstance(cells, str):
            yield Skipped(f"{place}#{number}", f"damaged row: {cells}")
            continue
        text = cells.pop(first, "")
        for name in more:
            text += "\n\n" + cells.pop(name, "")
        if origin:
            cells[TEXT_FROM] = origin
        yield Document(Record(cells.get(id) or f"{place}#{number}", file, "", cells, encoding), text)


def _likely_text(names: list[str], rows: list[dict[str, str]]) -> str | None:
    """The longest column that is named as text, or else the longest that reads like sentences."""
    size = {name: sum(len(row.get(name, "")) for row in rows) / len(rows) for name in names}
    named = [name for name in names if fold(name) in TEXT_NAMES and size[name]]
    longest = max(size, key=size.__getitem__, default="")
    if named and 5 * max(size[name] for name in named) > size[longest]:
        return max(named, key=size.__getitem__)
    letters = "".join(row.get(longest, "")[:500] for row in rows)
    wordy = letters.count(" ") >= 2 * len(rows) or len(letters.encode(errors="replace")) > 2 * len(letters)
    return longest if wordy else max(named, key=size.__getitem__, default=None)
