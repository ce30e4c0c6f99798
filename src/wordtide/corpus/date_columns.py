"""The columns that are taken for dates when the config names none."""

from collections.abc import Iterable

from wordtide.files.names import fold

_DAYS = "date datum fecha 日期 publicationdate datepublished pubdate published publishedat publishdate"
_MOMENTS = "datetime timestamp createdat createdutc created"
_YEARS = "year jahr année annee año ano anno jaar år rok год 年 年份 publicationyear pubyear"
_RANK = {name: rank for rank, name in enumerate(f"{_DAYS} {_YEARS} {_MOMENTS} decade".split())}


def date_columns(names: Iterable[str]) -> list[str]:
    """Those of the names that mean a document's date, the likeliest first."""
    ranks = {name: _RANK.get(fold(name).removeprefix("text").removeprefix("doc")) for name in names}
    return sorted((name for name in ranks if ranks[name] is not None), key=lambda name: ranks[name] or 0)
