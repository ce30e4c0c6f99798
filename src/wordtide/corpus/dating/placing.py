"""Gives each document a date, and a period."""

import re
from collections import Counter
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus.dating import periods
from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.dating.limits import time_limits
from wordtide.corpus.dating.paths import path_dates
from wordtide.corpus.model import Records
from wordtide.errors import UserError
from wordtide.files.dates import MONTHS, Span, day_first, read_date
from wordtide.files.names import find_name, match_name
from wordtide.phrasing import listing, quoted

Columns = dict[str, list[str]]
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:[^/]*\Z")
_RIVALS = "\0"  # marks the dates of a path that has several


class UnclearOrder(UserError):
    """A day and a month could be swapped, and it matters."""


class Placed(NamedTuple):
    date: str
    period: int  # an ordinal
    spread: bool  # whether the date spans several periods, and was put at its middle
    year: int


def written_dates(records: Records, columns: Columns, name: str | None) -> tuple[list[str], str]:
    """Each document's date as it is written, and where dates were looked for."""
    if name and (name.lower() != "date" or match_name(name, columns) or not any(records.date)):
        name = find_name(name, columns, "corpus.date")
        return _dates_in(name, columns), f"the column {quoted(name)}"
    dates = records.date
    origins = ["the files themselves"] if any(dates) else []
    names = date_columns(columns)
    readable = cache(lambda text: bool(read_date(text) or _COUNTS_FROM.fullmatch(text)))
    for name in names:
        cells = _dates_in(name, columns)
        merged = [
            new if new and (not old or (not readable(old) and readable(new))) else old
            for old, new in zip(dates, cells, strict=True)
        ]
        if merged != dates:
            origins.append(f"the column {quoted(name)}")
        dates = merged
    if not names and not all(dates):
        found, rivals = path_dates(records.file)
        found.update((path, _RIVALS + written) for path, written in rivals.items())
        merged = [date or found.get(file, "") for date, file in zip(dates, records.file, strict=True)]
        if merged != dates or not origins:
            origins.append("the files' paths")
        dates = merged
    return dates, listing(origins or [f"the column {quoted(names[0])}"])


def _dates_in(name: str, columns: Columns) -> list[str]:
    """A column, with bare years completed from any `month` and `day` columns."""
    # Without their times, a million timestamps are a few thousand dates.
    cells = [cell[:10] if len(cell) > 15 and _TIMESTAMP.match(cell) else cell for cell in columns[name]]
    month, day = match_name("month", columns), match_name("day", columns)
    if not month:
        return cells

    @cache
    def completed(year: str, month: str, day: str) -> str:
        year, month, day = (part.lower().removesuffix(".0") for part in (year, month, day))
        month = str(MONTHS.get(month, month))
        choices = (f"{year:0>4}-{month}-{day}", f"{year:0>4}-{month}")
        fits = year.isdecimal() and len(year) < 5 and month.isdecimal() and len(month) < 3 and int(month) < 13
        return next((choice for choice in choices if fits and read_date(choice)), "")

    days = columns[day] if day else [""] * len(cells)
    return [completed(*parts) or parts[0] for parts in zip(cells, columns[month], days, strict=True)]


# Excel's days since 1900, and Unix's seconds or milliseconds since 1970.
_COUNTS_FROM = re.compile(r"(?:(\d{5})|(-?\d{9,10})|(-?\d{11,13}|-\d{14}))(?:[.,]\d+)?")


def _counted_date(text: str) -> list[Span]:
    found = _COUNTS_FROM.fullmatch(text)
    if not found:
        return []
    days, seconds, milliseconds = found.groups()
    since_1970 = int(days) - 25569 if days else int(seconds or int(milliseconds) // 1000) // 86400
    if not -719162 <= since_1970 <= 47482:  # from the year 1 to 2100
        return []
    day = date(1970, 1, 1) + timedelta(since_1970)
    return [Span(day, day)]


def placed(written: list[str], corpus: CorpusSettings, time: TimeSettings) -> dict[str, Placed | str]:
    """Each of these dates' place, or the reason that it has none.

    What one date leaves open, the others may settle: the order of day and month, and whether
    a long number counts days or is a slip.
    """
    tally = Counter(filter(None, written))
    counted = 2 * sum(count for text, count in tally.items() if _COUNTS_FROM.fullmatch(text)) > tally.total()
    orders = {corpus.date_order == "dmy"} if corpus.date_order else set(map(day_first, tally)) - {None}
    start, end = time_limits(time)

    def place(span: Span) -> Placed | str:
        if periods.too_coarse(span, time.bin):
            return f"date too coarse for time.bin: {span} does not name a {time.bin}"
        if not start <= span.middle <= end:
            return f"outside time.from and time.to: {span}"
        first, middle, last = (periods.ordinal(day, time.bin) for day in (span.first, span.middle, span.last))
        return Placed(str(span), middle, first != last, span.middle.year)

    def read(text: str) -> Placed | str:
        if text.startswith(_RIVALS):
            return f"more than one date in the path: {text[1:]}. Say which with corpus.fields"
        readings = (counted and _counted_date(text)) or read_date(text)
        if not readings:
            return _why_no_date(text)
        if corpus.date_order and day_first(text) not in (None, *orders):
            return f"no date: '{text}' does not fit corpus.date_order"
        if len(readings) == 1 or len(orders) == 1:
            return place(readings[0 if True in orders else -1])
        one, other = map(place, readings)
        if isinstance(one, str) and isinstance(other, str):
            return one
        if isinstance(one, str) or isinstance(other, str) or one.period != other.period:
            raise UnclearOrder(
                f"The date '{text}' could be {readings[0]} or {readings[1]}, and its period depends on "
                "which. Set corpus.date_order to dmy (day first) or mdy (month first)."
            )
        return one._replace(date=str(readings[0].middle.year))

    return {text: read(text) for text in dict.fromkeys(written)}


def _why_no_date(text: str) -> str:
    if re.match(r"\d\d?[-/. ]\w+[-/. ]\d\d(?!\d)", text):
        return f"no date: '{text}' does not give its century"
    return f"no date: '{text[:60]}' is not a date" if text else "no date"
