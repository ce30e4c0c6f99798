"""Dates as people write them. A date is a span of days, as wide as what is known of it."""

import calendar
import re
import unicodedata
from datetime import date
from typing import NamedTuple

LAST_YEAR = 2500  # later "years" are placeholders and slips, such as 9999

_MONTH_NAMES = (
    "january jan januar jänner janvier janv enero ene gennaio januari janeiro",
    "february feb februar février févr febrero febbraio februari fevereiro",
    "march mar märz mär mrz mars marzo maart março marts",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mei maio maj",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug août agosto augustus augusti",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro",
)
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_CLOCK = re.compile(
    r"(?:t|(?<!\d))\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}[sde]t)\b)?(?: ?[+-]\d\d(?::?\d\d)?)?|(?<=\d{8})t\d{4,6}\S*"
)
_OPEN_ENDED = re.compile(r"\b(?:before|after|ante|post|pre|since|until|not|vor|nach|avant|après|b\.? ?c)")
_RANGE = re.compile(r" ?(?:--?|/|\.\.|\b(?:to|and|or|bis)\b) ?")
_THREE = re.compile(r"(\d{1,4}) ?[-/._ ] ?(\d{1,2}) ?[-/._ ] ?(\d{1,4})")


class Span(NamedTuple):
    first: date
    last: date

    @property
    def whole_years(self) -> bool:
        return (self.first.month, self.first.day, self.last.month, self.last.day) == (1, 1, 12, 31)

    @property
    def middle(self) -> date:
        if self.whole_years:
            return date((self.first.year + self.last.year) // 2, 7, 1)
        return self.first + (self.last - self.first) // 2

    def __str__(self) -> str:
        first, last = self
        if self.whole_years:
            return str(first.year) if first.year == last.year else f"{first.year}-{last.year}"
        if self == _calendar(first.year, first.month):
            return first.isoformat()[:7]
        return first.isoformat() if first == last else f"{first}/{last}"


def read_date(text: str) -> list[Span]:
    """The readings of a date: none, one, or day-first and month-first where it could be either."""
    if len(text) > 120:
        return []
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub(r".*\bi\. ?e\.", "", text)  # a cataloguer's correction
    text = re.sub(r"[\[\]()<>~'’\"]|(?<!\d\d)\?|(?<=\d{4})\?", "", _CLOCK.sub(" ", text))
    text = " ".join(re.sub("[‐-―−]", "-", text).split()).strip(" .,;:")
    text = re.sub(r"^(?:circa|ca|c|about|approx|around|between|from|ad)\.? ?(?=\d)", "", text)
    return [] if _OPEN_ENDED.search(text) else _single(text) or _range(text)


def day_first(text: str) -> bool | None:
    """Whether a date such as 25/03/1850 has its day first. None where it proves nothing."""
    found = re.match(r"\s*(\d\d?)[-/._ ]+(\d\d?)[-/._ ]+\d{4}", text)
    if not found or (int(found[1]) > 12) == (int(found[2]) > 12):
        return None
    return int(found[1]) > 12


def _calendar(year: int, month: int = 0, day: int = 0) -> Span | None:
    """A day, or with zeros a month or a year."""
    if not (1 <= year <= LAST_YEAR and 0 <= month <= 12) or (day and not month):
        return None
    if not month:
        return Span(date(year, 1, 1), date(year, 12, 31))
    days = calendar.monthrange(year, month)[1]
    if (month, day) == (2, 29) and year % 100 == 0 and year < 2000:  # a Julian leap day
        day = days
    return Span(date(year, month, day or 1), date(year, month, day or days)) if day <= days else None


def _between(start: Span | None, end: Span | None) -> list[Span]:
    return [Span(start.first, end.last)] if start and end and start.first <= end.first else []


def _years(first: int, count: int) -> list[Span]:
    return _between(_calendar(max(first, 1)), _calendar(first + count - 1))


def _some(*spans: Span | None) -> list[Span]:
    return list(dict.fromkeys(filter(None, spans)))


def _single(text: str) -> list[Span]:
    if found := re.fullmatch(r"([12])[,. ](\d{3})", text):  # a year with a thousands separator
        return _years(int(found[1] + found[2]), 1)
    if found := re.fullmatch(r"(\d\d?)[-/.](\d{4})", text):
        return _some(_calendar(int(found[2]), int(found[1])))
    if found := re.fullmatch(r"(\d{1,4})[.,]0+|(\d{3,4})[.,]\d+|(\d{1,4})", text):
        return _some(_calendar(int(found[1] or found[2] or found[3])))
    if found := re.fullmatch(r"(\d{4})(\d\d)(?:(\d\d)(?:\d{6})?)?(?:\.0)?", text):
        return _some(_calendar(int(found[1]), int(found[2]), int(found[3] or 0)))
    if found := _THREE.fullmatch(text):
        a, b, c = map(int, found.groups())
        if len(found[1]) > 2:
            return _some(_calendar(a, b, c)) if len(found[3]) < 3 else []
        return _some(_calendar(c, b, a), _calendar(c, a, b)) if len(found[3]) > 2 else []
    if found := re.fullmatch(r"(\d{4})[-/_ m](\d\d?)", text):
        return _some(_calendar(int(found[1]), int(found[2])))
    if found := re.fullmatch(r"(\d{1,4}) ?[年년](?: ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号])?)?", text):
        return _some(_calendar(*(int(part or 0) for part in found.groups())))
    if found := re.fullmatch(r"(\d{4})[- _]?q([1-4])|q([1-4])[- /]?(\d{4})", text):
        year, last = int(found[1] or found[4]), 3 * int(found[2] or found[3])
        return _between(_calendar(year, last - 2), _calendar(year, last))
    if found := re.fullmatch(r"(?:the |early |mid[- ]|late )*(\d{2,3})(?:0s|0er|[-ux?]\??)", text):
        return _years(10 * int(found[1]), 10) if len(found[1]) == 3 or text[-1] == "s" else []
    if found := re.fullmatch(r"(\d\d)[-ux?]{2}\??", text):
        return _years(100 * int(found[1]), 100)
    if found := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)[- ]c(?:ent(?:ury)?)?", text):
        return _years(100 * int(found[1]) - 100, 100)
    return _in_words(text)


def _in_words(text: str) -> list[Span]:
    """`3 March 1850`, `March 1850`, or a lone year among other words, as in `London, 1850`."""
    numbers, words = re.findall(r"\d+", text), re.findall(r"[^\W\d_]+", text)
    months = [MONTHS[word] for word in words if word in MONTHS]
    years = [int(number) for number in numbers if len(number) in (3, 4)]
    days = [int(number) for number in numbers if len(number) < 3]
    if len(years) != 1 or len(days) + 1 != len(numbers) or not words:
        return []
    if not months:
        # A day beside a word that may be a month in another language still gives the year.
        return _years(years[0], 1) if years[0] >= 1000 and len(days) < 2 and max([0, *days]) <= 31 else []
    if len(months) > 2 or len(days) > 2 or (len(months) == 2 and len(days) == 1):
        return []
    days = days or [0]
    return _between(_calendar(years[0], months[0], days[0]), _calendar(years[0], months[-1], days[-1]))


def _range(text: str) -> list[Span]:
    if found := re.fullmatch(r"(\d{3,4}) ?[-/] ?(\d\d?)", text):  # 1850-55
        end = found[1][: -len(found[2])] + found[2]
        return _between(_calendar(int(found[1])), _calendar(int(end)))
    for mark in _RANGE.finditer(text):
        halves = text[: mark.start()], text[mark.end() :]
        if all(re.search(r"\d{3}", half) for half in halves):
            starts, ends = map(_single, halves)
            if starts and ends:
                return _some(*_between(starts[0], ends[0]), *_between(starts[-1], ends[-1]))
    return []
