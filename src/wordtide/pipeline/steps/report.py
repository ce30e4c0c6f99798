"""Gathers every analysis into report.html, and lists their findings."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa

from wordtide import layout
from wordtide.config.declarations import analyses
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.terms import Terms
from wordtide.corpus.describing.prose import bare_reason
from wordtide.corpus.queries.concordance import PERIOD_LINE
from wordtide.files import arrow
from wordtide.files.output import read_json
from wordtide.files.packed import packed
from wordtide.job import Job
from wordtide.phrasing import date_range, plural
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.versions import installed_versions
from wordtide.report import methods
from wordtide.report.contents import Contents, Saved, chapter_of
from wordtide.report.explorer import add_vocabulary, packed_examples
from wordtide.report.page import render
from wordtide.report.spellings import with_spelling
from wordtide.stats.scan.spans import period_dates

LEADERS_WITH_LINES = 8  # of each list
LINES_A_TOKEN = 10  # enough to see how it is used, while the page stays small
SKIPPED_SHOWN = 200  # skipped.csv has all
TERMS = "Your terms"
FINDING_COLUMNS = ("section", "name", "verdict", "text")
LEADERS = [f"trends/{name}.csv" for name in ("risers", "fallers", "peaks", "steps", "episodes")]


def run(job: Job) -> None:
    """Writes report.html and findings.csv."""
    job.say("Writing the report ...")
    contents = gathered(Plan.load(job.output), job.config.report.concordances)
    job.new(layout.REPORT).write_bytes(render(contents).encode(errors="replace"))
    job.save_table(layout.FINDINGS, _findings(contents))


def gathered(plan: Plan, concordances: bool) -> Contents:
    """All that the report shows, from the sections that the tasks saved."""
    config = plan.config
    contents = Contents(config.report.title)
    corpus = Corpus(plan.output, config.tokens) if config.corpus else None
    if corpus:
        _add_corpus(contents, plan, corpus, concordances)
    for key, analysis in analyses().items():
        tasks = {
            task.id: task for task in analysis.tasks(config) if key != "trends" and task.id in plan.tasks
        }
        for task in (task for task in tasks.values() if task.chapter):
            sources = [need for need in task.needs if need in tasks and not tasks[need].chapter]
            sections = _saved(plan, task.id, sources)
            for lines in (plan.output / layout.lines(each) for each in (*sources, task.id)):
                if concordances and lines.exists():
                    sections[0]["lines"] |= read_json(lines)
            if task.chapter == TERMS:
                _extend_terms(contents, sections)
            else:
                contents.chapters.setdefault(task.chapter, []).extend(sections)

    for chart in (chart for section in contents.sections for chart in section["charts"]):
        chart["data"] = packed((plan.output / f"{chart['stem']}.csv").read_bytes())
    if corpus:
        _add_words(contents, plan, corpus, concordances)

    own_tokens = bool(corpus and corpus.streams.has_own_tokens)
    paragraph = methods.opening(config, installed_versions(), contents.summary, own_tokens)
    groups: list[Sequence[Saved | None]] = [
        [contents.corpus, contents.trends, *contents.chapters.get(TERMS, [])],
        *(sections for title, sections in contents.chapters.items() if title != TERMS),
    ]
    contents.methods = methods.paragraphs(paragraph, [list(filter(None, group)) for group in groups])
    contents.references = methods.cited_in(contents.methods)
    return contents


def _extend_terms(contents: Contents, sections: list[Saved]) -> None:
    """Adds to each term's section what another task has found of it."""
    for own, more in zip(contents.chapters[TERMS], sections, strict=True):
        for part in ("findings", "notes", "charts", "tables", "methods"):
            own[part] += more[part]


def _findings(contents: Contents) -> pa.Table:
    """Every finding, in the report's order. `section` is its chapter, and `name` its term, set or grammar."""
    rows = [
        (chapter_of(section), section["name"], finding["verdict"], finding["text"])
        for section in contents.sections
        for finding in section["findings"]
    ]
    return arrow.table({name: [row[at] for row in rows] for at, name in enumerate(FINDING_COLUMNS)})


def _saved(plan: Plan, task: str, sources: list[str]) -> list[Saved]:
    """A task's sections. The first carries its notes, and those of the tasks that gave it its data."""
    sections: list[Saved] = read_json(plan.output / layout.sections(task))
    for section in sections:
        section |= {"name": task.partition("/")[2] or section["title"], "notes": [], "lines": {}}
    sections[0]["notes"] = [note for each in (*sources, task) for note in Ledger.of(plan.output, each).notes]
    return sections


def _add_corpus(contents: Contents, plan: Plan, corpus: Corpus, concordances: bool) -> None:
    assert plan.config.corpus
    contents.corpus = _saved(plan, "overview", ["catalogue", "repeats"])[0]
    contents.trends, *contents.chapters[TERMS] = _saved(plan, "trends", ["scan", "terms"])
    contents.explorer = read_json(plan.output / layout.EXPLORER)
    contents.credit = plan.config.corpus.credit or ""
    contents.skipped_note = " ".join(Ledger.of(plan.output, "counts").notes)
    if len(skipped := arrow.load_table(plan.output / layout.exact("corpus/skipped.csv"))):
        shown = skipped.slice(0, SKIPPED_SHOWN).to_pydict()
        if not concordances:
            shown["reason"] = list(map(bare_reason, shown["reason"]))
        contents.skipped = {
            "title": "What was skipped",
            "file": "corpus/skipped.csv",
            "note": "",
            "prominent": False,
        }
        contents.skipped |= {"length": len(skipped), "columns": shown}
    (first, last), tokens = period_dates(corpus.counts.documents), corpus.counts.documents.tokens
    size = f"{plural(len(tokens), 'document')} and {plural(int(tokens.sum()), 'counted token')}"
    contents.summary = f"{size}, {date_range(first[0], last[-1])}"


def _add_words(contents: Contents, plan: Plan, corpus: Corpus, concordances: bool) -> None:
    """What the report tells of single words: their spelling and examples, and why any is not in the explorer."""
    terms = Terms.load(plan.output / layout.TERMS, corpus.counts)
    if plan.config.discoveries and (spellings := plan.output / layout.SPELLINGS).exists():
        remarks = {terms.label(token): remark for token, remark in read_json(spellings).items()}
        for section in contents.sections:
            section["findings"] = [with_spelling(finding, remarks) for finding in section["findings"]]
    if contents.explorer:
        add_vocabulary(contents.explorer, plan.config, corpus, terms)
    if not concordances:
        return
    own = read_json(plan.output / layout.lines("terms"))
    # Phrases' counts by period could spell out a document, so they go only where examples go.
    if contents.explorer and (phrases := plan.output / layout.PHRASE_EXPLORER).exists():
        contents.explorer["phrases"] = read_json(phrases)
    if contents.explorer and corpus.streams.is_running_text:
        # They take as long as all the rest, and the page needs them last.
        pool = ThreadPoolExecutor(1)
        contents.explorer["examples"] = pool.submit(packed_examples, contents, corpus, terms, own)
        pool.shutdown(wait=False)
    _add_lines(contents, plan, corpus, terms, own)


def _add_lines(
    contents: Contents, plan: Plan, corpus: Corpus, terms: Terms, own: dict[str, list[list[str]]]
) -> None:
    assert contents.corpus and contents.trends
    contents.corpus["lines"] = read_json(plan.output / layout.lines("repeats"))
    tables = [table for table in contents.trends["tables"] if table["file"] in LEADERS]
    leaders = [token for table in tables for token in table["columns"]["token"][:LEADERS_WITH_LINES]]
    numbers = {word: terms.token_number[word] for word in [*leaders, *terms.names] if word not in terms.own}
    found = corpus.examples(list(numbers.values()), LINES_A_TOKEN)
    lines = {word: found.get(number, []) for word, number in numbers.items()}
    for name, rows in own.items():
        some = rows[:: len(rows) // LINES_A_TOKEN + 1]
        lines[name] = [dict(zip(PERIOD_LINE, row, strict=True)) for row in some]
    contents.trends["lines"] = {word: lines[word] for word in leaders if lines[word]}
    for name, section in zip(terms.names, contents.chapters[TERMS], strict=True):
        section["lines"] = {name: lines[name]}
