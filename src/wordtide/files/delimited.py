"""Rows of a CSV or TSV file, streamed, whatever its separator, quoting and encoding."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from wordtide.errors import UserError
from wordtide.files.lines import LINE_BYTES, TextStream
from wordtide.files.names import fold

Row = tuple[int, list[str] | str]  # a row's number in its file, and its cells or what is wrong with it

SAMPLE_LETTERS = 1 << 20  # each dialect is tried on these, which hold some rows even of long texts
SAMPLE_ROWS = 200  # enough to show whether the rows are even
QUOTINGS: list[dict[str, Any]] = [{"strict": True}, {"quoting": csv.QUOTE_NONE}, {"strict": False}]

csv.field_size_limit(LINE_BYTES)


class Delimited:
    """Iterates over the rows of a file, once. It must be open with its line ends as they are."""

    def __init__(self, lines: TextStream, expect: Sequence[str] = ()) -> None:
        self.text, head, self.encoding = lines
        declared = re.match(r'"?sep=(.)"?\s*[\r\n]', head, re.IGNORECASE)  # Excel's own first line
        self._declared = bool(declared)
        wanted = {fold(name) for name in expect}
        separator = _best_dialect(head, declared[1] if declared else "\t;,|", wanted)["delimiter"]
        # How quotation marks are used shows only from the first cell that begins with one.
        quote = re.search(f'[\r\n{re.escape(separator)}] *"', head)
        start = max(head.rfind(end, 0, quote.end()) for end in "\r\n") + 1 if quote else 0
        self._dialect = _best_dialect(head[0 if '"' in head[:start] else start :], separator, set())
        self.separator: str = separator
        self.has_quoting = "quoting" not in self._dialect

    def __iter__(self) -> Iterator[Row]:
        return self.rows(self.text)

    def rows(
        self,
        lines: Iterable[str],
        rows_before: int = 0,
        lines_before: int = 0,
        with_declaration: bool = False,
    ) -> Iterator[Row]:
        """The rows in some of the file's lines."""
        skipped = self._declared and not (rows_before or with_declaration)
        with self.one_encoding():
            yield from islice(_rows(lines, self._dialect, rows_before, lines_before), skipped, None)

    @contextmanager
    def one_encoding(self) -> Iterator[None]:
        """Explains a failure to decode."""
        try:
            yield
        except UnicodeError:
            raise UserError(f"mixed encodings: it begins as {self.encoding} but does not stay so") from None


def _rows(lines: Iterable[str], dialect: dict[str, Any], number: int = 0, before: int = 0) -> Iterator[Row]:
    reader, line = csv.reader(lines, **dialect), 0
    while True:
        try:
            for cells in reader:
                number, line = number + 1, reader.line_num
                yield number, cells
            return
        except csv.Error as error:
            lost = f" (lines {before + line + 1} to {before + reader.line_num})" * (
                reader.line_num > line + 1
            )
            number, line = number + 1, reader.line_num
            if "field limit" in str(error):
                raise UserError(
                    f"too large: a cell{lost} is past the limit of {LINE_BYTES >> 20} MiB"
                ) from None
            yield number, f"a quotation mark opens a cell and does not close it properly{lost}"


def _best_dialect(text: str, separators: str, wanted: set[str]) -> dict[str, Any]:
    """Where nothing fits there is one column, and the first separator leaves it whole."""
    dialects = [
        {"delimiter": separator, "skipinitialspace": True, **quoting}
        for separator in separators
        for quoting in QUOTINGS
    ]
    sample = text[:SAMPLE_LETTERS]
    return max(dialects, key=lambda dialect: _fit(sample, dialect, wanted, cut=len(sample) < len(text)))


def _fit(sample: str, dialect: dict[str, Any], wanted: set[str], cut: bool) -> tuple[float, ...]:
    """How well a dialect reads a sample: by the names it finds, and then by how even its rows are."""
    separator = dialect["delimiter"]
    # Only files with tabs or bars leave quotation marks bare, and only spaces may trail a closing one.
    if separator not in sample or ("quoting" in dialect and separator in ",;"):
        return ()
    if dialect.get("strict") is False and not re.search(f'" +[{re.escape(separator)}\r\n]', sample):
        return ()
    read = [cells for _, cells in islice(_rows(io.StringIO(sample, newline=""), dialect), SAMPLE_ROWS)]
    read = [cells for cells in (read[:-1] if cut and len(read) > 1 else read) if "".join(cells).strip()]
    rows = [cells for cells in read if isinstance(cells, list) and len(cells) > 1]
    if not rows:
        return ()
    count, width = max((count, width) for width, count in Counter(map(len, rows)).items())
    found = max(len(wanted & {fold(cell) for cell in cells if len(cell) < 200}) for cells in rows)
    return found, count / len(read), separator == "\t", width, count
