"""An event's findings in a few plain words, each with a small chart of the blocks that were tested."""

from typing import Any

import pandas as pd
from scipy import sparse

from wordtide.analyses.events.dates import date_said
from wordtide.analyses.events.sentences import is_brief, is_early
from wordtide.analyses.events.split import EventSplit
from wordtide.analyses.marks import position
from wordtide.figures.sketch import Timeline, Trace, points
from wordtide.phrasing import listing, quoted
from wordtide.section import Headline, Verdict
from wordtide.stats.scan.rows import MILLION

NAMED = 3
BLOCKS_SHOWN = 12  # on each side: enough for the running trend, while the step can still be seen
CAUTION = "A step at a date does not show what caused it, nor that it lasted."


def leading_steps(found: pd.DataFrame) -> pd.DataFrame:
    """The first of these ranked rows that step one way, of those whose rates nearest the date show it there."""
    move = found["just_after_per_million"] - found["just_before_per_million"]
    plain = found[(move * (found["fold"] - 1) > 0) & ~is_early(found)]
    is_up = plain["fold"] > 1
    return plain[is_up == is_up.iloc[0]].head(NAMED) if len(plain) else plain


def steps_headline(leaders: pd.DataFrame, counts: sparse.csc_array, split: EventSplit) -> Headline:
    """For the rows of `leading_steps`, with their columns of counts."""
    way = "up" if leaders["fold"].iloc[0] > 1 else "down"
    text = f"{listing(map(quoted, leaders['token']))} stepped {way} at {date_said(split.event)}"
    series = split.series(list(leaders.itertuples()), counts)
    return Headline(text, _sketch("Uses per million tokens", series, split, is_share=False), CAUTION)


def share_headline(
    name: str, row: Any, verdict: Verdict, series: pd.DataFrame, split: EventSplit
) -> Headline:
    """For a form of the set of this name. `series` is that of all its forms."""
    share, date = f"the share of {quoted(row.token)} in the set {quoted(name)}", date_said(split.event)
    how = "though much of the move came earlier" if is_early(row) else "against its running trend"
    text = {
        "change": f"{share} stepped {'up' if row.fold > 1 else 'down'} at {date}, "
        + ("but only briefly" if is_brief(row) else how),
        "no change": f"{share} took no step that matters at {date}",
    }.get(verdict, f"it is unclear whether {share} stepped at {date}")
    sketch = _sketch(f"Share of {quoted(row.token)}", series[series["token"] == row.token], split, True)
    size = abs(row.just_after_per_million - row.just_before_per_million) / MILLION
    return Headline(text, sketch, CAUTION, size, is_minor=verdict != "change")


def _sketch(title: str, series: pd.DataFrame, split: EventSplit, is_share: bool) -> Timeline:
    sides = series.groupby(["token", "side"], sort=False)
    away = sides.cumcount().where(series["side"] == "after", sides.cumcount(ascending=False))
    series = series[away < BLOCKS_SHOWN]
    traces = [
        Trace(str(token), points(rows["year"], rows["per_million"] / (MILLION if is_share else 1)))
        for token, rows in series.groupby("token", sort=False)
    ]
    ends = series["dates"].iloc[0], series["dates"].iloc[-1]
    return Timeline(title, traces, ends, is_share, position(split.event.first, split.dates.by_year))
