"""Records whose lines begin with short tags: RIS, MEDLINE, the Web of Science, EndNote and Factiva's fields."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from wordtide.corpus.model import TEXT_FROM
from wordtide.corpus.readers.records.rows import NamedCells
from wordtide.files.dates import read_date

PREAMBLE = 2000  # letters that a provider may put before the first record


class _Style(NamedTuple):
    sign: str  # how such a file's first record begins
    tag: str  # a line that begins a field. Any other line continues one
    first: str  # the tags that begin a record
    text: str  # the tags of its text
    dates: str  # the tags that date it, the best first. Others are the dates of indexing and download
    names: dict[str, str]  # each column, and the tags that may fill it


_FACTIVA = "SE HD BY CR WC PD ET SN SC ED PG VOL LA CY LP TD CT RF ART CO IN NS RE IPC IPD PUB AN CLM NGC GC"
_STYLES = (
    _Style(
        r"PMID- +\d+\s+[A-Z]{2,4} *- ", r"([A-Z][A-Z0-9 ]{3})-(?: |$)", "PMID", "AB", "DP",
        {"id": "PMID", "title": "TI BTI", "author": "FAU AU", "publication": "JT TA", "language": "LA", "type": "PT"},
    ),
    _Style(
        r"TY {1,2}- +\w+\s+[A-Z][A-Z0-9] {1,2}-", r"([A-Z][A-Z0-9]) {1,2}-(?: |$)", "TY", "AB N2", "PY Y1 DA",
        {"title": "TI T1", "author": "AU A1", "publication": "JF T2 JO JA", "language": "LA", "type": "TY"},
    ),
    _Style(
        r"PT [A-Z] *[\r\n]+[A-Z][A-Z0-9] ", r"([A-Z][A-Z0-9])(?: |$)", "PT", "AB", "PY EA",
        {"id": "UT", "title": "TI", "author": "AF AU", "publication": "SO", "language": "LA", "type": "DT"},
    ),
    _Style(
        r"%0 [^\r\n]+\s+%\w ", r"%(\S)(?: |$)", "0", "X", "D",
        {"title": "T", "author": "A", "publication": "J B", "language": "G", "type": "0"},
    ),
    _Style(
        r"HD\s(?s:.{1,600}?)[\r\n] *WC\s+[\d,.]+ \w+\s+PD\s",
        rf" *({'|'.join(_FACTIVA.split())})(?:\s|$)", "SE HD", "LP TD", "PD",
        {"title": "HD", "author": "BY", "publication": "SN", "language": "LA", "section": "SE"},
    ),
)  # fmt: skip
_SIGNS = re.compile(r"\n *(?=[PT%H][MYT0D])(?:" + "|".join(f"({style.sign})" for style in _STYLES) + ")")


def citations(text: str) -> Iterator[NamedCells] | None:
    """A row for each record, or None if the text is not of this kind."""
    sign = _SIGNS.search("\n" + _as_typed(text[:PREAMBLE]).replace("\r", "\n"))
    if not sign:
        return None
    style = _STYLES[(sign.lastindex or 1) - 1]
    return (_row(fields, style) for fields in _records(text, style))


def _as_typed(text: str) -> str:
    """Without the fixed spaces and long dashes that a word processor puts into tags."""
    return text.replace("\xa0", " ").replace("–", "-").replace("—", "-")


def _records(text: str, style: _Style) -> Iterator[dict[str, list[list[str]]]]:
    """Each record's fields. A tag may come several times, with several lines each time."""
    tagged, firsts = re.compile(style.tag), style.first.split()
    fields: dict[str, list[list[str]]] = {}
    lines: list[str] = []
    for line in io.StringIO(text, newline=None):
        line = line.rstrip().lstrip("\ufeff")  # files joined end to end keep their marks
        found = tagged.match(_as_typed(line))
        if not found:
            lines.append(line.strip())
            continue
        tag, lines = found[1].strip(), [line[found.end() :].strip()]
        if tag in firsts and (tag in fields or fields.keys() - firsts):
            yield fields
            fields = {}
        if fields or tag in firsts:
            fields.setdefault(tag, []).append(lines)
    if fields:
        yield fields


def _row(fields: dict[str, list[list[str]]], style: _Style) -> NamedCells:
    def value(tag: str, between: str = " ") -> str:
        return "; ".join(between.join(filter(None, lines)) for lines in fields.get(tag, []))

    # RIS writes 2014/03/02/note, with any part empty.
    written = [re.sub(r"(?<=\d)/+(?:\D.*)?$", "", value(tag)) for tag in style.dates.split()]
    dated = [(spans[0], date) for date in written if (spans := read_date(date))]
    finer = [
        date for span, date in dated if span.first.year == dated[0][0].first.year and not span.whole_years
    ]
    texts = ("\n".join(lines).strip() for tag in style.text.split() for lines in fields.get(tag, []))
    row = {
        name: next(filter(None, (value(tag, "; " if name == "author" else " ") for tag in tags.split())), "")
        for name, tags in style.names.items()
    }
    return row | {
        "date": next(
            filter(None, [*finer, *(date for _, date in dated), *map(_year_in, written), *written]), ""
        ),
        TEXT_FROM: "each article's body" if "TD" in style.text else "each record's abstract",
        "text": "\n\n".join(dict.fromkeys(texts)),
    }


def _year_in(date: str) -> str:
    """Of an issue's date such as `2017 Dec 28-2018 Jan 3`."""
    return found[0] if (found := re.search(r"(?<!\d)\d{4}(?!\d)", date)) else ""
