"""Tables with a row a document: CSV, TSV, Excel, JSON and Parquet."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO

from wordtide.corpus import limits
from wordtide.corpus.finding.archives import DAMAGE, Entry, damaged, entries, open_zip
from wordtide.corpus.finding.filenames import JSON_START, SCRIPT_START, SUFFIXES, suffix
from wordtide.corpus.model import DocumentColumns, Skipped, Source
from wordtide.corpus.read import Read, ReadOptions, in_columns
from wordtide.corpus.readers import text
from wordtide.corpus.readers.records import pieces
from wordtide.corpus.readers.records.json_rows import is_json_lines, json_rows
from wordtide.corpus.readers.records.rows import RowReader, documents, named_parts, under_header
from wordtide.corpus.readers.token_lines import lines_of
from wordtide.files.delimited import Delimited
from wordtide.files.delimited_stretches import delimited_stretches
from wordtide.files.grids import workbook_sheets
from wordtide.files.names import WORKBOOKS
from wordtide.files.parquet import parquet_stretches

LARGEST_DOWNLOAD = 128 << 20  # a larger .txt is a table, and is streamed
Piece = tuple[int, Callable[[], Iterable]]  # how far into its file it lies, and a way to read it


def read(entry: Entry, options: ReadOptions) -> Read:
    """A document for each row."""
    for _, read_piece in _pieces(entry, options):
        yield from read_piece()


class PartReader:
    """Reads parts of tables. It goes on from where it last stopped, if it can, and so passes over a file once."""

    def __init__(self, options: ReadOptions) -> None:
        self._options, self._path, self._reached = options, "", 0
        self._rest: Iterator[Piece] = iter(())
        self._next: Piece | None = None

    def read(self, source: Source) -> Iterator[DocumentColumns | Skipped]:
        """The rows of the pieces that begin within the source's part. Damage ends them, with a reason."""
        start, end = source.part
        is_ahead, self._path = self._path == source.path and self._reached <= start, ""
        try:
            if not is_ahead:
                [entry] = entries(source.id, source.path, source.size)
                assert isinstance(entry, Entry)
                self._rest = _pieces(entry, self._options)
                self._next = next(self._rest, None)
            # A file may be longer as UTF-8, so its last part has no end.
            while self._next and (self._next[0] < end or end >= source.size):
                yield from map(in_columns, self._next[1]() if self._next[0] >= start else ())
                self._next = next(self._rest, None)
            self._path, self._reached = source.path, end
        except DAMAGE as error:
            yield damaged(source.id, error)


def _pieces(entry: Entry, options: ReadOptions) -> Iterator[Piece]:
    kind = suffix(entry.id)
    if kind in WORKBOOKS:
        yield 0, partial(_read_workbook, entry, options)
    elif kind == ".parquet":
        with entry.open_seekable() as stream:
            yield from _of_rows(pieces.under_header(parquet_stretches(stream), ()), entry, "", options)
    elif kind in SUFFIXES["text"] and entry.size < LARGEST_DOWNLOAD and not entry.compressed:
        yield (
            0,
            partial(text.read, entry, options),
        )  # `corpus.text` may name the fields of citations or articles
    else:
        with lines_of(entry, options, newline="") as lines:
            is_json = kind in (".jsonl", ".ndjson", ".json", ".js") or bool(JSON_START.match(lines.head))
            if kind == ".js" and not SCRIPT_START.match(lines.head):
                yield 0, lambda: [Skipped(entry.id, "not a document: a script that holds no records")]
                return
            if is_json and not is_json_lines(lines.head):
                parts = named_parts(json_rows(lines, options.text))
                yield 0, partial(documents, parts, entry.id, entry.id, lines.encoding, options)
                return
            if is_json:
                found = pieces.of_json_lines(lines.text, options.text)
            else:
                found = pieces.under_header(delimited_stretches(Delimited(lines, options.text)), options.text)
            lines = lines._replace(head="")  # it may take 64 MB
            yield from _of_rows(found, entry, lines.encoding, options)


def _of_rows(found: pieces.Pieces, entry: Entry, encoding: str, options: ReadOptions) -> Iterator[Piece]:
    reader = RowReader.of(next(found.sample, None), entry.id, entry.id, encoding, options)
    if isinstance(reader, Skipped):
        yield 0, lambda: [reader]
    else:
        for offset, blocks in found.pieces:
            yield offset, lambda blocks=blocks: reader.documents(blocks())  # type: ignore[misc]


def _read_workbook(entry: Entry, options: ReadOptions) -> Read:
    with entry.open_seekable() as stream:
        _check_expansion(stream, entry)
        sheets = workbook_sheets(stream, suffix(entry.id), options.text)
    for name, rows in sheets.items():
        place = entry.id if len(sheets) == 1 else f"{entry.id}#{name}"
        yield from documents(under_header(rows, options.text), place, entry.id, "", options)


def _check_expansion(stream: IO[bytes], entry: Entry) -> None:
    if stream.read(2) == b"PK":
        open_zip(stream, limits.Allowance(entry.size))
    stream.seek(0)
