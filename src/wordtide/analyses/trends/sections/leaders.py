"""The ranked lists of a scan: a table of each, a finding for its first rows, and figures of their courses."""

from functools import partial

import numpy as np
import pandas as pd

from wordtide.analyses.trends.figures import draw_grid
from wordtide.analyses.trends.sections.courses import WordCourse, courses
from wordtide.analyses.trends.sections.kinds import ORDER, apart, other_kinds
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.sentences import course_finding, figure_key
from wordtide.figures.axes import grid_size
from wordtide.phrasing import listing, quoted
from wordtide.section import Chart, Finding, ResultTable, Section
from wordtide.stats.scan.table import ONE_DOCUMENT, leaders

LISTED, DRAWN = 25, 4  # risers and fallers in a screen of rows; panels in a figure's width
DESCRIBED_TRENDS, DESCRIBED_CHANGES = 3, 2
RATES = ["early_per_million", "late_per_million"]
TREND_COLUMNS = ["slope", "slope_low", "slope_high", "q", "shape", "shape_year", "mix"]
CHANGE_COLUMNS = ["count", "change_q", "shape", "shape_detail", "shape_year_low", "shape_year_high"]
TITLES = {
    "risers": "The main risers",
    "fallers": "The main fallers",
    "peaks": "Peaks, and jumps that fade",
    "steps": "Steps with no lasting trend shown",
    "episodes": "Words that come in episodes",
    "other_changes": "Other changes",
}
SHAPES = {"peaks": ["peak", "jump"], "steps": ["step"], "episodes": ["episodes"]}


def add_leaders(section: Section, results: Results) -> None:
    """Adds the risers and fallers, the words that changed otherwise, and those that follow the mix."""
    table, design, note = results.table, results.design, results.ends_note
    rates = RATES + [f"raw_{name}" for name in RATES] * bool(design.adjust)

    risers, fallers = (apart(rows, LISTED) for rows in leaders(table, len(table)))
    trends = {"risers": risers, "fallers": fallers}
    changes = other_changes(table)
    for lists, columns in ((trends, TREND_COLUMNS), (changes, CHANGE_COLUMNS)):
        for name, rows in lists.items():
            shown = rows[["token", *rates, *columns, "kind"]].reset_index(drop=True)
            section.tables.append(ResultTable(name, TITLES[name], shown, f"{ORDER} {note}", len(rows) > 0))
    for course, place in drawn(section, "leaders", trends, results):
        section.findings += [course_finding(course, has_headline=place == 0)] * (place < DESCRIBED_TRENDS)
    for verb, rows in (("rises", risers), ("falls", fallers)):
        if others := other_kinds(rows):
            section.findings.append(Finding("result", f"The main {verb} of other kinds: {others}."))
    firsts = {rows.index[0]: rows["token"].iloc[0] for rows in changes.values() if len(rows)}
    for course, place in drawn(section, "changes", changes, results):
        has_headline = course.row.token == firsts[min(firsts)]
        section.findings += [course_finding(course, has_headline)] * (place < DESCRIBED_CHANGES)
    mixed = table.loc[table["verdict"] == "mix", ["token", *rates, "q", "trend", "mix"]].reset_index(
        drop=True
    )
    section.tables.append(ResultTable("mix", "Trends that cannot be told from the shifting mix", mixed, note))


def other_changes(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The rows that changed with no lasting trend, by shape, but for those that come mostly from one document."""
    rows = table[(table["verdict"] == "changed") & (table["top_document_share"] <= ONE_DOCUMENT)]
    # A change counts for more the more texts it is in, or the passing topics of single periods would lead.
    order = np.argsort(-rows["change_size"] * np.log(rows["documents"]), kind="stable")
    rows = apart(rows.iloc[order]).reset_index()
    kind = (
        rows["shape"]
        .map({shape: name for name, shapes in SHAPES.items() for shape in shapes})
        .fillna("other_changes")
    )
    return {name: rows[kind == name] for name in [*SHAPES, "other_changes"]}


def drawn(
    section: Section, name: str, lists: dict[str, pd.DataFrame], results: Results
) -> list[tuple[WordCourse, int]]:
    """Adds a figure with a row for each list. Gives the courses in it, each with its place in its list."""
    lists = {kind.replace("_", " "): rows.head(DRAWN) for kind, rows in lists.items() if len(rows)}
    if not lists:
        return []
    rows, grid = pd.concat(lists.values()), [list(part["token"]) for part in lists.values()]
    found = courses(rows, results.counts(list(rows["token"])), results.design)
    data = pd.concat([course.frame() for course in found], ignore_index=True)
    named = listing(
        f"{kind} ({', '.join(map(quoted, words))})" for kind, words in zip(lists, grid, strict=True)
    )
    caption = f"A row each for the main {named}. {figure_key(found)}"
    section.charts.append(Chart(name, caption, data, partial(draw_grid, data, grid), grid_size(grid)))
    return list(zip(found, (place for words in grid for place in range(len(words))), strict=True))
