"""The words, terms or phrases that mark each group, and those whose gap changes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wordtide.analyses.comparisons.eras import by_era, eras_of
from wordtide.analyses.comparisons.figures import ACROSS, GROUPS_DRAWN, rates_chart
from wordtide.analyses.comparisons.gaps import gap_courses
from wordtide.analyses.comparisons.groups import Comparison, matched_dates
from wordtide.analyses.comparisons.headline import marks_headline
from wordtide.analyses.comparisons.sentences import gap_findings, mark_finding, term_findings
from wordtide.analyses.subjects import CONTENT, OTHER_KINDS, TERM, Subjects, some_of
from wordtide.phrasing import listing, plural, quoted
from wordtide.section import Finding, ResultTable, Section
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.significance.trend import LEVEL

LISTED = 15  # of each kind, for each group
RATES = ["per_million", "other_per_million"]
TESTS = ["log_ratio", "low", "high", "p", "q", "gap_slope", "gap_q"]
GAPS = ["gap", "gap_start", "gap_end", "gap_low", "gap_high", "gap_p"]
COLUMNS = ["group", "token", *TESTS, "kind", *RATES, *GAPS, "supported_difference"]
NOTE = (
    "Rates are observed. `log_ratio` is fitted net of the date, in doublings: 1 is twice the other side's rate, and "
    "`gap_slope` is its change in a year."
)


def add_marks(section: Section, subjects: Subjects, comparison: Comparison) -> None:
    """Adds their ranked table, the findings, lists and figures of its leaders, and the same for any terms."""
    everything, era = comparison.tested(subjects), eras_of(comparison)
    everything["gap"] = gap_courses(everything, comparison, subjects, era)
    table, nouns = everything[everything["kind"] != TERM], f"{subjects.noun}s"
    found = table[table["q"] < LEVEL]
    # With one group, what marks the rest is what the group avoids.
    avoided = found[found["log_ratio"] < 0][::-1].head(len(found) * (len(comparison.contrasts) == 1))
    found = found[found["log_ratio"] > 0]
    summary = _summary(table, found, avoided, subjects.noun, matched_dates(*comparison.distinct))
    if subjects.noun == "word":
        headline = marks_headline(summary.verdict, pd.concat([found, avoided]), comparison, subjects, era)
        summary = replace(summary, headline=headline)
    section.findings.append(summary)
    groups = list(found["group"].unique())[:GROUPS_DRAWN]
    content = found[(found["kind"] == CONTENT) & found["group"].isin(groups)]
    each = ACROSS if len(groups) < 3 else 1
    leaders = pd.concat([content.groupby("group").head(each), avoided[avoided["kind"] == CONTENT].head(each)])
    section.findings += [
        mark_finding(row, comparison.contrasts[row.group], subjects.counts([row.token]), era)
        for row in leaders.itertuples()
    ]
    _draw(section, nouns, f"The {nouns} that most mark the groups", leaders, subjects, comparison, era)
    for kind in OTHER_KINDS:
        if said := _lists(found[found["kind"] == kind]):
            section.findings.append(
                Finding("result", f"Among {subjects.of_kind(kind)}, the main marks are {said}.")
            )

    main = found.groupby(["group", "kind"]).head(LISTED)[
        ["group", "token", "kind", *RATES, *TESTS[:3], "q", "gap"]
    ]
    is_content = main["kind"] == CONTENT
    section.tables += [
        ResultTable(
            f"main_{nouns}",
            f"The {nouns} that mark each group",
            main[is_content],
            NOTE,
            bool(is_content.any()),
        ),
        ResultTable(f"other_{nouns}", "Names, numbers and function words", main[~is_content], NOTE),
    ]
    _add_gaps(section, table, subjects, comparison, era)
    section.tables.append(ResultTable(nouns, f"All {nouns}, ranked within each group", table[COLUMNS], NOTE))
    if subjects.noun == "word":
        _add_terms(section, everything[everything["token"].isin(subjects.terms)], subjects, comparison, era)


def _summary(
    table: pd.DataFrame, found: pd.DataFrame, avoided: pd.DataFrame, noun: str, dates: str
) -> Finding:
    tested = table.loc[table["p"].notna(), "token"].nunique()
    if table.empty:
        return Finding("too little data", f"No {noun} is seen often enough to test: see `trends.min_count`.")
    if not tested:
        return Finding(
            "too little data", f"No {noun} is tested: too few sources of each side write at like dates."
        )
    opening = f"Of {plural(tested, noun)} tested,"
    if not len(found) + len(avoided):
        text = f"{opening} none is shown to mark a group at {dates}. That does not rule differences out."
        return Finding("unclear", text)
    counts = [f"{len(rows):,} in {quoted(str(group))}" for group, rows in found.groupby("group", sort=False)]
    counts += [f"{len(avoided):,} in the rest"] * bool(len(avoided))
    text = f"{opening} those more frequent at {dates} (q < 0.05) are {listing(counts)}."
    lists = [_lists(found[found["kind"] == CONTENT])]
    if len(avoided := avoided[avoided["kind"] == CONTENT]):
        lists.append(f"{some_of(avoided, 6)} for the rest")
    if said := "; ".join(filter(None, lists)):
        text += f" Leaving aside names, numbers and function words, the main marks are {said}."
    return Finding("result", text)


def _lists(found: pd.DataFrame) -> str:
    groups = list(found.groupby("group", sort=False))[:GROUPS_DRAWN]
    return "; ".join(f"{some_of(rows, 6)} for {quoted(str(group))}" for group, rows in groups)


def _add_gaps(
    section: Section, table: pd.DataFrame, subjects: Subjects, comparison: Comparison, era: np.ndarray
) -> None:
    table = table[table["group"].isin([contrast.group for contrast in comparison.distinct])]
    # As elsewhere: by the cube root of the rate, and the change at the near end of its interval.
    rows = table[table["gap"] != ""]
    least = np.minimum(rows["gap_low"].abs(), rows["gap_high"].abs()) / rows["gap_slope"].abs()
    change = 1 - 2 ** (-least * (rows["gap_end"] - rows["gap_start"]).abs() / 3)
    rows = rows.iloc[np.argsort(-np.cbrt(rows[RATES].max(axis=1)) * change, kind="stable")]
    nouns, columns = f"{subjects.noun}s", ["group", "token", "kind", *GAPS[:3], "gap_slope", "gap_q"]
    note = "`gap_start` and `gap_end` are the fitted log ratio, in doublings, 5% and 95% of the way through its uses."
    section.tables.append(ResultTable(f"gaps_in_{nouns}", "Gaps that open or close", rows[columns], note))
    if not len(rows):
        if table["gap_p"].notna().any():
            section.findings.append(
                Finding("unclear", f"No {subjects.noun}'s gap is shown to open or close steadily.")
            )
        return
    # Not how many open or close: a line's ends say that less surely than its slope says that it moves.
    moved = plural(rows["token"].nunique(), subjects.noun)
    text = (
        f"The gap between groups is shown to change for {moved} (gap_q < 0.05). Every use counts, so "
        "a gap may be one in a name or a set phrase: read the lines before taking it for the ordinary sense's."
    )
    section.findings.append(Finding("change", text))
    content = rows[(rows["kind"] == CONTENT) & rows["gap"].isin(["opens", "closes"])]
    leaders = content.groupby("gap").head(ACROSS).sort_values("gap", kind="stable")
    for row in leaders.groupby("gap").head(2).itertuples():
        section.findings += gap_findings(
            row, comparison.contrasts[row.group], subjects.counts([row.token]), era
        )
    _draw(section, f"gaps_in_{nouns}", "The main gaps that close or open", leaders, subjects, comparison, era)


def _add_terms(
    section: Section, rows: pd.DataFrame, subjects: Subjects, comparison: Comparison, era: np.ndarray
) -> None:
    rows, eras = (
        rows.assign(term_q=benjamini_hochberg(rows["p"])),
        by_era(comparison, era, subjects, subjects.terms),
    )
    columns = [*(name for name in COLUMNS if name != "kind"), "term_q"]
    section.tables.append(ResultTable("terms", "Your terms", rows[columns], NOTE))
    section.tables.append(ResultTable("eras", "Your terms, era by era", eras, "q is among these rows alone."))
    seen, cautions = [], subjects.cautions()
    for term in subjects.terms:
        if (counts := subjects.counts([term])).nnz:
            seen.append(term)
            own, own_eras = (table[table["token"] == term] for table in (rows, eras))
            section.findings += term_findings(own, own_eras, comparison, counts, era)
        section.findings += cautions[term]
    _draw(section, "terms", "Your terms", pd.DataFrame({"token": seen}), subjects, comparison, era)


def _draw(
    section: Section,
    name: str,
    about: str,
    rows: pd.DataFrame,
    subjects: Subjects,
    comparison: Comparison,
    era: np.ndarray,
) -> None:
    if names := list(rows["token"].unique()):
        section.charts.append(rates_chart(name, about, names, subjects.counts(names), comparison, era))
