"""What happened to the whole vocabulary, as findings, tables and charts."""

import pandas as pd

from wordtide.analyses.trends.sections.arrivals import add_arrivals
from wordtide.analyses.trends.sections.leaders import add_leaders
from wordtide.analyses.trends.sections.methods import methods, sources, what_was_tested
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.sentences import standardised
from wordtide.figures.sketch import Bar, Bars
from wordtide.phrasing import listing, percent, plural, quoted
from wordtide.section import Finding, Headline, ResultTable, Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.table import FEWEST_IN_GROUP, LEVEL, ONE_DOCUMENT, stacked

TALLIED = {
    "rise": "rose",
    "fall": "fell",
    "changed": "changed otherwise",
    "mix": "may be the mix",
    "steady": "held steady",
    "unclear": "unclear",
}


def trends_section(results: Results) -> Section:
    """The section on every scanned word."""
    table, design = results.table, results.design
    tested = int(table["change_p"].notna().sum())
    section = Section("Trends", [summary(table, design)])
    note = "Slopes are log odds a year. Rises and falls come first, and then the other changes, each by size."
    if design.adjust:
        note += f" The start, end, early and late columns are per million{standardised(design)}."
    section.tables.append(ResultTable("trends", "Every word", table, note))
    if tested:
        section.methods = methods(design, tested)
        section.findings.append(what_was_tested(design))
        add_leaders(section, results)
        _add_cautions(section, table)
        add_arrivals(section, results)
    if design.by:
        _add_groups(section, results, design.by[0])
    if results.concepts:
        members = stacked(results.members, "concept")
        section.tables.append(
            ResultTable("concepts", "What each member adds to its concept", members, results.ends_note)
        )
    return section


def _shortage(table: pd.DataFrame, design: Design, noun: str = "word") -> str:
    """Why finding no change in this table would say little, or ''."""
    tested = int(table["change_p"].notna().sum())
    if len(design.evidence.years) == 1:
        return "all the text comes from one period (a shorter time.bin may give more)"
    if not table["count"].any():
        return "no word is frequent enough (see trends.min_count)"
    if not tested:
        return f"no {listing(design.adjust)} has documents from more than one period"
    if design.least_p > LEVEL / tested or table["slope_se"].isna().all():
        return f"{sources(design)} cannot single out a {noun} among {tested:,}"
    return ""


def _changes(table: pd.DataFrame, design: Design) -> list[str]:
    """How many rows have each verdict of change, as in '12 rose'."""
    changed = (
        "changed with no lasting direction shown"
        if design.tests_periods
        else "differed between the two periods"
    )
    phrases = {
        "rise": "rose",
        "fall": "fell",
        "changed": changed,
        "mix": "moved in a way to which the shifting mix of texts may contribute",
    }
    counts = table["verdict"].value_counts()
    return [f"{counts[verdict]:,} {phrase}" for verdict, phrase in phrases.items() if verdict in counts]


def summary(table: pd.DataFrame, design: Design, noun: str = "word") -> Finding:
    """How many rows of a trends table have each verdict. `noun` is what a row is."""
    verdicts = table.loc[table["change_p"].notna(), "verdict"]
    words, steady, unclear = (
        plural(len(verdicts), noun),
        (verdicts == "steady").sum(),
        (verdicts == "unclear").sum(),
    )
    changes, lack = _changes(table, design), _shortage(table, design, noun)
    rest = f" For {steady:,}, a 1.5-fold change is ruled out." * bool(steady)
    rest += f" For {unclear:,}, a change is neither shown nor ruled out." * bool(unclear)
    if changes:
        text = f"Of {words} tested, {listing(changes)} (q < 0.05).{rest}"
        text += f" More may have changed: {lack}." * bool(lack)
        shown = int(verdicts.isin(["rise", "fall", "changed"]).sum())
        claim = f"A change is shown in {f'{shown:,}' if shown else 'none'} of the {words} tested"
        return Finding(
            "change" if shown else "result", text, _headline(claim, verdicts, is_minor=bool(shown))
        )
    if lack:
        text = f"The data are too few to show change: {lack}. This does not mean that nothing changed."
        return Finding(
            "too little data",
            text,
            _headline(f"The texts are too few to show which {noun}s changed", verdicts),
        )
    text = f"Of {words} tested, none was shown to change (q < 0.05).{rest}"
    return Finding(
        "unclear" if unclear else "no change", text, _headline(f"No {noun} is shown to change", verdicts)
    )


def _headline(claim: str, verdicts: pd.Series, is_minor: bool = False) -> Headline:
    counts = verdicts.value_counts()
    bars = [
        Bar(said, int(counts[name]), f"{counts[name]:,}") for name, said in TALLIED.items() if name in counts
    ]
    caution = "Where a change is not shown, there may still be one." * ("unclear" in counts or counts.empty)
    return Headline(claim, Bars("Words by verdict", bars) if bars else None, caution, is_minor=is_minor)


def _add_cautions(section: Section, table: pd.DataFrame) -> None:
    for column, rows in table[table["verdict"] == "mix"].groupby("mix"):
        text = (
            f"The mix of {column} shifts over time, and may account for a part or all of "
            f"{plural(len(rows), 'trend')}: {listing(map(quoted, rows['token']), 5)}. Such a trend is not confirmed "
            f"within each {column}, though it may be real there too, and is not counted as a rise or fall. "
            f"To measure change within each {column}, add it to corpus.adjust."
        )
        section.findings.append(Finding("caution", text))
    lopsided = table[table["top_document_share"] > ONE_DOCUMENT].sort_values(
        "count", ascending=False, kind="stable"
    )
    if len(lopsided):
        first = lopsided.iloc[0]
        text = (
            f"{plural(len(lopsided), 'word comes', 'words come')} mostly from one document, such as "
            f"{quoted(first['token'])} ({percent(first['top_document_share'])} from {first['top_document']}). "
            "Such words are kept off the lists of main changes."
        )
        section.findings.append(Finding("caution", text))
        shown = lopsided[["token", "count", "top_document", "top_document_share"]].reset_index(drop=True)
        section.tables.append(ResultTable("one_document", "Words that come mostly from one document", shown))


def _add_groups(section: Section, results: Results, column: str) -> None:
    design, by_group, differences = results.design, results.by_group, results.differences
    counts, lacking = [], []
    for value, (_, part) in design.groups.items():
        rows = by_group[by_group["group"] == value]
        if (changes := _changes(rows, part)) or not _shortage(rows, part):
            counts.append(f"{value} ({listing(changes) or 'no word was shown to change'})")
        else:
            lacking.append(value)
    if counts:
        section.findings.append(Finding("result", f"Words within each {column}: {listing(counts)}."))
    if lacking:
        text = f"There are too few periods or {design.units} to show change within {listing(lacking)}."
        section.findings.append(Finding("too little data", text))
    differing = differences[differences["q"] < LEVEL]
    compared = f"of the {plural(len(differences), 'word')} that could be compared"
    if len(differing):
        text = f"The fitted slope differs by {column} for {len(differing):,} {compared} (q < 0.05): "
        text += f"{listing(map(quoted, differing['token']), 5)}.{results.own_years}"
        section.findings.append(Finding("result", text))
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
