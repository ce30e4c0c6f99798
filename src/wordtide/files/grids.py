"""The rows of a table in any format, with every cell as text."""

import datetime
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import IO, Any

from wordtide.errors import UserError
from wordtide.files.delimited import Delimited, Row
from wordtide.files.lines import open_lines
from wordtide.files.names import WORKBOOKS, fold

HEADER_ROWS = 50  # how far down a header is looked for


def as_text(value: Any) -> str:
    """A typed cell as a person would have typed it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return "; ".join(map(as_text, value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def grid(stream: IO[bytes], name: str, expect: Sequence[str] = ()) -> Iterable[Row]:
    """The rows of a file of this name. Of a workbook, those of the sheet that has the expected columns."""
    if name.lower().endswith(WORKBOOKS):
        sheets = list(workbook_sheets(stream, name, expect).values())
        return sheets[0] if sheets else []
    if name.lower().endswith(".parquet"):
        return _parquet_rows(stream)
    return Delimited(open_lines(stream, newline=""), expect)


def workbook_sheets(stream: IO[bytes], file: str, expect: Sequence[str]) -> dict[str, list[Row]]:
    """The visible sheets that hold the most of the expected columns."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets: dict[str, list[Row]] = {}
    try:
        book = CalamineWorkbook.from_filelike(stream)
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                loaded = book.get_sheet_by_name(sheet.name, load_merged_cells=".ods" not in file.lower())
                sheets[sheet.name] = list(enumerate(_sheet_rows(loaded), 1))
    except CalamineError as error:
        raise UserError(f"it is not a workbook that can be opened ({error})") from None
    found = {
        name: max(_names_in(cells, expect) for _, cells in rows[:HEADER_ROWS])
        for name, rows in sheets.items()
        if len(rows) > 1 or (rows and len(sheets) == 1)
    }
    return {name: sheets[name] for name in found if found[name] == max(found.values())}


def _sheet_rows(sheet: Any) -> list[list[str]]:
    """A cell that is merged down a column belongs to each of its rows."""
    rows = [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left == right < len(row) and any(row):
                row[left] = rows[top][left]
    return rows


def _parquet_rows(stream: IO[bytes]) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        yield 0, list(file.schema_arrow.names)
        size = sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))
        rows_in_16_mb = (16 << 20) * file.metadata.num_rows // max(size, 1)
        number = 1
        for batch in file.iter_batches(min(max(rows_in_16_mb, 1), 4096), use_threads=False):
            columns = [map(as_text, column.to_pylist()) for column in batch.columns]
            yield from enumerate(map(list, zip(*columns, strict=True)), number)
            number += batch.num_rows
    except pa.ArrowException as error:
        raise UserError(f"it is not a Parquet file that can be read ({error})") from None


def split_header(rows: Iterable[Row], expect: Sequence[str] = ()) -> tuple[list[str], Iterator[Row]]:
    """The column names, and the rows below them, each as wide as the header. Titles and blank rows go."""
    filled = (row for row in rows if any(map(str.strip, row[1])))
    top = list(islice(filled, HEADER_ROWS))
    sound = {index: cells for index, (_, cells) in enumerate(top) if isinstance(cells, list)}
    if not sound:
        raise UserError(f"in row {top[0][0]}, {top[0][1]}" if top else "it is empty")
    usual = median_high(map(_extent, sound.values()))
    at = max(sound, key=lambda n: (_names_in(sound[n], expect), _extent(sound[n]) >= usual, -n))
    names = [" ".join(cell.split()) for cell in sound[at]]
    return names, _body(chain(top[at + 1 :], filled), sound[at])


def _names_in(cells: Iterable[str], expect: Sequence[str]) -> int:
    return len({fold(name) for name in expect} & {fold(cell) for cell in cells if len(cell) < 200})


def _extent(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell.strip())


def _body(rows: Iterable[Row], header: list[str]) -> Iterator[Row]:
    width = len(header)
    for row in rows:
        number, cells = row
        if isinstance(cells, str) or len(cells) == width:
            if cells != header or width == 1:  # files joined end to end repeat their header
                yield row
        elif len(cells) == 1 and cells[0].startswith(("# ", "```")):  # a comment
            continue
        elif _extent(cells) > width:
            yield number, f"there are {_extent(cells)} cells under {width} column names"
        else:
            yield number, cells[:width] + [""] * (width - len(cells))
