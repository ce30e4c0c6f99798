"""Tests the words, terms and variant sets at one event."""

from wordtide import layout
from wordtide.analyses.events.sentences import METHOD, sides
from wordtide.analyses.events.shares import add_shares
from wordtide.analyses.events.words import add_corpus, untested
from wordtide.analyses.marks import event_date
from wordtide.analyses.subjects import named, words_and_terms
from wordtide.corpus.choices.observations import read_observations
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The section on what changed at one event."""
    name, config = job.task.name, job.config
    job.say(f"Testing the event {quoted(name)} ...")
    section = Section(name, methods=[METHOD])
    if config.corpus:
        corpus = job.open_corpus()
        if split := add_corpus(section, job, corpus, words_and_terms(job, corpus)):
            section.findings[1:1] = sides(split)
    else:
        section.tables.append(untested("word"))
    sets = {
        each: read_observations(settings, config.time, job.output / layout.observations(each))[0]
        for each, settings in config.variants.items()
    }
    add_shares(section, sets, event_date(config.events[name]))
    return {layout.folder("events", name): named(section, "Event")}
