"""Reads a corpus's dates together, as what one leaves open the others may settle, and gives each a period."""

import re
from collections import Counter
from datetime import date
from functools import cache
from typing import NamedTuple

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus.dating import periods
from wordtide.corpus.dating.written import RIVALS
from wordtide.errors import Question, UserError
from wordtide.files.dates import counted_date, day_first, is_bound, read_date, with_century
from wordtide.files.spans import Span
from wordtide.phrasing import listing, plural

FEW = 0.1  # of the dates. Fewer bare years of two digits are slips, which the check of stray years names
MANY_UNREAD = 0.05  # of the dates, even if no two are written alike
_BARE = re.compile(r"\d\d?(?:\.0)?")
_SIX_DIGITS = re.compile(r"\d{6}(?:\.0)?")
_PLACEHOLDER = re.compile(r"-1|-9+|[-/. :0]+|[-/. 9]{4,}")
_NUMERALS = re.compile(r"\b[MDCLXVI]{3,}\b|[〇一二三四五六七八九十]|\d")


class Placed(NamedTuple):
    """A date that was read, and its period."""

    date: str
    period: int  # an ordinal
    spread: bool  # whether the date spans several periods, and was put at its middle
    year: int


def placed(tally: Counter[str], corpus: CorpusSettings, time: TimeSettings) -> dict[str, Placed | str]:
    """Each of these dates' place, or the reason that it has none. `tally` says how many documents have each."""
    readings = _readings(tally, corpus)
    if not corpus.skip_unread_dates:
        _check_ways(tally, readings)
    start, end = time.limits()

    @cache
    def place(span: Span) -> Placed | str:
        if periods.too_coarse(span, time.bin):
            return f"date too coarse for time.bin: {span} does not name a {time.bin}"
        middle = span.middle
        if not start <= middle <= end:
            return f"outside time.from and time.to: {span}"
        first, period, last = (periods.ordinal(day, time.bin) for day in (span.first, middle, span.last))
        return Placed(str(span), period, first != last, middle.year)

    def settle(text: str, spans: list[Span]) -> Placed | str:
        if text.startswith(RIVALS):
            return f"more than one date in the path: {text[1:]}. Say which with corpus.fields"
        if not spans:
            misfit = corpus.date_order and read_date(text) and day_first(text) is not None
            return f"no date: '{text[:60]}' {'does not fit corpus.date_order' if misfit else 'is not a date'}"
        if len(spans) == 1:
            return place(spans[0])
        one, other = map(place, spans)
        if isinstance(one, str) and isinstance(other, str):
            return one
        if isinstance(one, str) or isinstance(other, str) or one.period != other.period:
            raise Question(
                "date_order",
                "dmy",
                f"The date '{text}' could be {spans[0]} or {spans[1]}, and its period depends on "
                "which. Set corpus.date_order to dmy (day first) or mdy (month first).",
            )
        return one._replace(date=str(one.year))

    return {"": "no date"} | {text: settle(text, spans) for text, spans in readings.items()}


def _readings(tally: Counter[str], corpus: CorpusSettings) -> dict[str, list[Span]]:
    """What each date may mean, given the others: they show the order of day and month, and whether a long
    number counts days or is a slip."""
    full = _in_full(tally, corpus)
    counted = {text: spans for text in tally if (spans := counted_date(text))}
    if 2 * sum(tally[text] for text in counted) <= tally.total():
        counted = {}
    given = {corpus.date_order == "dmy"} if corpus.date_order in ("dmy", "mdy") else set()
    orders = given or {day_first(full.get(text, text)) for text in tally.keys() - counted} - {None}

    def read(text: str) -> list[Span]:
        if text.startswith(RIVALS) or (given and day_first(text) not in (None, *given)):
            return []
        spans = read_date(text)
        return [spans[0 if True in orders else -1]] if spans and len(orders) == 1 else spans

    readings = {text: counted.get(text) or read(full.get(text, text)) for text in tally}
    before_our_era = [text for text, spans in readings.items() if spans and spans[0].first.year < 0]
    if all(map(_PLACEHOLDER.fullmatch, before_our_era)):  # -99 is how statistics programs say "missing"
        readings |= {text: [] for text in before_our_era}
    return readings


def _in_full(tally: Counter[str], corpus: CorpusSettings) -> dict[str, str]:
    """The dates that lack their century, written with it. Asks for `earliest_year` if that is needed."""
    order = corpus.date_order or ""
    short = [text for text in tally if with_century(text, 1900, order) and not _PLACEHOLDER.fullmatch(text)]
    if not order and any(re.match(r"(?:00|3[2-9]|[4-9]\d)[-/.]\d\d?[-/.]\d\d(?!\d)", text) for text in short):
        order = "ymd"
    if corpus.earliest_year is None:
        short = _doubtful(short, tally)
        if short:
            raise _which_century(max(short, key=lambda text: bool(_SIX_DIGITS.fullmatch(text))))
        return {}
    if any(map(_BARE.fullmatch, short)):  # then these are a century's first year, and no placeholder
        short += [text for text in ("0", "00", "0.0") if text in tally]
    if _are_months(tally):
        short = [text for text in short if not _SIX_DIGITS.fullmatch(text)]
    full = {text: with_century(text, corpus.earliest_year, order) for text in short}
    for text in short:
        if (spans := read_date(full[text])) and spans[0].first.year > date.today().year + 1:
            raise UserError(
                f"With corpus.earliest_year {corpus.earliest_year}, the date '{text}' is in {spans[0].first.year}. "
                "Set an earlier year, or if the year is written first, set corpus.date_order to ymd."
            )
    return full


def _doubtful(short: list[str], tally: Counter[str]) -> list[str]:
    """Without those that the other dates explain: 98 beside 44 BC or 120, and 201203 beside 201303."""
    bare = sum(tally[text] for text in short if _BARE.fullmatch(text))
    if bare and (
        bare < FEW * tally.total()
        or any(
            span.first.year < 1000
            for text in tally.keys() - {*short}
            for span in read_date(text)
            if not _PLACEHOLDER.fullmatch(text)
        )
    ):
        short = [text for text in short if not _BARE.fullmatch(text)]
    if _are_months(tally):
        short = [text for text in short if not _SIX_DIGITS.fullmatch(text)]
    return short


def _are_months(tally: Counter[str]) -> bool:
    """Whether numbers of six digits are years and months: more of them read only so than only as days."""
    numbers = list(filter(_SIX_DIGITS.fullmatch, tally))
    return sum(bool(read_date(text)) - bool(with_century(text, 1900)) for text in numbers) > 0


def _which_century(text: str) -> Question:
    advice = ""
    if _SIX_DIGITS.fullmatch(text) and (month := read_date(text)):
        advice = f" If it means the month {month[0]}, set corpus.date_order to ym instead."
    elif re.match(r"\d\d[-/.]\d\d[-/.]\d\d", text):
        advice = " If the year is written first, also set corpus.date_order to ymd."
    return Question(
        "earliest_year",
        "1950",
        f"The date '{text}' does not give its century. Set corpus.earliest_year: a year of two digits is then "
        f"the first such year from that one on.{advice}",
    )


def _check_ways(tally: Counter[str], readings: dict[str, list[Span]]) -> None:
    """Stops if no date that is written in some way can be read: skipping them would drop a source or an era."""
    unread = [
        text
        for text, spans in readings.items()
        if not spans and _NUMERALS.search(text)
        if not (text.startswith(RIVALS) or is_bound(text) or _PLACEHOLDER.fullmatch(text))
    ]
    read = {_way(text) for text, spans in readings.items() if spans} if unread else set()
    unread = [text for text in unread if _way(text) not in read]
    documents = sum(tally[text] for text in unread)
    ways = Counter(map(_way, unread))
    if max(ways.values(), default=0) > 1 or documents > max(1, MANY_UNREAD * tally.total()):
        examples = listing((f"'{text[:60]}'" for text in unread), 4)
        raise Question(
            "skip_unread_dates",
            "true",
            f"{plural(documents, 'document')} have dates written in a way that cannot be read: {examples}. Write "
            "them as 1850 or 1850-03-02, or name another column with corpus.date. To leave those documents "
            "out, set corpus.skip_unread_dates to true.",
        )


def _way(text: str) -> str:
    """How a date is written: its punctuation, and where its words, long numbers and short numbers stand."""
    return re.sub(r"\d", "9", re.sub(r"(?<!\d)\d\d?(?!\d)", "_", re.sub(r"[^\W\d_]+", "a", text)))
