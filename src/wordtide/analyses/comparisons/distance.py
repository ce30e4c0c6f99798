"""How far apart the groups' vocabularies are, over time."""

from functools import partial

import numpy as np
import pandas as pd

from wordtide.analyses.comparisons.figures import GROUPS_DRAWN, draw_distance
from wordtide.analyses.comparisons.groups import Comparison, Contrast
from wordtide.corpus.corpus import Corpus
from wordtide.phrasing import date_range, plural, quoted, signed
from wordtide.section import Chart, Finding, ResultTable, Section
from wordtide.stats.scan.contrasts.distance import distance_curve

WORDS = 1000  # the most frequent: they are most of any text, and rarer ones add mostly noise
MEANING = (
    "the mean squared relative difference in their rates, so 0.04 is a typical difference of a fifth. It is corrected "
    "for sample size: between like groups it is zero, and may fall below"
)


def add_distance(section: Section, comparison: Comparison, corpus: Corpus) -> None:
    """Adds the curves' table, and a figure and findings for the first groups."""
    numbers = np.argsort(-corpus.counts.totals, kind="stable")[:WORDS]
    counts, repeats = corpus.counts.by_document(numbers), corpus.repeats.by_document(corpus.counts, numbers)
    curves = [
        distance_curve(counts, comparison.design, contrast.side, repeats).assign(group=contrast.group)
        for contrast in comparison.distinct
    ]
    table = pd.concat([curve for curve in curves if len(curve)] or curves, ignore_index=True)
    table.insert(0, "group", table.pop("group"))
    about = f"Over the {plural(len(numbers), 'most frequent word')}, the distance is {MEANING}."
    section.tables.append(ResultTable("distance", "The distance between vocabularies", table, about))
    drawn = list(table["group"].unique())[:GROUPS_DRAWN]
    section.findings += [
        _finding(table[table["group"] == group], comparison.contrasts[group]) for group in drawn
    ]
    if drawn:
        data, is_pair = table[table["group"].isin(drawn)], len(comparison.contrasts) == 2
        who = f"{quoted(drawn[0])} is from {comparison.contrasts[drawn[0]].other}"
        caption = f"How far {who if len(drawn) == 1 else 'each group is from the others'}, with 95% intervals. {about}"
        drawing = partial(draw_distance, data, None if is_pair else comparison.styles)
        section.charts.append(Chart("distance", caption, data, drawing, (6.5, 2.8)))


def _finding(curve: pd.DataFrame, contrast: Contrast) -> Finding:
    far, near = (curve.loc[at] for at in (curve["distance"].idxmax(), curve["distance"].idxmin()))
    most, least = (
        f"{signed(row['distance'], 2)} in {date_range(row['first'], row['last'])} "
        f"(95% CI {signed(row['low'], 2)} to {signed(row['high'], 2)})"
        for row in (far, near)
    )
    opening = (
        f"The estimated distance between the vocabularies of {quoted(contrast.group)} and {contrast.other} is"
    )
    if len(curve) == 1:
        return Finding("result", f"{opening} {most}.")
    text = f"{opening} greatest at {most}, and least at {least}."
    if far["low"] > near["high"]:
        return Finding("result", text)
    return Finding("unclear", f"{text} Those intervals overlap, so it is not shown to change.")
