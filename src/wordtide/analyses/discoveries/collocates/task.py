"""Finds and tests the collocates of each term and concept. The report shows them in the term's own section."""

from wordtide import layout
from wordtide.analyses.discoveries.collocates.measures import CollocateFinder
from wordtide.analyses.discoveries.collocates.section import collocate_section, no_collocates
from wordtide.analyses.trends.scan_task import design_of
from wordtide.analyses.trends.terms.finding import find_terms
from wordtide.corpus.counts.terms import Terms
from wordtide.job import Job
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The sections on the terms' collocates, by folder."""
    corpus = job.open_corpus()
    terms = Terms.load(job.output / layout.TERMS, corpus.counts)
    folders = layout.term_folders(terms.names)
    if not corpus.streams.is_running_text:
        reason = "N-gram counts have no running text, so collocates cannot be found in them."
        return {folder: no_collocates(name, reason) for name, folder in folders.items()}
    finder, sections = CollocateFinder(corpus, design_of(job, corpus.counts, corpus.repeats)), {}
    for term in find_terms(corpus, job.config.trends):
        sections[folders[term.name]] = collocate_section(term.name, finder.of(term.hits), term.queries)
    return sections
