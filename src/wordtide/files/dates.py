"""Dates as people write them."""

import re
import unicodedata
from functools import cache

from wordtide.errors import UserError
from wordtide.files.spans import ALL_TIME, Day, Span, span_of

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
    r"(?: ?(?:z|utc|gmt|[a-z]{1,3}[sde]t)\b)?(?: ?[+-]\d\d?(?::?\d\d)?)?|(?<=\d{8})t\d{4,6}\S*"
)
_OPEN_ENDED = re.compile(r"\b(?:before|after|ante|post|pre|since|until|not|vor|nach|avant|après)")
_RANGE = re.compile(r" ?(?:--?|/|\.\.|\b(?:to|and|or|bis)\b) ?")
_BCE = re.compile(
    r" ?(?:(?<![a-z])(?:b\.? ?c(?:\.? ?e)?|v\.? ?chr|av(?:ant|\.)? ?j\.?-? ?c|a\. ?c|до н\.? ?э)\b\.?|公元前)"
)
_CE = re.compile(r"\b(?:a\.? ?d|c\.? ?e|n\.? ?chr)\b\.?")
# Excel's days since 1900, and Unix's seconds, milliseconds, microseconds or nanoseconds since 1970.
_COUNTED = re.compile(r"(?:(\d{5})|(-?\d{9,10})|(-?\d{11,13}|-\d{14})|(\d{13})(?:\d{3}){1,2})(?:[.,]\d+)?")
_EXCEL_EPOCH, _UNIX_EPOCH, _LAST_COUNTED = (
    Day(*day).ordinal for day in ((1899, 12, 30), (1970, 1, 1), (2100, 1, 1))
)
_THREE = re.compile(r"(\d{1,4}) ?[-/._ ] ?(\d{1,2}) ?[-/._ ] ?(\d{1,4})")


def read_date(text: str) -> list[Span]:
    """The readings of a date: none, one, or day-first and month-first where it could be either."""
    if len(text) > 120:
        return []
    text = _tidied(text)
    if text.startswith("-") or _BCE.search(text):
        return _before_our_era(text)
    text = _CE.sub("", text).strip()
    return [] if _OPEN_ENDED.search(text) else _single(text) or _range(text)


def typed_limit(text: str | None) -> Span:
    """The date that a user gave as the first or last to keep. With none, all time."""
    readings = read_date(text) if text else [ALL_TIME]
    if len(readings) != 1:
        raise UserError(f"'{text}' is not a clear date. Write it as 1850, 1850-03, 1850-03-02 or 44 BCE.")
    return readings[0]


def is_bound(text: str) -> bool:
    """Whether this says only what a date is before or after."""
    return bool(_OPEN_ENDED.search(text.lower()))


def counted_date(text: str) -> list[Span]:
    """The day that a number stands for as a spreadsheet's date or a Unix time, if any."""
    found = _COUNTED.fullmatch(text)
    if not found:
        return []
    days, seconds, milliseconds = found[1], found[2], found[3] or found[4]
    number = (
        _EXCEL_EPOCH + int(days) if days else _UNIX_EPOCH + int(seconds or int(milliseconds) // 1000) // 86400
    )
    return [_numbered_day(number)] if 1 <= number <= _LAST_COUNTED else []


@cache
def _numbered_day(number: int) -> Span:
    return Span(day := Day.from_ordinal(number), day)


def with_century(text: str, earliest: int, order: str = "") -> str:
    """A date whose year has two digits, with the first such year from `earliest` on; or nothing if it is no such date.

    The year stands last, or first under the order `ymd` and in a number such as 190304.
    """
    if text[:7].isdecimal() and len(text) > 6:  # at once, as a corpus may have a million Unix times
        return ""
    if len(text) > 40 or (len(text) != 6 and re.search(r"\d{3}", _CLOCK.sub(" ", text.lower()))):
        return ""

    def year(digits: str) -> str:
        return f"{earliest + (int(digits) - earliest) % 100:04}"

    text = _tidied(text).removesuffix(".0")
    if found := re.fullmatch(r"(\d\d)(\d\d)(\d\d)", text):
        text, order = "-".join(found.groups()), order or "ymd"
        if order == "ym":
            return ""
    if re.fullmatch(r"\d\d?", text):
        full = year(text)
    elif found := _THREE.fullmatch(text):
        a, b, c = found.groups()
        first = order == "ymd" or int(a) > 31 or not int(a)
        full = f"{year(a)}-{b}-{c}" if first else f"{a}/{b}/{year(c)}" if len(c) == 2 else ""
    elif found := re.fullmatch(
        r"(\d\d?/|(?:\w+,? )?(?:\d\d?\w*\W*)?([^\W\d]+)\W*(?:\d\d?\w*\W+)?)(\d\d)", text
    ):
        is_month = not found[2] or any(word in MONTHS for word in re.findall(r"[^\W\d]+", text))
        full = found[1] + year(found[3]) if is_month and not (_BCE.search(text) or _CE.search(text)) else ""
    else:
        return ""
    return full if read_date(full) else ""


def day_first(text: str) -> bool | None:
    """Whether a date such as 25/03/1850 has its day first. None where it proves nothing."""
    found = re.match(r"\s*(\d\d?)[-/._ ]+(\d\d?)[-/._ ]+\d{4}", text)
    if not found or (int(found[1]) > 12) == (int(found[2]) > 12):
        return None
    return int(found[1]) > 12


def _tidied(text: str) -> str:
    """In lower case, without the time of day, brackets, marks of doubt and `circa`."""
    text = unicodedata.normalize("NFKC", text).lower()
    text = re.sub(r".*\bi\. ?e\.", "", text)  # a cataloguer's correction
    text = re.sub(r"[\[\]()<>~'’\"]|(?<!\d\d)\?|(?<=\d{4})\?", "", _CLOCK.sub(" ", text))
    text = " ".join(re.sub("[‐-―−]", "-", text).split()).strip(" .,;:")
    return re.sub(r"^(?:circa|ca|c|about|approx|around|between|from)\.? ?(?=-?\d)", "", text)


def _before_our_era(text: str) -> list[Span]:
    """A date or a range that begins BCE. In `450-400 BC` the era is that of both ends."""
    if whole := _one_bce(text):
        return whole
    for mark in _RANGE.finditer(text, 1):
        start, end = text[: mark.start()], text[mark.end() :]
        if mark[0] == "--":
            end = f"-{end}"
        starts = _one_bce(start) or _one_bce(f"{start} bc")
        ends = _one_bce(end) or (_single(_CE.sub("", end).strip()) if _one_bce(start) else [])
        if starts and ends:
            return _between(starts[0], ends[0])
    return []


def _one_bce(text: str) -> list[Span]:
    if found := re.fullmatch(r"-(\d{1,4})(?:[.,]0+)?|-(\d{4})-(\d\d)(?:-(\d\d))?", text):
        return _some(span_of(-int(found[1] or found[2]), int(found[3] or 0), int(found[4] or 0)))
    text, eras = _BCE.subn("", text)
    text = text.strip(" ?年")
    if eras != 1:
        return []
    if found := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)[- ]c(?:ent(?:ury)?)?\.?", text):
        return _between(span_of(-100 * int(found[1])), span_of(99 - 100 * int(found[1])))
    if found := re.fullmatch(r"(\d{1,3}0)s", text):
        return _between(span_of(-int(found[1]) - 9), span_of(-int(found[1])))
    found = re.fullmatch(r"(?:(?:(\d\d?)\w*\.? )?([^\W\d]+)\.?(?: (\d\d?))?,? )?(\d{1,4})", text)
    if not found or (found[2] and found[2] not in MONTHS):
        return []
    return _some(span_of(-int(found[4]), MONTHS.get(found[2], 0), int(found[1] or found[3] or 0)))


def _between(start: Span | None, end: Span | None) -> list[Span]:
    return [Span(start.first, end.last)] if start and end and start.first <= end.first else []


def _years(first: int, count: int) -> list[Span]:
    return _between(span_of(max(first, 1)), span_of(first + count - 1))


def _some(*spans: Span | None) -> list[Span]:
    return list(dict.fromkeys(filter(None, spans)))


def _single(text: str) -> list[Span]:
    if found := re.fullmatch(r"([12])[,. ](\d{3})", text):  # a year with a thousands separator
        return _years(int(found[1] + found[2]), 1)
    if found := re.fullmatch(r"(\d\d?)[-/.](\d{4})", text):
        return _some(span_of(int(found[2]), int(found[1])))
    if found := re.fullmatch(r"(\d{1,4})[.,]0+|(\d{3,4})[.,]\d+|(\d{1,4})", text):
        return _some(span_of(int(found[1] or found[2] or found[3])))
    if found := re.fullmatch(r"(\d{4})(\d\d)(?:(\d\d)(?:\d{6})?)?(?:\.0)?", text):
        return _some(span_of(int(found[1]), int(found[2]), int(found[3] or 0)))
    if found := _THREE.fullmatch(text):
        a, b, c = map(int, found.groups())
        if len(found[1]) > 2:
            return _some(span_of(a, b, c)) if len(found[3]) < 3 else []
        return _some(span_of(c, b, a), span_of(c, a, b)) if len(found[3]) > 2 else []
    if found := re.fullmatch(r"(\d{4})[-/_ m](\d\d?)", text):
        return _some(span_of(int(found[1]), int(found[2])))
    if found := re.fullmatch(r"(\d{1,4}) ?[年년](?: ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일号])?)?", text):
        return _some(span_of(*(int(part or 0) for part in found.groups())))
    if found := re.fullmatch(r"(\d{4})[- _]?q([1-4])|q([1-4])[- /]?(\d{4})", text):
        year, last = int(found[1] or found[4]), 3 * int(found[2] or found[3])
        return _between(span_of(year, last - 2), span_of(year, last))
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
    return _between(span_of(years[0], months[0], days[0]), span_of(years[0], months[-1], days[-1]))


def _range(text: str) -> list[Span]:
    if found := re.fullmatch(r"(\d{3,4}) ?[-/] ?(\d\d?)", text):  # 1850-55
        end = found[1][: -len(found[2])] + found[2]
        return _between(span_of(int(found[1])), span_of(int(end)))
    for mark in _RANGE.finditer(text):
        halves = text[: mark.start()], text[mark.end() :]
        if all(re.search(r"\d{3}", half) for half in halves):
            starts, ends = map(_single, halves)
            if starts and ends:
                return _some(*_between(starts[0], ends[0]), *_between(starts[-1], ends[-1]))
    return []
