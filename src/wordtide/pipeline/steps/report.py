"""Gathers every analysis into report.html, and lists their findings."""

from collections.abc import Sequence
from itertools import chain

import pyarrow as pa

from wordtide import layout
from wordtide.config.declarations import analyses
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.terms import Terms
from wordtide.corpus.describing.prose import bare_reason
from wordtide.files import arrow
from wordtide.files.output import read_json
from wordtide.job import Job
from wordtide.phrasing import plural
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.versions import installed_versions
from wordtide.report import methods
from wordtide.report.page import Contents, Saved, chapter_of, render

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
    size, own_tokens = _add_corpus(contents, plan, concordances) if config.corpus else ("", False)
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

    paragraph = methods.opening(config, installed_versions(), size, own_tokens)
    groups: list[Sequence[Saved | None]] = [
        [contents.corpus, contents.trends, *contents.chapters.get(TERMS, [])],
        *(sections for title, sections in contents.chapters.items() if title != TERMS),
    ]
    sentences = [
        [sentence for section in group if section for sentence in section["methods"]] for group in groups
    ]
    contents.methods = [paragraph, *(" ".join(dict.fromkeys(group)) for group in sentences if group)]
    contents.references = methods.cited_in(contents.methods)
    return contents


def _extend_terms(contents: Contents, sections: list[Saved]) -> None:
    """Adds to each term's section what another task has found of it."""
    for own, more in zip(contents.chapters[TERMS], sections, strict=True):
        for part in ("findings", "notes", "charts", "tables", "methods"):
            own[part] += more[part]


def _findings(contents: Contents) -> pa.Table:
    """Every finding, in the report's order. `section` is its chapter, and `name` its term, set or grammar."""
    sections = filter(None, [contents.corpus, contents.trends, *chain(*contents.chapters.values())])
    rows = [
        (chapter_of(section), section["name"], finding["verdict"], finding["text"])
        for section in sections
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


def _add_corpus(contents: Contents, plan: Plan, concordances: bool) -> tuple[str, bool]:
    """Returns the corpus's size in words, and whether it came with its own tokens."""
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
    periods = arrow.load_table(plan.output / layout.exact("counts/periods.csv")).to_pydict()
    first, last = periods["period"][0], periods["period"][-1]
    size = f"{plural(sum(periods['documents']), 'document')} and {plural(sum(periods['tokens']), 'counted token')}"
    contents.summary = size = f"{size}, from {first}" + (f" to {last}" if last != first else "")
    corpus = Corpus(plan.output, plan.config.tokens)
    if concordances:
        _add_lines(contents, plan, corpus)
        # Phrases' counts by period could spell out a document, so they go only where examples go.
        if contents.explorer and (phrases := plan.output / layout.PHRASE_EXPLORER).exists():
            contents.explorer["phrases"] = read_json(phrases)
    return size, corpus.streams.has_own_tokens


def _add_lines(contents: Contents, plan: Plan, corpus: Corpus) -> None:
    assert contents.corpus and contents.trends
    contents.corpus["lines"] = read_json(plan.output / layout.lines("repeats"))
    terms = Terms(corpus.counts, **read_json(plan.output / layout.TERMS))
    tables = [table for table in contents.trends["tables"] if table["file"] in LEADERS]
    leaders = [token for table in tables for token in table["columns"]["token"][:LEADERS_WITH_LINES]]
    numbers = {word: terms.token_number[word] for word in [*leaders, *terms.names] if word not in terms.own}
    found = corpus.examples(list(numbers.values()), LINES_A_TOKEN)
    lines = {word: found.get(number, []) for word, number in numbers.items()}
    lines |= read_json(plan.output / layout.lines("terms"))
    contents.trends["lines"] = {word: lines[word] for word in leaders if lines[word]}
    for name, section in zip(terms.names, contents.chapters[TERMS], strict=True):
        section["lines"] = {name: lines[name]}
