"""Tests the phrases as the words are tested, with false discoveries controlled among the phrases alone."""

from dataclasses import replace
from functools import partial

import pandas as pd
from scipy import sparse

from wordtide import layout
from wordtide.analyses.discoveries.declaration import FOLDER
from wordtide.analyses.discoveries.phrases.section import no_phrases, phrase_section
from wordtide.analyses.marks import goes_by_year, with_events
from wordtide.analyses.trends.explorer import explorer_data
from wordtide.analyses.trends.scan_task import design_of
from wordtide.analyses.trends.sections.results import Results
from wordtide.corpus.phrases.store import Phrases
from wordtide.files.output import write_json
from wordtide.job import Job
from wordtide.phrasing import plural
from wordtide.section import Section
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.tally import Tally

LINES_A_PHRASE, AT_ONCE = 8, 500
EXPLORER_ROOM = 0.25  # of what the words may take of the report


def run(job: Job) -> dict[str, Section]:
    """The section on the phrases that changed."""
    corpus = job.open_corpus()
    phrases = Phrases.load(job.output / layout.PHRASES, corpus)
    if not phrases.tokens:
        return {FOLDER: no_phrases(corpus.streams.is_running_text, job.config.trends.min_count)}
    job.say(f"Testing {plural(len(phrases.tokens), 'phrase')} for trends ...")
    results = scan_phrases(phrases, design_of(job, corpus.counts, corpus.repeats), job.threads)
    section, told = phrase_section(results)
    by_year = goes_by_year(results.design.documents.periods.label)
    section.charts = with_events(section.charts, job.config, by_year)

    numbers = [phrases.numbers[at] for at in pd.Index(phrases.tokens).get_indexer(told)]
    lines = corpus.examples_of(numbers, results.counts(told), LINES_A_PHRASE)
    job.save_lines({told[at]: found for at, found in lines.items()})

    table, by_period = results.table.assign(kind="phrase"), partial(_by_period, results)
    explorer = explorer_data(table, [], by_period, results.counts, results.design, EXPLORER_ROOM)
    write_json(job.new(layout.PHRASE_EXPLORER), explorer["columns"])
    return {FOLDER: section}


def scan_phrases(phrases: Phrases, design: Design, threads: int = 1) -> Results:
    """The scan of the phrases, without the groups and the textbook's shuffles, which only words get."""
    design, index = replace(design, by=None, permutations=1), pd.Index(phrases.tokens)
    scanned = scan(phrases.tokens, phrases.counts, design, threads, phrases.repeats)
    kinds = dict(zip(phrases.tokens, phrases.kinds.tolist(), strict=True))
    return Results(scanned, lambda asked: phrases.counts[:, index.get_indexer(asked)], design, {}, kinds)


def _by_period(results: Results, asked: list[str]) -> sparse.csc_array:
    """Periods x these phrases, a few at a time, as their counts by document may be large."""
    parts = (results.counts(asked[at : at + AT_ONCE]) for at in range(0, len(asked), AT_ONCE))
    pooled = (sparse.csc_array(Tally.of(part, results.design).by_period.T, dtype=int) for part in parts)
    return sparse.hstack(list(pooled), format="csc")
