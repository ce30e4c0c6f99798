"""Rows of a CSV or TSV file, streamed, whatever its separator, quoting and encoding."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from wordtide.errors import UserError
from wordtide.files.lines import LINE_BYTES, open_lines
from wordtide.files.names import fold

Row = tuple[int, list[str] | str]  # a row's number in its file, and its cells or what is wrong with it

SAMPLE_LETTERS = 1 << 20
SAMPLE_ROWS = 200
QUOTINGS: list[dict[str, Any]] = [{"strict": True}, {"quoting": csv.QUOTE_NONE}, {"strict": False}]

csv.field_size_limit(LINE_BYTES)


class Delimited:
    """Iterates over the rows of a stream, once."""

    def __init__(self, stream: IO[bytes], encoding: str | None = None, expect: Sequence[str] = ()) -> None:
        self._text, head, self.encoding = open_lines(stream, encoding, newline="")
        declared = re.match(r'"?sep=(.)"?\s*[\r\n]', head, re.IGNORECASE)  # Excel's own first line
        self._declared = bool(declared)
        separators = declared[1] if declared else "\t;,|"
        dialects: list[dict[str, Any]] = [
            {"delimiter": separator, "skipinitialspace": True, **quoting}
            for separator in separators
            for quoting in QUOTINGS
        ]
        sample, wanted = head[:SAMPLE_LETTERS], {fold(name) for name in expect}
        fits = [_fit(sample, dialect, wanted, cut=len(sample) < len(head)) for dialect in dialects]
        best = max(fits)
        self._dialect = dialects[fits.index(best)] if best[1] else {"delimiter": "\t", "strict": True}
        self.separator = str(self._dialect["delimiter"])

    def __iter__(self) -> Iterator[Row]:
        try:
            yield from islice(_rows(self._text, self._dialect), self._declared, None)
        except UnicodeError:
            raise UserError(f"mixed encodings: it begins as {self.encoding} but does not stay so") from None


def _rows(lines: Iterable[str], dialect: dict[str, Any]) -> Iterator[Row]:
    reader, number, line = csv.reader(lines, **dialect), 0, 0
    while True:
        try:
            for cells in reader:
                number, line = number + 1, reader.line_num
                yield number, cells
            return
        except csv.Error as error:
            lost = f" (lines {line + 1} to {reader.line_num})" if reader.line_num > line + 1 else ""
            number, line = number + 1, reader.line_num
            if "field limit" in str(error):
                raise UserError(
                    f"too large: a cell{lost} is past the limit of {LINE_BYTES >> 20} MiB"
                ) from None
            yield number, f"a quotation mark opens a cell and does not close it properly{lost}"


def _fit(sample: str, dialect: dict[str, Any], wanted: set[str], cut: bool) -> tuple[int, float, bool, int]:
    """How well a dialect reads a sample: names found, share of rows of one width, and that width."""
    if dialect["delimiter"] not in sample:
        return 0, 0, False, 0
    read = [cells for _, cells in islice(_rows(io.StringIO(sample, newline=""), dialect), SAMPLE_ROWS)]
    read = [cells for cells in (read[:-1] if cut and len(read) > 1 else read) if "".join(cells).strip()]
    rows = [cells for cells in read if isinstance(cells, list)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0, 0, False, 0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    found = max(
        len(wanted & {fold(cell) for cell in cells if len(cell) < 200}) for cells in rows if len(cells) > 1
    )
    # Only files with tabs or bars leave quotation marks bare, and only spaces may trail a closing one.
    if "quoting" in dialect and dialect["delimiter"] in ",;":
        return 0, 0, False, 0
    if dialect.get("strict") is False and not re.search(f'" +[{dialect["delimiter"]}\r\n]', sample):
        return 0, 0, False, 0
    return found, count / len(read), dialect["delimiter"] == "\t", width
