"""The words, terms or phrases that step at an event."""

from dataclasses import replace

import pandas as pd

from wordtide.analyses.events.dates import Dates, date_said
from wordtide.analyses.events.figures import ACROSS, MOST_PANELS, step_chart
from wordtide.analyses.events.headlines import leading_steps, steps_headline
from wordtide.analyses.events.sentences import TOO_FEW_DATES, is_early, rate_finding
from wordtide.analyses.events.split import EventSplit
from wordtide.analyses.marks import event_date, position
from wordtide.analyses.subjects import CONTENT, OTHER_KINDS, TERM, Subjects, some_of
from wordtide.analyses.trends.scan_task import design_of
from wordtide.corpus.corpus import Corpus
from wordtide.errors import UserError
from wordtide.job import Job
from wordtide.phrasing import plural
from wordtide.section import Chart, Finding, Headline, ResultTable, Section
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.contrasts.steps import ranked_steps
from wordtide.stats.scan.significance.trend import LEVEL

LISTED = 15  # of each kind, in each direction
NEAR_RATES = ["just_before_per_million", "just_after_per_million"]
TESTS = ["fold", "low", "high", "p", "q", "placebo_p"]
COLUMNS = [
    *("token", "before_per_million", "after_per_million", "p", "q", "placebo_p"),
    *("kind", "count", *NEAR_RATES, "fold", "low", "high", "supported_change"),
]


def add_corpus(section: Section, job: Job, corpus: Corpus, subjects: Subjects) -> EventSplit | None:
    """Adds all that is found of these subjects. Gives the corpus at the job's event, unless it all lies on one side."""
    event, dates = event_date(job.config.events[job.task.name]), Dates.of(corpus.counts.documents.date)
    try:
        dates.require_both_sides(event, "the corpus")
    except UserError as error:
        section.findings.append(Finding("too little data", f"No {subjects.noun} is tested, as {error}"))
        section.tables.append(untested(subjects.noun))
        return None
    split = EventSplit(event, dates, design_of(job, corpus.counts, corpus.repeats))
    _add_steps(section, subjects, split)
    return split


def untested(noun: str) -> ResultTable:
    """The table of all words, or all phrases, with no rows."""
    return ResultTable(f"{noun}s", f"All {noun}s, ranked", pd.DataFrame(columns=COLUMNS))


def _add_steps(section: Section, subjects: Subjects, split: EventSplit) -> None:
    """Adds their ranked table, the findings, lists and figure of its leaders, and the same for any terms."""
    everything = ranked_steps(subjects.tested(split.steps))
    table, nouns = everything[everything["kind"] != TERM], f"{subjects.noun}s"
    found = table[table["q"] < LEVEL]
    ways = {"up": found[found["fold"] > 1], "down": found[found["fold"] < 1]}
    content = {way: rows[rows["kind"] == CONTENT] for way, rows in ways.items()}
    summary = _summary(table, ways, content, subjects.noun, split)
    if subjects.noun == "word":
        summary = replace(summary, headline=_headline(summary, found, subjects, split))
    section.findings.append(summary)
    leaders = pd.concat([rows.head(ACROSS) for rows in content.values()])
    section.findings += [rate_finding(row, split) for row in leaders.itertuples()]
    if len(leaders):
        section.charts.append(_chart(nouns, f"The {nouns} with the main steps", leaders, subjects, split))
    for kind in OTHER_KINDS:
        if said := _lists({way: rows[rows["kind"] == kind] for way, rows in ways.items()}):
            section.findings.append(
                Finding("result", f"Among {subjects.of_kind(kind)}, the main steps are {said}.")
            )

    before, after = map(split.dates.said, split.near)
    note = f"Just before is {before}, and just after is {after}. `fold` is the fitted step, net of the trend."
    main = pd.concat([rows.groupby("kind").head(LISTED) for rows in ways.values()])
    for name, title, rows in (
        (f"main_{nouns}", f"The main steps in {nouns}", main[main["kind"] == CONTENT]),
        (f"other_{nouns}", "Names, numbers and function words", main[main["kind"] != CONTENT]),
    ):
        rows = rows.sort_values("kind", kind="stable")[["token", "kind", *NEAR_RATES, *TESTS]]
        section.tables.append(ResultTable(name, title, rows, note, name.startswith("main") and len(rows) > 0))
    section.tables.append(ResultTable(nouns, f"All {nouns}, ranked", table[COLUMNS], note))
    if subjects.noun == "word":
        _add_terms(section, everything[everything["token"].isin(subjects.terms)], subjects, split, note)


def _add_terms(
    section: Section, rows: pd.DataFrame, subjects: Subjects, split: EventSplit, note: str
) -> None:
    rows = rows.assign(term_q=benjamini_hochberg(rows["p"]))
    columns = [*(name for name in COLUMNS if name != "kind"), "term_q"]
    section.tables.append(ResultTable("terms", "Your terms", rows[columns], note))
    cautions = subjects.cautions()
    for row in rows.itertuples():
        finding = rate_finding(row, split)
        section.findings += [replace(finding, text=f"Your term {finding.text}"), *cautions[row.token]]
    if len(seen := rows[rows["count"] > 0]):
        section.charts.append(_chart("terms", "Your terms", seen.head(MOST_PANELS), subjects, split))


def _summary(
    table: pd.DataFrame,
    ways: dict[str, pd.DataFrame],
    content: dict[str, pd.DataFrame],
    noun: str,
    split: EventSplit,
) -> Finding:
    date, tested = date_said(split.event), plural(int(table["p"].count()), noun)
    if not split.is_testable:
        return Finding("too little data", f"No {noun} is tested at {date}, as {TOO_FEW_DATES}.")
    if table.empty:
        return Finding("too little data", f"No {noun} is seen often enough to test: see `trends.min_count`.")
    up, down = map(len, ways.values())
    if not up + down:
        text = (
            f"Of {tested} tested, none is shown to step at {date}, net of its trend. Steps are not ruled out."
        )
        return Finding("unclear", text)
    text = f"Of {tested} tested, {up:,} stepped up at {date} and {down:,} down, net of their running trends (q < 0.05)."
    if said := _lists(content):
        text += f" Leaving aside names, numbers and function words, the main steps are {said}."
    return Finding("change", text)


def _headline(summary: Finding, found: pd.DataFrame, subjects: Subjects, split: EventSplit) -> Headline:
    for rows in (found[found["kind"] == CONTENT], found):
        if len(leaders := leading_steps(rows)):
            return steps_headline(leaders, subjects.counts(list(leaders["token"])), split)
    claims = {"change": "some words left their running trends", "unclear": "no word is shown to step"}
    claim = claims.get(summary.verdict, "there is too little to test any word")
    return Headline(f"{claim} at {date_said(split.event)}")


def _lists(ways: dict[str, pd.DataFrame]) -> str:
    """A bare list cannot say that a move came before the date, so it leaves such words out."""
    ways = {way: rows[~is_early(rows)] for way, rows in ways.items()}
    return "; and ".join(f"{way} in {some_of(rows, 6)}" for way, rows in ways.items() if len(rows))


def _chart(name: str, about: str, rows: pd.DataFrame, subjects: Subjects, split: EventSplit) -> Chart:
    series = split.series(list(rows.itertuples()), subjects.counts(list(rows["token"])))
    return step_chart(name, about, series, position(split.event.first, split.dates.by_year))
