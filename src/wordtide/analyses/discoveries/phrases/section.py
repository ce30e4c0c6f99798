"""What happened to the phrases, as findings, tables and a figure."""

from dataclasses import replace

import pandas as pd

from wordtide.analyses.trends.sections.kinds import apart
from wordtide.analyses.trends.sections.leaders import RATES, drawn, other_changes
from wordtide.analyses.trends.sections.results import Results
from wordtide.analyses.trends.sections.sentences import course_finding
from wordtide.analyses.trends.sections.vocabulary import summary
from wordtide.corpus.phrases.choice import COHESION, MOST_PHRASES
from wordtide.phrasing import listing, quoted
from wordtide.section import Finding, ResultTable, Section
from wordtide.stats.scan.table import leaders

TITLE = "Phrases"
# None of them names a document: an archive holds this table.
COLUMNS = [
    *("token", "count", "verdict", "slope", "p", "q", "kind", "documents", "slope_low", "slope_high", *RATES),
    *("change_p", "change_q", "shape", "shape_year", "shape_year_low", "shape_year_high", "mix", "status"),
]
SHORT_COLUMNS = ["token", "kind", "count", *RATES, "q", "change_q", "shape"]
LISTS = {
    "rising": "Phrases that rose",
    "falling": "Phrases that fell",
    "changing": "Phrases that changed otherwise",
}
LISTED, DESCRIBED, NAMED = (
    15,
    2,
    4,
)  # of each list: in its table, drawn and described, and named or with examples
METHODS = (
    f"Phrases were runs of two to five words within a sentence and between punctuation, with no function word at "
    f"either end, and at least {COHESION} times as frequent as chance wherever they were cut in two. Fragments and "
    f"extensions of a phrase were left out, and at most {MOST_PHRASES:,} were kept. They were chosen without regard "
    "to dates and tested as the words were, with q values among the phrases alone."
)


def no_phrases(is_running_text: bool, min_count: int) -> Section:
    """The section of a corpus in which none was found."""
    text = (
        f"No run of words that holds together is frequent enough for a phrase (trends.min_count is {min_count})."
        if is_running_text
        else "N-gram counts have no running text, so phrases cannot be found in them."
    )
    tables = _tables(pd.DataFrame(columns=COLUMNS), dict.fromkeys(LISTS, pd.DataFrame(columns=COLUMNS)), "")
    return Section(TITLE, [Finding("too little data", text)], tables)


def phrase_section(results: Results) -> tuple[Section, list[str]]:
    """The section, and the phrases that it should have examples of."""
    table, design = results.table, results.design
    section = Section(TITLE, [replace(summary(table, design, "phrase"), headline=None)], methods=[METHODS])
    changed = pd.concat(other_changes(table).values()).sort_index()
    ranked = [*leaders(table, len(table)), changed]
    lists = {name: apart(rows, LISTED) for name, rows in zip(LISTS, ranked, strict=True)}
    section.tables = _tables(table, lists, results.ends_note)
    firsts = {f"{name} phrases": rows.head(DESCRIBED) for name, rows in lists.items()}
    for course, place in drawn(section, "phrases", firsts, results):
        section.findings.append(
            course_finding(course, has_headline=place == 0 and course.row.verdict != "changed")
        )
    for verb, rows in zip(("rose", "fell"), ranked, strict=False):
        if len(names := rows.loc[rows["kind"] == "name", "token"].head(NAMED)):
            text = f"Of the phrases with a word taken for a name, these {verb} most: {listing(map(quoted, names))}."
            section.findings.append(Finding("result", text))
    return section, [token for rows in lists.values() for token in rows["token"].head(NAMED)]


def _tables(table: pd.DataFrame, lists: dict[str, pd.DataFrame], ends_note: str) -> list[ResultTable]:
    raw = [name for name in table if name.removeprefix("raw_") in RATES and name not in RATES]
    note = (
        f"Phrases of content words come first, then those with a name, then those with a number. {ends_note}"
    )
    tables = [
        ResultTable(
            f"{name}_phrases",
            LISTS[name],
            rows[SHORT_COLUMNS + raw].reset_index(drop=True),
            note,
            len(rows) > 0,
        )
        for name, rows in lists.items()
    ]
    note = f"Slopes are log odds a year. Rises and falls come first, then the other changes, by size. {ends_note}"
    return [*tables, ResultTable("phrases", "Every phrase", table[COLUMNS + raw], note)]
