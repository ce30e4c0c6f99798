"""Documents' own dates, each as wide as what is known of it, and the side of an event that they lie on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordtide.errors import UserError
from wordtide.files.dates import read_date
from wordtide.files.spans import Day, Span
from wordtide.phrasing import date_range


class Dates(NamedTuple):
    """The distinct `spans`, and which of them each document has."""

    spans: list[Span]
    number: np.ndarray

    @classmethod
    def of(cls, written: Sequence[str]) -> "Dates":
        """From dates as a study's documents have them."""
        known: dict[str, int] = {}
        number = np.array([known.setdefault(text, len(known)) for text in written], int)
        return cls(list(map(_span, known)), number)

    @property
    def by_year(self) -> bool:
        """Whether none says more than its years."""
        return all(span.whole_years for span in self.spans)

    @property
    def times(self) -> np.ndarray:
        """Each document's middle, in years."""
        return np.array([(span.first.time + span.last.time) / 2 for span in self.spans])[self.number]

    def sides(self, event: Span) -> np.ndarray:
        """For each document, -1 if it is before the event's first day, 1 if from then on, and 0 if it may be either."""
        day = event.first
        return np.array([(span.first >= day) - (span.last < day) for span in self.spans], int)[self.number]

    def said(self, chosen: np.ndarray | slice = slice(None)) -> str:
        """From the first date of these documents to their last, as in a sentence."""
        spans = [self.spans[at] for at in np.unique(self.number[chosen])]
        first, last = min(spans), max(spans, key=lambda span: span.last)
        return date_range(_end(first, first.first), _end(last, last.last))

    def hint(self, event: Span) -> str:
        """What to do about the documents whose dates span the event; or '' if there are none."""
        spanning = [span for span in self.spans if span.first < event.first <= span.last]
        if not spanning:
            return ""
        widest = max(spanning, key=lambda span: span.days)
        after = Day.from_ordinal(widest.last.ordinal + 1)
        start, end = (_end(widest, day) for day in (widest.first, after))
        if len(spanning) > 1:
            return "To use them, give them fuller dates."
        return (
            f"They are dated {widest}. To use them, give them fuller dates, or date the event {start} if they all "
            f"come after it, or {end} if they all come before."
        )

    def require_both_sides(self, event: Span, owner: str) -> None:
        """Refuses an event with nothing before it, or nothing after it. `owner` is what has these dates."""
        sides = self.sides(event)
        for side, words in ((-1, "before"), (1, "in or after")):
            if side not in sides:
                hint = (
                    self.hint(event)
                    and f" Some dates span it, and so count for neither side. {self.hint(event)}"
                )
                raise UserError(
                    f"nothing in {owner}, which covers {self.said()}, is dated {words} {date_said(event)}.{hint}"
                )


def date_said(event: Span) -> str:
    """As in a sentence."""
    return date_range(str(event), str(event))


def _span(text: str) -> Span:
    for span in read_date(text):
        if str(span) == text:
            return span
    first, _, last = text.partition("-")  # years of the first century, which read as something else
    return Span(Day(int(first), 1, 1), Day(int(last or first), 12, 31))


def _end(span: Span, day: Day) -> str:
    """A day, with as much detail as the span has."""
    return (
        str(day.year) if span.whole_years else str(day)[:-3] if len(str(span)) < len(str(day)) else str(day)
    )
