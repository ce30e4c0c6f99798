"""The columns that are taken for dates when the config names none."""

from collections.abc import Iterable

from wordtide.files.names import fold

_DAYS = "date datum fecha 日期 publicationdate datepublished pubdate published publishedat publishdate"
_YEARS = "year jahr année annee año ano anno jaar år rok год 年 年份 publicationyear pubyear"
_RANK = {name: rank for rank, name in enumerate(f"{_DAYS} {_YEARS}".split())}
# Beside a date or a year, these may tell when a text was collected.
_LAST_RESORTS = ("createdat", "createdutc", "created", "datetime", "timestamp", "decade")


def date_columns(names: Iterable[str]) -> list[str]:
    """Those of the names that mean a document's date, the likeliest first."""
    plain = {name: fold(name).removeprefix("text").removeprefix("doc") for name in names}
    likely = sorted((name for name in plain if plain[name] in _RANK), key=lambda name: _RANK[plain[name]])
    return likely or [name for resort in _LAST_RESORTS for name in plain if plain[name] == resort][:1]
