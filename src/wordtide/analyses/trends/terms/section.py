"""A section for each term that the study names: its verdict, its course, and the textbook analysis."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from wordtide.analyses.accents import other_accents
from wordtide.analyses.trends.figures import draw_groups, draw_term, draw_textbook
from wordtide.analyses.trends.sections.courses import courses
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.sentences import course_finding, figure_key, standardised
from wordtide.analyses.trends.terms.makeup import Makeup
from wordtide.analyses.trends.terms.parts import add_parts
from wordtide.analyses.trends.terms.productivity import add_productivity
from wordtide.phrasing import evidence, listing, number, percent, plural, quoted
from wordtide.section import Chart, Finding, ResultTable, Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.table import LEVEL, stacked
from wordtide.stats.scan.tally import Tally
from wordtide.stats.scan.textbook.permutation import permuted_slopes

GROUPS_DRAWN = 5  # more curves cannot be told apart
BINS = 40  # of a histogram
UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]+"
)  # a program chose where its words end
IN_GROUPS = {
    "rise": "it rose in",
    "fall": "it fell in",
    "changed": "it changed with no lasting direction shown in",
    "mix": "the shifting mix of texts may contribute to its trend in",
    "steady": "it held steady in",
    "unclear": "a change is neither shown nor ruled out in",
}
GROUP_COLUMNS = [
    *("group", "count", "per_million", "verdict", "slope", "slope_low", "slope_high"),
    *("p", "q", "change_q", "test", "status"),
]


def term_sections(results: Results, makeups: dict[str, Makeup]) -> dict[str, Section]:
    """For the terms and the concepts, by name."""
    if not (names := results.terms):
        return {}
    design, counts = results.design, sparse.csc_array(results.counts(names))
    rows = results.table.set_index("token", drop=False).loc[names]
    by_period = Tally.of(counts, design).by_period
    slopes = permuted_slopes(by_period / design.tokens, design.middles, design.permutations, design.seed)
    sections, accents = {}, other_accents(names, results.table["token"], results.counts)
    for place, course in enumerate(courses(rows, counts, design)):
        row = course.row
        section = sections[row.token] = Section(row.token, [course_finding(course, has_headline=True)])
        section.findings += _among_the_terms(row, results)
        section.findings += accents[row.token]
        section.findings += _longer_words(row, results)
        members = len(results.concepts.get(row.token, [row.token]))
        if row.count and row.token in results.concepts:
            _add_members(section, results.members[row.token], results.ends_note)
        if makeup := makeups.get(row.token):
            add_parts(section, course, makeup, members)
        if not row.count:
            continue
        data, caption = course.frame(), f"{quoted(row.token)} over time. {figure_key([course])}"
        section.charts.append(Chart("trend", caption, data, partial(draw_term, data), (6.5, 3.0)))
        if len(design.years) > 1:
            section.charts.append(_textbook_chart(row, by_period[place], slopes[place], design))
        if makeup:
            add_productivity(section, makeup, design)
        if design.by:
            _add_groups(section, results, counts[:, [place]], design.by[0])
    return sections


def _among_the_terms(row: Any, results: Results) -> list[Finding]:
    """A trend that the correction for the whole vocabulary hides, and that for the terms alone does not."""
    if not row.term_q < LEVEL <= row.q:
        return []
    tested = int(results.table["term_q"].count())
    chosen, among = ("this term was", "for it alone")
    if tested > 1:
        chosen, among = "the terms were", f"among the {tested:,} terms alone"
    text = (
        f"{quoted(row.token)} {'rose' if row.slope > 0 else 'fell'} on the whole ({evidence(row.term_q, 'term_q')}, "
        f"{among}), but that holds only if {chosen} chosen before the data were seen"
    )
    scanned = results.scanned["trends"].set_index("token").loc[row.token]
    if scanned["mix"] and not scanned["mix_p"] < LEVEL:
        text += f". Even then, it cannot be told from the shifting mix of {scanned['mix']}"
    return [Finding("result", text + ".")]


def _longer_words(row: Any, results: Results) -> list[Finding]:
    """A caution where the cutting of unspaced text into words hides a tenth or more of a term in compounds."""
    if not UNSPACED.fullmatch(row.token) or row.token in results.concepts:
        return []
    table = results.table.sort_values("count", ascending=False, kind="stable")
    longer = {
        token: count
        for token, count in zip(table["token"].tolist(), table["count"].tolist(), strict=True)
        if row.token in token and UNSPACED.fullmatch(token) and token not in (row.token, *results.concepts)
    }
    if (total := sum(longer.values())) < max(row.count / 10, 1):
        return []
    text = (
        f"{quoted(row.token)} is counted only where it was cut as a word of its own. It also occurs at least "
        f"{plural(total, 'time')} inside longer words: {listing(map(quoted, longer), 4)}. To count those too, ask for "
        f"{quoted(f'*{row.token}*')}."
    )
    return [Finding("caution", text, gravity=2 * (total > row.count))]


def _textbook_chart(row: Any, counts: np.ndarray, slopes: np.ndarray, design: Design) -> Chart:
    years, probabilities = design.middles, counts / design.tokens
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
        f"The textbook analysis of {quoted(row.token)}: counts, raw probabilities with their least-squares line "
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


def _add_members(section: Section, members: pd.DataFrame, note: str) -> None:
    ranked = members.sort_values("count", ascending=False, kind="stable")
    shares = listing(f"{quoted(row.member)} {percent(row.share)}" for row in ranked.itertuples())
    if len(members) > 1:
        section.findings.append(Finding("result", f"The concept's count is made up of {shares}."))
    section.tables.append(ResultTable("members", "What each member adds", members, note))


def _add_groups(section: Section, results: Results, counts: sparse.csc_array, column: str) -> None:
    term, by_group, design = section.title, results.by_group, results.design
    rows = by_group[(by_group["token"] == term) & (by_group["count"] > 0)]
    if rows.empty:
        return
    section.tables.append(ResultTable("groups", f"Within each {column}", rows[GROUP_COLUMNS]))
    named = {phrase: rows.loc[rows["verdict"] == verdict, "group"] for verdict, phrase in IN_GROUPS.items()}
    verdicts = "; ".join(f"{phrase} {listing(groups)}" for phrase, groups in named.items() if len(groups))
    section.findings.append(Finding("result", f"Within each {column}, {verdicts}."))
    parts = {}
    for value in rows.nlargest(GROUPS_DRAWN, "count")["group"]:
        documents, part = design.groups[value]
        parts[value] = courses(rows[rows["group"] == value], counts[documents], part)[0].frame()
    data = stacked(parts, "group")
    caption = (
        f"{quoted(term)} per million tokens by {column}{standardised(design)}, for {listing(parts)}. Each line is "
        "the logistic fit where that describes the group's course, and otherwise a curve that follows it."
    )
    section.charts.append(
        Chart("groups", caption, data, partial(draw_groups, data, results.styles), (6.5, 3.0))
    )
    for test in results.differences[results.differences["token"] == term].itertuples():
        figure = evidence(test.q, "q")
        text = (
            f"Its fitted slope differs by {column} ({figure}): highest for {test.highest_group}, and lowest "
            f"for {test.lowest_group}.{results.own_years}"
            if test.q < LEVEL
            else f"Its fitted slope was not shown to differ by {column} ({figure}); its rate or its course still may."
        )
        section.findings.append(Finding("result", text))
