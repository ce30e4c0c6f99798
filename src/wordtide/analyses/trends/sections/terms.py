"""A section for each term that the study names: its verdict, its course, and the textbook analysis."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.trends.figures import draw_groups, draw_term, draw_textbook
from wordtide.analyses.trends.sections import wording
from wordtide.analyses.trends.sections.courses import courses
from wordtide.analyses.trends.sections.results import Results
from wordtide.phrasing import evidence, listing, number, percent, quoted
from wordtide.section import Chart, Finding, ResultTable, Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.table import LEVEL, stacked
from wordtide.stats.scan.tally import Tally
from wordtide.stats.scan.textbook.permutation import permuted_slopes

GROUPS_DRAWN = 5
BINS = 40
GROUP_COLUMNS = [
    *("group", "count", "per_million", "slope", "slope_low", "slope_high"),
    *("p", "q", "test", "status"),
]


def term_sections(results: Results, names: list[str]) -> dict[str, Section]:
    """`names` are the terms and the concepts."""
    if not (names := list(dict.fromkeys(names))):
        return {}
    design, counts = results.design, sparse.csc_array(results.counts(names))
    rows = results.table.set_index("token", drop=False).loc[names]
    by_period = Tally.of(counts, design).by_period
    slopes = permuted_slopes(by_period / design.tokens, design.years, design.permutations, design.seed)
    sections = {}
    for place, row in enumerate(rows.itertuples()):
        section = Section(row.token, [wording.word_finding(row, design, headline=True)])
        sections[row.token] = section
        if not row.count:
            continue
        section.charts.append(_trend_chart(rows.iloc[[place]], counts[:, [place]], design))
        if len(design.years) > 1:
            section.charts.append(_textbook_chart(row, by_period[place], slopes[place], design))
        if row.token in results.concepts:
            _add_members(section, results.members[row.token])
    if design.by:
        _add_groups(sections, results, counts, design.by[0])
    return sections


def _trend_chart(row: pd.DataFrame, counts: sparse.csc_array, design: Design) -> Chart:
    term, data = row["token"].iloc[0], courses(row, counts, design)
    standard = wording.standardised(design)
    caption = (
        f"{quoted(term)} per million tokens{standard}. Larger dots stand for more text. The line is the "
        "logistic fit, with its 95% band."
    )
    return Chart("trend", caption, data, partial(draw_term, data), (6.5, 3.0))


def _textbook_chart(row: Any, counts: np.ndarray, slopes: np.ndarray, design: Design) -> Chart:
    years, probabilities = design.years, counts / design.tokens
    panels = {
        "count": pd.DataFrame({"x": years, "y": counts, "period": design.documents.periods.label}),
        "probability": pd.DataFrame({"x": years, "y": probabilities}),
        "line": pd.DataFrame({"x": years[[0, -1]], "y": row.ols_intercept + row.ols_slope * years[[0, -1]]}),
        "probability histogram": _histogram(probabilities, int(np.clip(np.sqrt(len(years)), 10, BINS))),
    }
    intercepts = probabilities.mean() - slopes * years.mean()
    for name, permuted, observed in (
        ("slope", slopes, row.ols_slope),
        ("intercept", intercepts, row.ols_intercept),
    ):
        panels[f"{name} histogram"] = _histogram(permuted, BINS)
        panels[f"{name} inner 95%"] = pd.DataFrame({"x": np.percentile(permuted, [2.5, 97.5])})
        panels[f"{name} observed"] = pd.DataFrame({"x": [observed]})
    data = stacked(panels, "series")
    fit = "" if np.isnan(row.ols_p) else f", r² {number(row.ols_r2, 2)}, {evidence(row.ols_p)}"
    caption = (
        f"The textbook analysis of {quoted(row.token)}: counts, probabilities with their least-squares line "
        f"(slope {number(row.ols_slope)} a year{fit}), a histogram of the probabilities, and the slopes and "
        f"intercepts of {design.permutations:,} shufflings of the periods ({evidence(row.ols_perm_p)}). These "
        "tests take periods to be independent and equally reliable, so they find too many trends."
    )
    return Chart("textbook", caption, data, partial(draw_textbook, panels), (6.5, 4.4), prominent=False)


def _histogram(values: np.ndarray, bins: int) -> pd.DataFrame:
    """A row a bar, from `x` to `x_end`."""
    low, high = values.min(), values.max()
    pad = 0.0 if high - low > 1e-9 * abs(high) else abs(high) / 100 or 1e-6
    heights, edges = np.histogram(values, bins, (low - pad, high + pad))
    return pd.DataFrame({"x": edges[:-1], "x_end": edges[1:], "y": heights})


def _add_members(section: Section, members: pd.DataFrame) -> None:
    ranked = members.sort_values("count", ascending=False, kind="stable")
    shares = listing(f"{quoted(row.member)} {percent(row.share)}" for row in ranked.itertuples())
    section.findings.append(Finding("result", f"The concept's count is made up of {shares}."))
    section.tables.append(ResultTable("members", "What each member adds", members))


def _add_groups(
    sections: dict[str, Section], results: Results, counts: sparse.csc_array, column: str
) -> None:
    by_group, groups, differences = (
        results.by_group,
        results.design.groups,
        results.differences.set_index("token"),
    )
    by_group = by_group[by_group["token"].isin(list(sections)) & (by_group["count"] > 0)]
    for place, (term, section) in enumerate(sections.items()):
        rows = by_group[by_group["token"] == term]
        if rows.empty:
            continue
        section.tables.append(ResultTable("groups", f"Within each {column}", rows[GROUP_COLUMNS]))
        rows = rows.nlargest(GROUPS_DRAWN, "count")
        parts = {
            value: courses(rows.iloc[[index]], counts[:, [place]][groups[value][0]], groups[value][1])
            for index, value in enumerate(rows["group"])
        }
        data = stacked(parts, "group")
        caption = f"{quoted(term)} per million tokens by {column}, with logistic fits, for {listing(parts)}."
        section.charts.append(Chart("groups", caption, data, partial(draw_groups, data), (6.5, 3.0)))
        if term in differences.index:
            test = differences.loc[term]
            figure = evidence(test["q"], "q")
            text = (
                f"Its slope differs by {column} ({figure}): highest for {test['highest_group']}, and lowest "
                f"for {test['lowest_group']}."
                if test["q"] < LEVEL
                else f"Its slope was not shown to differ by {column} ({figure})."
            )
            section.findings.append(Finding("result", text))
