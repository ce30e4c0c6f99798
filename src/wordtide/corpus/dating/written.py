"""Where each document's date is written: in its file, in a column or in its path."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from wordtide.corpus.dating.columns import MOSTLY, SAMPLED_CELLS, columns_of_dates, date_columns
from wordtide.corpus.dating.paths import path_dates
from wordtide.corpus.model import TEXT_FROM, Records
from wordtide.errors import Question
from wordtide.files.dates import MONTHS, counted_date, read_date
from wordtide.files.names import find_name, match_name
from wordtide.phrasing import listing, quoted

TextColumns = Mapping[str, list[str]]
RIVALS = "\0"  # marks the dates of a path that has several
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:[^/]*\Z")


def written_dates(records: Records, columns: TextColumns, name: str | None) -> tuple[list[str], str]:
    """Each document's date as it is written, and where dates were looked for. `name` is `corpus.date`."""
    if name and (name.lower() != "date" or match_name(name, columns) or not any(records.date)):
        name = find_name(name, columns, "corpus.date")
        return _dates_in(name, columns), f"the column {quoted(name)}"
    dates = records.date
    origins = ["the files themselves"] if any(dates) else []
    names = [] if all(map(_readable, set(dates))) else chosen_columns(records, columns)
    for name in names:
        merged = [
            new if new and (not old or (not _readable(old) and _readable(new))) else old
            for old, new in zip(dates, _dates_in(name, columns), strict=True)
        ]
        if merged != dates:
            origins.append(f"the column {quoted(name)}")
        dates = merged
    # A row with an empty date has none. A whole file has its path's, though it lies beside tables of texts.
    if not all(dates) and set(names) <= set(records.metadata):
        chosen = records.metadata.get(TEXT_FROM) or [""] * len(records)
        paths = [
            file if not names or (file == id and not origin) else ""
            for id, file, origin in zip(records.id, records.file, chosen, strict=True)
        ]
        found, rivals = path_dates(list(filter(None, paths)))
        found.update((path, RIVALS + written) for path, written in rivals.items())
        merged = [date or found.get(path, "") for date, path in zip(dates, paths, strict=True)]
        if merged != dates or not (origins or names):
            origins.append("the files' paths")
        dates = merged
    return dates, listing(origins or [f"the column {quoted(names[0])}"])


def chosen_columns(records: Records, columns: TextColumns) -> list[str]:
    """The columns that date the documents: those named as dates, or else the one that holds dates."""
    named = date_columns(columns)
    if (
        any(records.date)
        or not columns
        or any(any(map(str.isdecimal, "".join(columns[name]))) for name in named)
    ):
        return named
    in_paths = path_dates(records.file)[0]
    varied = len(set(in_paths.values())) > 1
    if varied and len(in_paths) > MOSTLY * len(records):  # a file each, and its name dates it
        return named
    found = columns_of_dates(columns, bare_numbers=not varied)
    if not all(_same_years(columns[found[0]], columns[other]) for other in found[1:]):
        raise Question(
            "date", found[0], f"The documents' date could be in {listing(found)}. Set corpus.date to one."
        )
    return sorted(found, key=lambda name: -max(map(len, columns[name][:SAMPLED_CELLS])))[:1] or named


def _same_years(one: list[str], other: list[str]) -> bool:
    def years(cell: str) -> set[int]:
        return {span.middle.year for span in counted_date(cell) or read_date(cell)}

    step = len(one) // SAMPLED_CELLS + 1
    pairs = [pair for pair in zip(one[::step], other[::step], strict=True) if all(pair)]
    return bool(pairs) and all(years(a) == years(b) for a, b in pairs)


@lru_cache(1 << 16)
def _readable(text: str) -> bool:
    return bool(read_date(text) or counted_date(text))


def _dates_in(name: str, columns: TextColumns) -> list[str]:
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
