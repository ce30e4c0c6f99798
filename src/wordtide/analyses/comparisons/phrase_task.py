"""Compares groups' phrases. It stands apart because no archive may hold their counts by document."""

from wordtide.analyses.comparisons.task import comparison_of, finished
from wordtide.analyses.comparisons.words import add_marks
from wordtide.analyses.subjects import phrases_of
from wordtide.job import Job
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The section on the phrases that mark each group of one comparison."""
    corpus, section = job.open_corpus(), Section(f"{job.task.name}: phrases")
    comparison = comparison_of(job, corpus, [])
    add_marks(section, phrases_of(job, corpus), comparison)
    return finished(job, section, comparison)
