"""Where each document's date is written: in its file, in a column or in its path."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordtide.corpus.dating.columns import MOSTLY, SAMPLED_CELLS, columns_of_dates, date_columns
from wordtide.corpus.dating.paths import path_dates
from wordtide.corpus.model import TEXT_FROM, Records
from wordtide.errors import Question
from wordtide.files import arrow, cells
from wordtide.files.cells import Coded, coded, mapped
from wordtide.files.dates import MONTHS, counted_date, read_date
from wordtide.files.names import find_name, match_name
from wordtide.phrasing import listing, quoted

TextColumns = Mapping[str, Sequence[str]]
RIVALS = "\0"  # marks the dates of a path that has several
_TIMESTAMP = r"^\d{4}-\d\d-\d\d[T ]\d\d:[^/]{2,}$"
_UNIX_TIME = r"^1[1-9]\d{8}(?:\d{3})?(?:\.\d+)?$"  # in seconds or milliseconds, since 2004


def written_dates(records: Records, columns: TextColumns, name: str | None) -> tuple[Coded, str]:
    """Each document's date as it is written, and where dates were looked for. `name` is `corpus.date`."""
    if name and (name.lower() != "date" or match_name(name, columns) or not any(records.date)):
        name = find_name(name, columns, "corpus.date")
        return _dates_in(name, columns), f"the column {quoted(name)}"
    dates = coded(records.date)
    origins = ["the files themselves"] if any(dates.values) else []
    names = [] if all(map(_readable, dates.values)) else chosen_columns(records, columns)
    for name in names:
        merged = mapped(_better, dates, _dates_in(name, columns))
        if merged != dates:
            origins.append(f"the column {quoted(name)}")
        dates = merged
    # A row with an empty date has none. A whole file has its path's, though it lies beside tables of texts.
    if not all(dates.values) and set(names) <= set(records.metadata):
        chosen = records.metadata.get(TEXT_FROM) or [""] * len(records)
        paths = [
            file if not names or (file == id and not origin) else ""
            for id, file, origin in zip(records.id, records.file, chosen, strict=True)
        ]
        found, rivals = path_dates(list(filter(None, paths)))
        found.update((path, RIVALS + written) for path, written in rivals.items())
        merged = mapped(lambda date, path: date or found.get(path, ""), dates, paths)
        if merged != dates or not (origins or names):
            origins.append("the files' paths")
        dates = merged
    return dates, listing(origins or [f"the column {quoted(names[0])}"])


def _better(old: str, new: str) -> str:
    return new if new and (not old or (not _readable(old) and _readable(new))) else old


def chosen_columns(records: Records, columns: TextColumns) -> list[str]:
    """The columns that date the documents: those named as dates, or else the one that holds dates."""
    named = date_columns(columns)
    if any(coded(records.date).values) or not columns or any(_has_digit(columns[name]) for name in named):
        return named
    in_paths = path_dates(coded(records.file).values)[0]
    varied = len(set(in_paths.values())) > 1
    if varied and len(in_paths) > MOSTLY * len(records):  # a file each, and its name dates it
        return named
    found = columns_of_dates(columns, bare_numbers=not varied)
    if not all(_same_years(columns[found[0]], columns[other]) for other in found[1:]):
        raise Question(
            "date", found[0], f"The documents' date could be in {listing(found)}. Set corpus.date to one."
        )
    return sorted(found, key=lambda name: -max(map(len, columns[name][:SAMPLED_CELLS])))[:1] or named


def _has_digit(column: Sequence[str]) -> bool:
    return any(any(map(str.isdecimal, "".join(some))) for some in (column[:SAMPLED_CELLS], column))


def _same_years(one: Sequence[str], other: Sequence[str]) -> bool:
    def years(cell: str) -> set[int]:
        return {span.middle.year for span in counted_date(cell) or read_date(cell)}

    step = len(one) // SAMPLED_CELLS + 1
    pairs = [pair for pair in zip(one[::step], other[::step], strict=True) if all(pair)]
    return bool(pairs) and all(years(a) == years(b) for a, b in pairs)


@lru_cache(1 << 16)
def _readable(text: str) -> bool:
    return bool(read_date(text) or counted_date(text))


def _dates_in(name: str, columns: TextColumns) -> Coded:
    """A column, with bare years completed from any `month` and `day` columns."""
    dates = _without_times(columns[name])
    month, day = match_name("month", columns), match_name("day", columns)
    if not month:
        return dates

    def completed(year: str, month: str, day: str) -> str:
        year, month, day = (part.lower().removesuffix(".0") for part in (year, month, day))
        month = str(MONTHS.get(month, month))
        choices = (f"{year:0>4}-{month}-{day}", f"{year:0>4}-{month}")
        fits = year.isdecimal() and len(year) < 5 and month.isdecimal() and len(month) < 3 and int(month) < 13
        return next((choice for choice in choices if fits and read_date(choice)), "")

    days = columns[day] if day else cells.repeated("", len(dates))
    return mapped(lambda *parts: completed(*parts) or parts[0], dates, columns[month], days)


def _first_ten(column: Sequence[str]) -> arrow.Texts:
    """Bytes, which are far quicker to count than letters."""
    return arrow.Texts(
        pc.binary_slice(arrow.column(column).view(pa.large_binary()), 0, 10).view(pa.large_string())
    )


def _without_times(column: Sequence[str]) -> Coded:
    """Without their times of day, a million timestamps are a few thousand dates."""
    has_time = cells.matches(column, _TIMESTAMP)
    if has_time.any():
        rows = np.flatnonzero(has_time)
        dates = _first_ten(column)
        return coded(dates if has_time.all() else cells.replaced(column, rows, dates.take(rows)))
    rows = np.flatnonzero(cells.matches(column, _UNIX_TIME))
    if 2 * len(rows) <= len(column):  # then they may be slips, which are quoted as they are written
        return coded(column)
    seconds = _first_ten(arrow.take(column, rows)).array.cast(pa.int64())
    return coded(cells.replaced(column, rows, cells.written(arrow.numbers(seconds) // 86400 * 86400)))
