"""Tests the phrases at one event. It stands apart because no archive may hold their counts by document."""

from wordtide import layout
from wordtide.analyses.events.words import add_corpus
from wordtide.analyses.subjects import phrases_of
from wordtide.job import Job
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The section on the phrases that changed at one event."""
    corpus, section = job.open_corpus(), Section(f"{job.task.name}: phrases")
    add_corpus(section, job, corpus, phrases_of(job, corpus))
    return {layout.folder("events", job.task.name): section}
