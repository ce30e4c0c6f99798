"""Tells a text from a file of many records, by how it begins and ends, and divides the second kind.

Every file of a corpus passes here, so each test starts with something that prose fails at a glance.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from wordtide.corpus.dating.columns import columns_of_dates, date_columns
from wordtide.corpus.finding.filenames import JSON_START
from wordtide.corpus.model import Document, Skipped
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.records.articles import articles
from wordtide.corpus.readers.records.citations import citations
from wordtide.corpus.readers.records.json_rows import json_rows
from wordtide.corpus.readers.records.rows import TEXT_NAMES, Part, documents, named_parts, under_header
from wordtide.files.delimited import Delimited, Row
from wordtide.files.lines import Lines
from wordtide.files.names import fold

TITLE_LINES = 5  # that may stand above a table's header
LONGEST_NAME = 60  # of a column
SAMPLED_LETTERS = 1 << 16
_TEXT_COLUMN = re.compile(rf'(?:^|(?<=[,;|]))[ "]*(?:{"|".join(TEXT_NAMES)})[ "]*(?=[,;|]|$)', re.IGNORECASE)
_DATED_ROW = re.compile(r"(?:^|\t)\d[-/.\d :TZ]{3,24}(?:\t|$)")


def divided(document: Document, options: ReadOptions) -> Read:
    """A file's records, or the file as it is if it is one text."""
    text, record = document.content, document.record
    assert isinstance(text, str)
    skipped: list[str] = []
    parts: Iterator[Part] | None
    if rows := (None if options.split else citations(text)) or articles(text, options.split, skipped):
        parts = named_parts(enumerate(rows, 1))
        options = options._replace(text=options.text or ["text"])
    elif JSON_START.match(text):
        parts = named_parts(json_rows(_as_lines(text), options.text))
    else:
        parts = _table(text, options)
    if parts is None:
        yield document
        return
    yield from documents(parts, record.id, record.file, record.encoding, options)
    yield from (Skipped(record.id, reason) for reason in skipped)


def _as_lines(text: str) -> Lines:
    return Lines(io.StringIO(text, newline=""), text, "")


def _table(text: str, options: ReadOptions) -> Iterator[Part] | None:
    """A table has even rows, and a column of dates or a column that is named as text."""
    for line in filter(None, text[:2000].splitlines()[: 2 * TITLE_LINES]):
        separator = "\t" if "\t" in line.strip() else ""
        if (
            not separator
            and len(line) < 500
            and (name := re.search("[,;|]", line))
            and _TEXT_COLUMN.search(line)
        ):
            separator = name[0]
        if not separator:
            continue
        cells = [cell.strip('" ') for cell in line.split(separator)]
        is_header = all(len(cell) <= LONGEST_NAME and not cell[:1].isdigit() for cell in cells)
        if not is_header and not (text.lstrip().startswith(line) and _DATED_ROW.search(line)):
            return None
        names = cells if is_header else [f"column {place}" for place in range(1, len(cells) + 1)]
        start = text.index(line)
        if not _is_table(
            names, text[start + is_header * len(line) : start + SAMPLED_LETTERS], separator, is_header
        ):
            return None
        expect = [*options.text] or [name for name in names if name]
        rows: Iterable[Row] = Delimited(_as_lines(text), expect)
        return under_header(rows if is_header else chain([(0, names)], rows), expect if is_header else names)
    return None


def _is_table(names: list[str], body: str, separator: str, has_header: bool) -> bool:
    known = sum(fold(name) in TEXT_NAMES for name in names) + bool(date_columns(names))
    if known > 1:
        return True
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        rows = [
            row
            for row in csv.reader(io.StringIO(body, newline=""), delimiter=separator, quoting=quoting)
            if any(row)
        ]
        even = [row for row in rows if len(row) >= len(names) and not any(row[len(names) :])]
        # The last row may be cut short. Without a header, two rows could be alike by chance.
        if len(even) >= max(1 if known else 2 if has_header else 3, 0.9 * (len(rows) - 1)):
            columns = dict(zip(names, map(list, zip(*even, strict=False)), strict=False))
            return bool(known or columns_of_dates(columns))
    return False
