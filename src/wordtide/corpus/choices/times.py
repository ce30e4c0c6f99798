"""A table's column of time: numbers, or dates and spans as people write them."""

import re
import unicodedata

import numpy as np

from wordtide.config.corpus import TimeSettings
from wordtide.corpus.dating.strays import check_years, stray_years
from wordtide.errors import UserError
from wordtide.files.dates import day_first, read_date
from wordtide.files.numbers import read_number
from wordtide.files.spans import Day, Span
from wordtide.files.tables import Table

# Numbers between 500 and 2200 may as well be hertz or milliseconds, so a column's name must say that it has years.
YEAR_WORDS = re.compile(
    r"year|date|datum|decade|century|birth|born|jahr|jaar|annee|fecha|год|年|"
    r"\b(yrs?|yob|dob|ano|anno|ar|rok|vuosi|ev|yil|data)\b|"
    r"^(time|t|when|era|epoch|period\w*|zeit\w*|(period )?(begin|start|end|mid|midpoint)|from|to|first|last)$"
)
BIRTH = re.compile(r"birth|(?<![a-z])(born|yob|dob)(?![a-z])", re.IGNORECASE)  # in the name of a column


def holds_years(table: Table, column: str) -> bool:
    """Whether a column is of years or dates, rather than of some other number."""
    values, labels = read_times(table, column)
    plain = unicodedata.normalize("NFKD", table.name(column).casefold())
    name = " ".join(
        re.findall(r"[^\W_]+", "".join(sign for sign in plain if not unicodedata.combining(sign)))
    )
    named = YEAR_WORDS.search(name) or any("-" in label[1:] for label in set(labels))
    return bool(named) and 500 <= np.median(values) <= 2200


def years_axis(*columns: str) -> str:
    """The label of an axis of the years in these columns."""
    return "Year of birth" if any(map(BIRTH.search, columns)) else "Year"


def strays_to_drop(table: Table, column: str, time: TimeSettings, notes: list[str]) -> np.ndarray:
    """The rows with a stray year outside `time.from` and `time.to`. One that these do not settle stops the run.

    The limits touch no other row, as they may have been set for a corpus of another age.
    """
    years = read_times(table, column)[0]
    first, last = time.limits()
    dropped = stray_years(years) & (
        ((years < first.year) & bool(time.from_)) | ((years >= last.year + 1) & bool(time.to))
    )
    kept, cells = np.flatnonzero(~dropped), table.text(column)
    try:
        notes += check_years(
            years[kept], lambda at: f"row {table.lines[kept[at]]} ({cells[kept[at]]})", time, "row"
        )
    except UserError as error:
        raise UserError(f"{table.path}, column '{table.name(column)}': {error}") from None
    return dropped


def read_times(table: Table, column: str) -> tuple[np.ndarray, np.ndarray]:
    """A number and a label for each row. A date or span, such as 1850-03 or 1500-1569, sits at its middle."""
    try:
        values, row = np.unique(table.numbers(column), return_inverse=True)
        labels = [f"{value:.12g}" for value in values]
    except UserError as not_numbers:
        cells, row = np.unique(table.text(column), return_inverse=True)
        spans = _spans(table, column, cells.tolist(), not_numbers)
        values, labels = np.array([middle_of(span) for span in spans]), [_label(span) for span in spans]
    return values[row], np.array(labels, dtype=object)[row]


def _spans(table: Table, column: str, cells: list[str], not_numbers: UserError) -> list[Span]:
    # A number keeps its own meaning: 1.5 is no date, and 1850.25 is not the whole of 1850.
    if any(not cell.isdecimal() and (read_number(cell, ".") or read_number(cell, ",")) for cell in cells):
        raise not_numbers
    readings = [read_date(cell) or _age_group(cell) for cell in cells]
    if not all(readings):
        if not any(readings):
            raise UserError(f"{not_numbers} If it names a period, `recode` can give it a date.")
        raise table.fault(column, cells[readings.index([])], "is not a number or a date")
    orders = {day_first(cell) for cell in cells} - {None}
    for cell, found in zip(cells, readings, strict=True):
        if len(found) > 1 and len(orders) != 1:
            raise table.fault(
                column, cell, "could have its day or its month first. Write dates as 1850-03-02"
            )
    spans = [found[-1] if orders == {False} else found[0] for found in readings]
    if any(span.first.year < span.last.year for span in spans):
        for cell, span in zip(cells, spans, strict=True):
            if not span.whole_years and len(cell) == len("1500-09"):
                raise table.fault(
                    column, cell, "could be a month or a span of years. Write both years in full"
                )
    return spans


def _age_group(cell: str) -> list[Span]:
    found = re.fullmatch(r"([1-9]\d?) ?[-–] ?(\d\d?)", cell)
    if not found or int(found[1]) >= int(found[2]):
        return []
    return [Span(Day(int(found[1]), 1, 1), Day(int(found[2]), 12, 31))]


def middle_of(span: Span) -> float:
    """In years."""
    if span.whole_years:
        return (span.first.year + span.last.year) / 2
    return span.middle.time


def _label(span: Span) -> str:
    return str(span).replace("-", "–") if span.whole_years and span.first.year > 0 else str(span)
