"""The columns that are taken for dates when the config names none: by their names, or else by what they hold."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from wordtide.files.dates import counted_date, read_date, with_century
from wordtide.files.names import fold

_DAYS = "date datum fecha 日期 publicationdate datepublished pubdate published publishedat publishdate"
_YEARS = "year jahr année annee año ano anno jaar år rok год 年 年份 publicationyear pubyear py"
_RANK = {name: rank for rank, name in enumerate(f"{_DAYS} {_YEARS}".split())}
# Beside a date or a year, these may tell when a text was collected.
_LAST_RESORTS = ("createdat", "createdutc", "created", "datetime", "timestamp", "decade")
_OF_SOMETHING_ELSE = re.compile(
    "birth|born|death|died|^dob$|retriev|load|scrap|crawl|fetch|access|updat|modif|edited|export|digiti|pagedate"
    "|^user|joined|founded"
)
_OF_TIME = re.compile("date|time|year|stamp|epoch|utc|creat|publi|posted|written|^sent|^ts$")
_OF_AMOUNTS = re.compile(
    r"[a-z]I[dD]$|(?i:(?:^|[\W_])(?:id|no|nr|n)$|count|word|token|length|page|score|num|size)"
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
SAMPLED_CELLS = 200  # enough to tell a share to within about 7 points
MOSTLY = 0.8  # of a column's filled cells, which leaves room for n.d. and its like
FIRST_UNIX_YEAR = 1985  # earlier "times" are likelier to be the serial numbers of users and posts


def date_columns(names: Iterable[str]) -> list[str]:
    """Those of the names that mean a document's date, the likeliest first."""
    plain = {name: fold(name).removeprefix("text").removeprefix("doc") for name in names}
    likely = sorted((name for name in plain if plain[name] in _RANK), key=lambda name: _RANK[plain[name]])
    resort = next((resort for resort in _LAST_RESORTS if resort in plain.values()), None)
    return likely or [name for name in plain if plain[name] == resort]


def columns_of_dates(columns: Mapping[str, Sequence[str]], bare_numbers: bool = True) -> list[str]:
    """The columns that hold dates, whatever they are called, but for those named as births, downloads and the like.

    Plain numbers that could be years or Unix times count under a name that speaks of time, and with `bare_numbers`
    under any name but that of an id or an amount. Plain years yield to a column of fuller dates.
    """
    full: list[str] = []
    years: list[str] = []
    for name, cells in columns.items():
        filled = sampled(cells)
        if _OF_SOMETHING_ELSE.search(fold(name)) or sum(map(_is_date, filled)) <= MOSTLY * len(filled):
            continue
        of_time = _OF_TIME.search(fold(name))
        if sum(bool(_NUMBER.fullmatch(cell)) for cell in filled) < len(filled) / 2:
            full.append(name)
        elif of_time or (bare_numbers and not _OF_AMOUNTS.search(name)):
            (full if of_time and len(filled[0]) > len("1850.0") else years).append(name)
    return full or years


def sampled(cells: Sequence[str]) -> list[str]:
    """Some filled cells, from all over a column."""
    return [cell for cell in cells[:: len(cells) // SAMPLED_CELLS + 1] if cell]


def _is_date(cell: str) -> bool:
    """Stricter than reading a date, which would also take a title with a year in it, or a page number."""
    this_year = date.today().year
    if re.fullmatch(r"\d{9,13}(?:\.\d+)?", cell):
        return any(FIRST_UNIX_YEAR <= span.first.year <= this_year for span in counted_date(cell))
    if re.fullmatch(r"\d\d?([-/.])\w{1,4}\1\d\d(?:,? \d\d?:.*)?", cell):
        cell = with_century(cell, 1900) or cell
    words = re.findall(r"[^\W\d_]{2,}", cell)
    if len(words) > 4 or (words and len(re.findall(r"\d+", cell)) == 1 and not _is_month_or_era(cell)):
        return False
    return any(
        span.last.year <= this_year + 1 and (span.first.year >= 1000 or bool(words))
        for span in read_date(cell)
    )


def _is_month_or_era(cell: str) -> bool:
    """Whether the words beside a lone number belong to the date, as in `March 1850` and `44 BC`."""
    return any(not span.whole_years or span.first.year < 0 for span in read_date(cell)) or cell.startswith(
        "ca"
    )
