"""Tests the words, terms and variant sets at one event."""

import pandas as pd

from wordtide import layout
from wordtide.analyses.events.dates import Dates
from wordtide.analyses.events.sentences import METHOD, sides
from wordtide.analyses.events.shares import add_shares
from wordtide.analyses.events.split import Split
from wordtide.analyses.events.words import COLUMNS, add_steps
from wordtide.analyses.marks import event_date
from wordtide.analyses.subjects import named, words_and_terms
from wordtide.analyses.trends.scan_task import design_of
from wordtide.corpus.choices.observations import read_observations
from wordtide.corpus.corpus import Corpus
from wordtide.errors import UserError
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Finding, ResultTable, Section


def run(job: Job) -> dict[str, Section]:
    name, config = job.task.name, job.config
    job.say(f"Testing the event {quoted(name)} ...")
    section = Section(name, methods=[METHOD])
    if config.corpus:
        corpus = job.open_corpus()
        try:
            split = split_of(job, corpus)
        except UserError as error:
            section.findings.append(Finding("too little data", f"No word is tested, as {error}"))
        else:
            add_steps(section, words_and_terms(job, corpus), split)
            section.findings[1:1] = sides(split)
    if not section.tables:
        section.tables.append(ResultTable("words", "All words, ranked", pd.DataFrame(columns=COLUMNS)))
    sets = {
        each: read_observations(settings, config.time, job.output / layout.observations(each))[0]
        for each, settings in config.variants.items()
    }
    add_shares(section, sets, event_date(config.events[name]))
    return {layout.folder("events", name): named(section, f"Event {quoted(name)}")}


def split_of(job: Job, corpus: Corpus) -> Split:
    """The corpus at the job's event. A UserError if it all lies on one side."""
    event, dates = event_date(job.config.events[job.task.name]), Dates.of(corpus.counts.documents.date)
    dates.require_both_sides(event, "the corpus")
    return Split(event, dates, design_of(job, corpus.counts, corpus.repeats))
