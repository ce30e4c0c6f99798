"""The words that mark each group, in a few plain words and a small chart of their observed rates."""

from typing import Any

import numpy as np
import pandas as pd

from wordtide.analyses.comparisons.groups import Comparison
from wordtide.analyses.comparisons.sentences import heyday_and_rest
from wordtide.analyses.subjects import CONTENT, Subjects
from wordtide.figures.sketch import Bar, Bars
from wordtide.phrasing import listing, number, quoted
from wordtide.section import Headline, Verdict

GROUPS, EACH = 2, 2  # named in a headline, and the words of each
CAUTION = "The groups may differ in what they talk about, not in how they say it, and in some eras only."


def marks_headline(
    verdict: Verdict, found: pd.DataFrame, comparison: Comparison, subjects: Subjects, era: np.ndarray
) -> Headline:
    """`found` are the groups' marks, ranked, and then any words that a lone group avoids."""
    if found.empty:
        return Headline(
            "no word is shown to mark a group"
            if verdict == "unclear"
            else "there is too little to compare the groups"
        )
    # A word is named only if the raw rates, which the chart shows, point the same way as the fit.
    plain = found[(found["per_million"] - found["other_per_million"]) * found["log_ratio"] > 0]
    plain = plain[plain["kind"] == CONTENT] if (plain["kind"] == CONTENT).any() else plain
    if plain.empty:
        return Headline("some words mark a group", None, CAUTION)

    def named(row: Any) -> str:
        contrast = comparison.contrasts[row.group]
        parts = heyday_and_rest(row, contrast, subjects.counts([row.token]), era)
        return quoted(row.token) + (f" (mainly in {contrast.dates(parts[0])})" if parts else "")

    first = comparison.contrasts[plain["group"].iloc[0]]
    is_pair = len(comparison.distinct) == 1
    key = [quoted(first.group), first.other] if is_pair else ["the group named", "the others"]
    clauses, bars = [], []
    for (group, is_more), rows in list(plain.groupby(["group", plain["log_ratio"] > 0], sort=False))[:GROUPS]:
        owner = quoted(str(group)) if is_more else first.other
        words = listing(map(named, rows.head(EACH).itertuples()))
        clauses.append(f"{words} {'marks' if len(rows) == 1 else 'mark'} {owner}")
        for row in rows.head(EACH).itertuples():
            rates = [row.per_million, row.other_per_million][:: -1 if is_pair and group != first.group else 1]
            labels = [row.token if is_pair else f"{row.token} ({group})", ""]
            bars += [Bar(labels[side], rate, number(rate), side) for side, rate in enumerate(rates)]
    return Headline("; ".join(clauses), Bars("Uses per million tokens", bars, key), CAUTION)
