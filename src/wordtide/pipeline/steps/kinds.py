"""Tells content words, function words, names and numbers apart."""

from wordtide.corpus.kinds.evidence import find_kinds
from wordtide.corpus.layout import WORD_KINDS
from wordtide.files import arrow
from wordtide.job import Job


def run(job: Job) -> None:
    """Writes a kind for each token of the vocabulary."""
    corpus = job.open_corpus()
    kinds = find_kinds(corpus.streams, corpus.token_numbers, corpus.counts)
    arrow.save_arrays(job.new(WORD_KINDS), {"kind": kinds})
