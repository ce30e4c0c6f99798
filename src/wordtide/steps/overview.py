"""Describes the corpus: its size and mix over time, its periods, and what may mislead."""

from wordtide.corpus.describing.prose import without_prose
from wordtide.counts.store import Counts
from wordtide.files.names import find_name
from wordtide.section import Section
from wordtide.steps.job import Job
from wordtide.steps.publish import publish
from wordtide.study import layout
from wordtide.trends.overview.section import overview_section


def analyse(job: Job) -> dict[str, Section]:
    counts = Counts(job.output / layout.COUNTS)
    adjust = [find_name(name, counts.documents.metadata) for name in job.corpus.adjust]
    return {
        "corpus": overview_section(
            without_prose(counts.documents, keep=adjust),
            counts.by_period(),
            counts.tokens,
            counts.fingerprints(),
            adjust,
        )
    }


def run(job: Job) -> None:
    publish(job, analyse(job))
