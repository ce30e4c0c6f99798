"""Compares groups' words, terms and whole vocabularies."""

from wordtide import layout
from wordtide.analyses.comparisons.distance import add_distance
from wordtide.analyses.comparisons.groups import Comparison
from wordtide.analyses.comparisons.sentences import METHOD, sides
from wordtide.analyses.comparisons.words import add_marks
from wordtide.analyses.marks import goes_by_year, with_events
from wordtide.analyses.subjects import named, words_and_terms
from wordtide.analyses.trends.scan_task import design_of
from wordtide.corpus.corpus import Corpus
from wordtide.files.names import find_name
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The section on the words that mark each group of one comparison."""
    name, corpus = job.task.name, job.open_corpus()
    job.say(f"Comparing {quoted(name)} ...")
    notes: list[str] = []
    comparison, section = comparison_of(job, corpus, notes), Section(name, methods=[METHOD])
    for note in notes:
        job.note(note)
    add_marks(section, words_and_terms(job, corpus), comparison)
    section.findings[1:1] = sides(comparison)
    add_distance(section, comparison, corpus)
    return finished(job, section, comparison)


def comparison_of(job: Job, corpus: Corpus, notes: list[str]) -> Comparison:
    """The job's comparison. Adds to `notes` the spellings that were merged."""
    settings, metadata = job.config.comparisons[job.task.name], corpus.counts.documents.metadata
    cells, groups = settings.chosen(metadata, notes)
    design = design_of(job, corpus.counts, corpus.repeats)
    return Comparison.of(job.config, find_name(settings.by, metadata), design, list(cells), groups)


def finished(job: Job, section: Section, comparison: Comparison) -> dict[str, Section]:
    """The section in its folder, with the study's events marked."""
    by_year = goes_by_year(comparison.design.documents.periods.label)
    section.charts = with_events(section.charts, job.config, by_year)
    return {layout.folder("comparisons", job.task.name): named(section, "Comparison")}
