"""What is alike in every figure of a study: the lines that mark its events, and each group's colour."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from wordtide.config.study import Config
from wordtide.errors import UserError
from wordtide.figures.chart import Chart
from wordtide.files.dates import read_date
from wordtide.files.names import fold
from wordtide.files.spans import Day, Span, span_of
from wordtide.files.values import shared


def settings(config: Config) -> Any:
    """All of the config that these depend on, for the `settings` of a task that uses them."""
    return config.events, _named_groups(config)


def event_date(text: str) -> Span:
    """The year, month or day that the user typed. Its first day is the first that is after the event."""
    readings = read_date(text)
    if len(readings) == 1:
        year, month, day = readings[0].first
        if readings[0] in (span_of(year), span_of(year, month), span_of(year, month, day)):
            return readings[0]
    raise UserError(f"'{text}' is not one clear year, month or day. Write it as 2001, 2001-09 or 2001-09-11.")


def position(day: Day, by_year: bool) -> float:
    """Where a day begins on an axis of years. On one that goes `by_year`, 2001 stands for the middle of 2001."""
    return day.time - 0.5 / 365 - 0.5 * by_year


def goes_by_year(period_labels: Iterable[str]) -> bool:
    """Whether these periods are whole years, and not parts of one."""
    return not any("-" in label[1:] for label in period_labels)


def event_marks(config: Config, by_year: bool) -> dict[str, float]:
    """Each event's `position`, by its name."""
    return {name: position(event_date(text).first, by_year) for name, text in config.events.items()}


def with_events(charts: list[Chart], config: Config, by_year: bool) -> list[Chart]:
    """The charts, with the events marked on those whose data have a column `year` or `time`."""
    marks = event_marks(config, by_year)
    return [replace(chart, marks=marks) if {"year", "time"} & {*chart.data} else chart for chart in charts]


def group_styles(config: Config, column: str, cells: Sequence[str]) -> dict[str, int]:
    """Each value's index in `figures.style`, given all of a metadata column with its spellings merged.

    Those that the config names come first, so that they differ, and then the others from the largest down.
    """
    named = [shared(value) for by, value in _named_groups(config) if fold(by) == fold(column)]
    sizes = Counter(cells)

    def rank(value: str) -> tuple[int, bool, int, str]:
        return [*named, shared(value)].index(shared(value)), not value, -sizes[value], value

    return {value: index for index, value in enumerate(sorted(sizes, key=rank))}


def _named_groups(config: Config) -> list[tuple[str, str]]:
    lists = [(each.by, each.groups) for each in config.comparisons.values()]
    return [(by, value) for by, values in [*lists, *(config.trends.by or {}).items()] for value in values]
