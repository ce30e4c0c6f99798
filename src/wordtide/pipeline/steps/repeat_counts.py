"""Counts the tokens in copies and repeated passages, which the tests of trends take off the counts."""

import numpy as np

from wordtide.corpus import layout
from wordtide.corpus.counts.store import save_by_document
from wordtide.corpus.repeats.copies import by_date, earliest_alike
from wordtide.corpus.repeats.counting import count_within
from wordtide.corpus.repeats.store import Repeats
from wordtide.job import Job


def run(job: Job) -> None:
    """Writes the repeated counts by document, and the repeats as the statistics number them."""
    corpus, found = job.open_corpus(), Repeats.read(job.output / layout.REPEATS_FOUND)
    documents, repeated = corpus.counts.all_documents, np.zeros_like(found.originals)
    blocks = count_within(corpus.streams, corpus.token_numbers, corpus.repeated_spans, repeated)
    save_by_document(job.new(layout.REPEATED_COUNTS), blocks, documents)

    # The statistics number only the documents that have a counted token.
    counted = documents.tokens > 0
    number, ends = np.cumsum(counted) - 1, ("source", "document")
    kept = np.logical_and(*(counted[found.passages[end]] for end in ends))
    passages = {name: values[kept] for name, values in found.passages.items()}
    passages |= {end: number[passages[end]] for end in ends}
    originals = earliest_alike(1 + found.originals[counted], by_date(corpus.counts.documents))
    Repeats(originals, repeated[counted], passages).save(job.new(layout.REPEATS))
