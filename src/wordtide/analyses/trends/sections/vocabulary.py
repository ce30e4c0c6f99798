"""The trends of the whole vocabulary, as findings, tables and charts."""

from functools import partial

import numpy as np
import pandas as pd

from wordtide.analyses.trends.figures import draw_leaders, leaders_size
from wordtide.analyses.trends.sections import wording
from wordtide.analyses.trends.sections.courses import courses
from wordtide.analyses.trends.sections.results import Results
from wordtide.phrasing import listing, number, percent, plural, quoted
from wordtide.section import Chart, Finding, ResultTable, Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.ends import end_labels
from wordtide.stats.scan.table import (
    FEWEST_IN_GROUP,
    LEVEL,
    ONE_DOCUMENT,
    arrivals,
    leaders,
    stacked,
)

DESCRIBED, DRAWN, LISTED = 3, 4, 25  # of the risers, and of the fallers
TOO_WIDE = 3.0  # if a change of this many times would be missed, "no change" would mislead
LEADER_COLUMNS = [
    *("token", "early_per_million", "late_per_million", "slope", "slope_low", "slope_high", "q"),
    *("shape", "shape_year", "mix"),
]


def trends_section(results: Results) -> Section:
    table, design = results.table, results.design
    tested = int(table["change_p"].notna().sum())
    section = Section("Trends", [_summary(table, design)])
    note = "Slopes are log odds a year. Trends (q < 0.05) come first, by the size of their supported change."
    section.tables.append(ResultTable("trends", "Every word", table, note))
    if tested:
        section.methods = wording.methods(design, tested)
        section.findings.append(wording.what_was_tested(design))
        _add_leaders(section, results)
        _add_cautions(section, table)
        _add_arrivals(section, table, design)
    if design.by:
        _add_groups(section, results, design.by[0])
    if results.concepts:
        members = stacked(results.members, "concept")
        section.tables.append(ResultTable("concepts", "What each member adds to its concept", members))
    return section


def _shortage(table: pd.DataFrame, design: Design) -> str:
    """Why finding no trend in this table would say little, or ''."""
    tested = int(table["change_p"].notna().sum())
    if len(design.years) == 1:
        return "all the documents fall in one period (a shorter time.bin may give more)"
    if not table["count"].any():
        return "no word is frequent enough (see trends.min_count)"
    if not tested:
        return f"no {listing(design.adjust)} has documents from more than one period"
    if design.least_p > LEVEL / tested or table["slope_se"].isna().all():
        return f"{wording.units(design)} cannot single out a word among {tested:,}"
    return ""


def _summary(table: pd.DataFrame, design: Design) -> Finding:
    words = plural(int(table["change_p"].notna().sum()), "word")
    rises, falls = (int((table["trend"] == trend).sum()) for trend in ("rise", "fall"))
    lack = _shortage(table, design)
    if rises + falls:
        text = f"Of {words} tested, {rises:,} rose and {falls:,} fell (q < 0.05)."
        return Finding("change", text + (f" More may have changed: {lack}." if lack else ""), headline=True)
    if lack:
        text = f"The data are too few to show trends: {lack}. This does not mean that nothing changed."
        return Finding("too little data", text, headline=True)
    fold = np.exp(np.minimum((table["slope_high"] - table["slope"]).median() * design.span, np.log(1000)))
    return Finding(
        "no change" if fold < TOO_WIDE else "too little data",
        f"None of the {words} tested has a trend at q < 0.05. That does not show that nothing changed: for a "
        f"typical word, even a {number(fold, 2)}-fold change over the whole corpus "
        "would be within the margin of error.",
        headline=True,
    )


def _add_leaders(section: Section, results: Results) -> None:
    design = results.design
    lists = dict(zip(("risers", "fallers"), leaders(results.table, LISTED), strict=True))
    early, late = end_labels(design)
    standard = wording.standardised(design)
    for name, rows in lists.items():
        for place, row in enumerate(rows.head(DESCRIBED).itertuples()):
            section.findings.append(wording.word_finding(row, design, headline=place == 0))
        if len(rows):
            note = (
                f"Early is {early} and late is {late}{standard}. `mix` names a column that would explain it."
            )
            shown = rows[LEADER_COLUMNS].reset_index(drop=True)
            section.tables.append(ResultTable(name, f"The main {name}", shown, note, prominent=True))
    drawn = [rows.head(DRAWN) for rows in lists.values() if len(rows)]
    if drawn:
        rows = pd.concat(drawn)
        data = courses(rows, results.counts(list(rows["token"])), design)
        grid = [list(part["token"]) for part in drawn]
        caption = (
            f"The main risers and fallers: {listing(map(quoted, rows['token']))}. Dots are rates per "
            f"million{standard}; the line is the logistic fit, with its 95% band."
        )
        section.charts.append(
            Chart("leaders", caption, data, partial(draw_leaders, data, grid), leaders_size(grid))
        )


def _add_cautions(section: Section, table: pd.DataFrame) -> None:
    for column, rows in table[table["mix"] != ""].groupby("mix"):
        text = (
            f"The mix of {column} shifts over time, and would explain most of {plural(len(rows), 'trend')}: "
            f"{listing(map(quoted, rows['token']), 5)}. To measure change within each {column}, add it to "
            "corpus.adjust."
        )
        section.findings.append(Finding("caution", text, headline=len(rows) > 0.25 * table["rank"].count()))
    lopsided = table[table["top_document_share"] > ONE_DOCUMENT].sort_values(
        "count", ascending=False, kind="stable"
    )
    if len(lopsided):
        first = lopsided.iloc[0]
        text = (
            f"{plural(len(lopsided), 'word comes', 'words come')} mostly from one document, such as "
            f"{quoted(first['token'])} ({percent(first['top_document_share'])} from {first['top_document']}). "
            "Such words are kept off the lists of main risers and fallers."
        )
        section.findings.append(Finding("caution", text))
        shown = lopsided[["token", "count", "top_document", "top_document_share"]].reset_index(drop=True)
        section.tables.append(ResultTable("one_document", "Words that come mostly from one document", shown))


def _add_arrivals(section: Section, table: pd.DataFrame, design: Design) -> None:
    kinds = [("new", "first"), ("vanished", "last")]
    for (kind, end), rows in zip(kinds, arrivals(table, design), strict=True):
        note = "Absent for longer than chance would explain. This describes the corpus, not the language."
        section.tables.append(ResultTable(f"{kind}_words", f"{kind.capitalize()} words", rows, note))
        if len(rows):
            dates = zip(rows["token"], rows[f"{end}_period"], strict=True)
            examples = listing((f"{quoted(word)} ({end} seen {date})" for word, date in dates), 4)
            section.findings.append(Finding("result", f"{plural(len(rows), f'{kind} word')}: {examples}."))


def _add_groups(section: Section, results: Results, column: str) -> None:
    design, by_group, differences = results.design, results.by_group, results.differences
    counts, lacking = [], []
    for value, (_, part) in design.groups.items():
        rows = by_group[by_group["group"] == value]
        if (found := int(rows["rank"].count())) or not _shortage(rows, part):
            counts.append(
                f"{found:,} in {value}" + ("" if part.tests_periods else " (few periods: weaker test)")
            )
        else:
            lacking.append(value)
    if counts:
        section.findings.append(Finding("result", f"Trends within each {column}: {listing(counts)}."))
    if lacking:
        text = f"There are too few periods or {design.units} to show trends within {listing(lacking)}."
        section.findings.append(Finding("too little data", text))
    differing = differences[differences["q"] < LEVEL]
    compared = f"of the {plural(len(differences), 'word')} that could be compared"
    if len(differing):
        text = f"The slope differs by {column} for {len(differing):,} {compared} (q < 0.05): "
        section.findings.append(Finding("result", f"{text}{listing(map(quoted, differing['token']), 5)}."))
    elif len(differences):
        section.findings.append(Finding("result", f"No slope was shown to differ by {column}, {compared}."))
    note = (
        f"Welch's test, over the groups that use the word at least {FEWEST_IN_GROUP} times. Each group's slope "
        "is for its own years, so groups from different times can differ for that reason alone."
    )
    section.tables += [
        ResultTable("by_group", f"Trends within each {column}", by_group, "q and rank are within the group."),
        ResultTable("group_differences", f"Whether slopes differ by {column}", differences, note),
    ]
    section.methods.append(f"Slopes were also fitted within each {column}, and compared by Welch's test.")
