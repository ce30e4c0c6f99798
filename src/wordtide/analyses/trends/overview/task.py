"""Describes the corpus: its size and mix over time, its periods, and what may mislead."""

from wordtide.analyses.trends.overview.section import overview_section
from wordtide.corpus.describing.groups import for_statistics
from wordtide.files.names import find_name
from wordtide.job import Job
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The section that describes the corpus."""
    corpus = job.open_corpus()
    counts = corpus.counts
    adjust = [find_name(name, counts.documents.metadata) for name in job.corpus.adjust]
    return {
        "corpus": overview_section(
            for_statistics(counts.documents, adjust),
            counts.by_period(),
            counts.tokens,
            corpus.repeats,
            adjust,
        )
    }
