"""The rows of a table in any format, with every cell as text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_high
from typing import IO, Any

from wordtide.errors import UserError
from wordtide.files.delimited import Delimited, Row
from wordtide.files.lines import open_lines
from wordtide.files.names import WORKBOOKS, fold
from wordtide.files.typed import as_text

HEADER_ROWS = 50  # how far down a header is looked for


def grid(stream: IO[bytes], name: str, expect: Sequence[str] = ()) -> Iterable[Row]:
    """The rows of a file of this name. Of a workbook, those of the sheet that has the expected columns."""
    if name.lower().endswith(WORKBOOKS):
        sheets = list(workbook_sheets(stream, name, expect).values())
        return sheets[0] if sheets else []
    if name.lower().endswith(".parquet"):
        from wordtide.files.parquet import parquet_stretches

        return chain.from_iterable(stretch.rows() for stretch in parquet_stretches(stream))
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


def split_header(rows: Iterable[Row], expect: Sequence[str] = ()) -> tuple[list[str], Iterator[Row]]:
    """The column names, and the rows below them, each as wide as the header. Titles and blank rows go."""
    _, header, below = find_header(rows, expect)
    return [" ".join(cell.split()) for cell in header], body_rows(below, header)


def find_header(rows: Iterable[Row], expect: Sequence[str]) -> tuple[int, list[str], Iterator[Row]]:
    """The header's number and cells, and the rows below it as they are."""
    rows = iter(rows)
    top = list(islice(filter(_is_filled, rows), HEADER_ROWS))
    sound = {index: cells for index, (_, cells) in enumerate(top) if isinstance(cells, list)}
    if not sound:
        raise UserError(f"in row {top[0][0]}, {top[0][1]}" if top else "it is empty")
    usual = median_high(map(_extent, sound.values()))
    at = max(sound, key=lambda n: (_names_in(sound[n], expect), _extent(sound[n]) >= usual, -n))
    return top[at][0], sound[at], chain(top[at + 1 :], rows)


def _is_filled(row: Row) -> bool:
    return any(map(str.strip, row[1]))


def _names_in(cells: Iterable[str], expect: Sequence[str]) -> int:
    return len({fold(name) for name in expect} & {fold(cell) for cell in cells if len(cell) < 200})


def _extent(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells, 1) if cell.strip())


def body_rows(rows: Iterable[Row], header: list[str]) -> Iterator[Row]:
    """Rows below a header, each made as wide as it, or else said to be damaged."""
    width = len(header)
    for row in filter(_is_filled, rows):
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
