"""Tells a text from a file of many records, by how it begins and ends, and divides the second kind.

Every file of a corpus passes here, so each test starts with something that prose fails at a glance.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from wordtide.corpus.dating.columns import columns_of_dates, date_columns
from wordtide.corpus.finding.filenames import JSON_START
from wordtide.corpus.model import Document, Skipped
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.records.articles import articles
from wordtide.corpus.readers.records.citations import citations
from wordtide.corpus.readers.records.json_rows import json_rows
from wordtide.corpus.readers.records.rows import (
    TEXT_NAMES,
    CellsByColumn,
    RowBlock,
    documents,
    named_parts,
    under_header,
)
from wordtide.files.delimited import Delimited, Row
from wordtide.files.lines import TextStream
from wordtide.files.names import fold

TITLE_LINES = 5  # that may stand above a table's header
LONGEST_NAME = 60  # of a column
FIRST_LETTERS, SAMPLED_LETTERS = 2000, 1 << 16  # in which the header is looked for, and the rows
EVEN = 0.9  # of a table's rows, at the least, are sound
SENTENCE, LONGEST_TITLE = 30, 200  # letters in a column's cells, on average
A_LIST_OF_TEXTS = (
    "not a document: a table of files or titles. Name it as corpus.metadata, or its text as corpus.text"
)
_CATALOGUE_NAMES = {"file", "filename", "path", "textid", "title", "titel", "titre"}
_NAME = re.compile(r"[\w#][\w ./()#-]*(?<!\.)")
_BETWEEN_NAMES = re.compile("[,;|]")
_DATED_ROW = re.compile(r"(?:^|\t)(?!\d+\. *\t)\d[-/.\d :TZ]{3,24}(?:\t|$)")  # `120.` numbers a paragraph


def divided(document: Document, options: ReadOptions) -> Read:
    """A file's records, or the file as it is if it is one text."""
    text, record = document.content, document.record
    assert isinstance(text, str)
    skipped: list[str] = []
    parts: Iterator[RowBlock] | None
    if rows := (None if options.split else citations(text)) or articles(text, options.split, skipped):
        parts = named_parts(enumerate(rows, 1))
        options = options._replace(text=options.text or ["text"])
    elif JSON_START.match(text):
        parts = named_parts(json_rows(_as_lines(text), options.text))
    elif options.format == "table":
        parts = under_header(Delimited(_as_lines(text), options.text), options.text)
    else:
        parts = _table(text, options)
        if parts and (first := next(parts, None)):
            if not options.text and _lists_texts(first.columns):
                yield Skipped(record.id, A_LIST_OF_TEXTS)
                return
            parts = chain([first], parts)
    if parts is None:
        yield document
        return
    yield from documents(parts, record.id, record.file, record.encoding, options)
    yield from (Skipped(f"{record.id}#cover", reason) for reason in skipped)


def _as_lines(text: str) -> TextStream:
    return TextStream(io.StringIO(text, newline=""), text, "")


def _table(text: str, options: ReadOptions) -> Iterator[RowBlock] | None:
    """The rows of a text that is a table. The first line with a separator decides."""
    for line in islice(filter(str.strip, text[:FIRST_LETTERS].splitlines()), TITLE_LINES + 1):
        if not (separator := _separator(line)):
            if len(line) > LONGEST_TITLE:
                break
            continue
        cells = [cell.strip('" ') for cell in line.split(separator)]
        is_header = all(len(cell) <= LONGEST_NAME and not cell[:1].isdigit() for cell in cells)
        if not is_header and not (text[:FIRST_LETTERS].lstrip().startswith(line) and _DATED_ROW.search(line)):
            return None
        names = cells if is_header else [f"column {place}" for place in range(1, len(cells) + 1)]
        start = text.index(line)
        body = text[start + is_header * len(line) : start + SAMPLED_LETTERS]
        plain_header = (
            is_header and f"{separator} " not in line and all(map(_NAME.fullmatch, filter(None, cells)))
        )
        if not _is_table(names, body, separator, plain_header and bool(cells[0] or len(cells) > 2)):
            return None
        expect = [*options.text] or [name for name in names if name]
        rows: Iterable[Row] = Delimited(_as_lines(text), expect)
        return under_header(rows if is_header else chain([(0, names)], rows), expect if is_header else names)
    return None


def _separator(line: str) -> str:
    """A tab; or a comma, semicolon or bar, of which prose is full, if it sets off a name such as `text`."""
    if "\t" in line.strip():
        return "\t"
    found = _BETWEEN_NAMES.search(line)
    cells = line.lower().split(found[0]) if found else []
    return found[0] if found and not TEXT_NAMES.isdisjoint([cell.strip('" ') for cell in cells]) else ""


def _is_table(names: list[str], body: str, separator: str, plain_header: bool) -> bool:
    """Rows as wide as the header, and dates; or under a header that prose would not have, a column of text."""
    named_text = plain_header and any(fold(name) in TEXT_NAMES for name in names)
    if named_text and date_columns(names):
        return True
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        rows = list(
            filter(any, csv.reader(io.StringIO(body, newline=""), delimiter=separator, quoting=quoting))
        )
        even = [row for row in rows if len(row) >= len(names) and not any(row[len(names) :])]
        if len(even) >= max(1 if named_text else 2, EVEN * (len(rows) - 1)):  # the last may be cut short
            columns: CellsByColumn = dict(zip(names, map(list, zip(*even, strict=False)), strict=False))
            # A transcript's first speaker speaks again, and a column's name does not come again.
            sentences = plain_header and names[0] not in columns[names[0]] and _longest(columns) > SENTENCE
            return bool(named_text or sentences or columns_of_dates(columns))
    return False


def _longest(columns: CellsByColumn) -> float:
    """The mean length of the longest column's cells."""
    return max((sum(map(len, cells)) / len(cells) for cells in columns.values()), default=0)


def _lists_texts(columns: CellsByColumn) -> bool:
    """Whether a table has titles or file names, and nothing long enough to be the texts themselves."""
    names = {*map(fold, columns)}
    return bool(names & _CATALOGUE_NAMES) and not names & TEXT_NAMES and _longest(columns) < LONGEST_TITLE
