"""Tables with a row a document: CSV, TSV, Excel, JSON and Parquet."""

from typing import IO

from wordtide.corpus import limits
from wordtide.corpus.finding.archives import Entry, open_zip
from wordtide.corpus.finding.filenames import JSON_START, SCRIPT_START, SUFFIXES, suffix
from wordtide.corpus.model import Skipped
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers import text
from wordtide.corpus.readers.records.json_rows import json_rows
from wordtide.corpus.readers.records.rows import documents, named_parts, under_header
from wordtide.corpus.readers.token_lines import lines_of
from wordtide.files.delimited import Delimited
from wordtide.files.grids import grid, workbook_sheets
from wordtide.files.names import WORKBOOKS

LARGEST_DOWNLOAD = 128 << 20  # a larger .txt is a table, and is streamed


def read(entry: Entry, options: ReadOptions) -> Read:
    """A document for each row."""
    kind = suffix(entry.id)
    if kind in WORKBOOKS:
        with entry.open_seekable() as stream:
            _check_expansion(stream, entry)
            sheets = workbook_sheets(stream, kind, options.text)
        for name, rows in sheets.items():
            place = entry.id if len(sheets) == 1 else f"{entry.id}#{name}"
            yield from documents(under_header(rows, options.text), place, entry.id, "", options)
    elif kind == ".parquet":
        with entry.open_seekable() as stream:
            yield from documents(under_header(grid(stream, kind), ()), entry.id, entry.id, "", options)
    elif kind in SUFFIXES["text"] and entry.size < LARGEST_DOWNLOAD and not entry.compressed:
        yield from text.read(entry, options)  # `corpus.text` may name the fields of citations or articles
    else:
        with lines_of(entry, options, newline="") as lines:
            if kind == ".js" and not SCRIPT_START.match(lines.head):
                yield Skipped(entry.id, "not a document: a script that holds no records")
                return
            if kind in (".jsonl", ".ndjson", ".json", ".js") or JSON_START.match(lines.head):
                parts = named_parts(json_rows(lines, options.text))
            else:
                parts = under_header(Delimited(lines, options.text), options.text)
            yield from documents(parts, entry.id, entry.id, lines.encoding, options)


def _check_expansion(stream: IO[bytes], entry: Entry) -> None:
    if stream.read(2) == b"PK":
        open_zip(stream, limits.Allowance(entry.size))
    stream.seek(0)
