"""Days and spans of days. Python's own dates begin in the year 1, and classical corpora do not."""

import calendar
from datetime import date
from typing import NamedTuple

FIRST_YEAR, LAST_YEAR = -3500, 2500  # writing is no older, and "years" such as 9999 are placeholders
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146097  # after which the Gregorian calendar repeats


class Day(NamedTuple):
    """A day. The year -44 is 44 BCE, as historians and TEI write it."""

    year: int
    month: int
    day: int

    @classmethod
    def from_ordinal(cls, ordinal: int) -> "Day":
        """The day of this number, where 1 is the first day of the year 1."""
        cycles, rest = divmod(ordinal - 1, _CYCLE_DAYS)
        day = date.fromordinal(rest + 1)
        return cls(day.year + cycles * _CYCLE_YEARS, day.month, day.day)

    @property
    def ordinal(self) -> int:
        """The day's number, as Python counts days."""
        cycles, rest = divmod(self.year - 1, _CYCLE_YEARS)
        return date(rest + 1, self.month, self.day).toordinal() + cycles * _CYCLE_DAYS

    @property
    def time(self) -> float:
        """The day's noon, in years."""
        return self.year + (self.ordinal - Day(self.year, 1, 1).ordinal + 0.5) / (
            365 + calendar.isleap(self.year)
        )

    def __str__(self) -> str:
        return f"{padded_year(self.year)}-{self.month:02}-{self.day:02}"


class Span(NamedTuple):
    """A date: a run of days, as wide as what is known of it."""

    first: Day
    last: Day

    @property
    def days(self) -> int:
        """How many days it holds."""
        return self.last.ordinal - self.first.ordinal + 1

    @property
    def whole_years(self) -> bool:
        """Whether it runs from a 1 January to a 31 December."""
        return (*self.first[1:], *self.last[1:]) == (1, 1, 12, 31)

    @property
    def middle(self) -> Day:
        """The day that stands for it. That of whole years is a 1 July."""
        if self.whole_years:
            return Day((self.first.year + self.last.year) // 2, 7, 1)
        return Day.from_ordinal((self.first.ordinal + self.last.ordinal) // 2)

    def __str__(self) -> str:
        first, last = self
        if self.whole_years:
            mark = "/" if first.year < 0 else "-"
            return str(first.year) if first.year == last.year else f"{first.year}{mark}{last.year}"
        if self == span_of(first.year, first.month):
            return str(first)[:-3]
        return str(first) if first == last else f"{first}/{last}"


ALL_TIME = Span(Day(FIRST_YEAR, 1, 1), Day(LAST_YEAR, 12, 31))


def span_of(year: int, month: int = 0, day: int = 0) -> Span | None:
    """A day, or with zeros a month or a year. None if there is no such thing."""
    if not (year and FIRST_YEAR <= year <= LAST_YEAR and 0 <= month <= 12) or (day and not month):
        return None
    if not month:
        return Span(Day(year, 1, 1), Day(year, 12, 31))
    days = calendar.monthrange(year, month)[1]
    if (month, day) == (2, 29) and year % 100 == 0 and year < 2000:  # a Julian leap day
        day = days
    return Span(Day(year, month, day or 1), Day(year, month, day or days)) if day <= days else None


def padded_year(year: int) -> str:
    """A year as it stands before a month: 0850, or -0044."""
    return f"{year:0{4 + (year < 0)}}"
