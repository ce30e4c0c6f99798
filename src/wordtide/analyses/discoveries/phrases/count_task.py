"""Chooses the corpus's phrases, and counts them in each document."""

import numpy as np

from wordtide import layout
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.cells import Cells
from wordtide.corpus.phrases.choice import LONGEST, choose_phrases
from wordtide.corpus.phrases.counting import load_loops, uses_by_shard
from wordtide.corpus.phrases.store import Phrases
from wordtide.job import Job

warm = load_loops


def run(job: Job) -> None:
    """Counts the corpus's phrases, and saves them for the tasks that test them."""
    count_phrases(job.open_corpus(), job.config.trends.min_count).save(job.new(layout.PHRASES))


def count_phrases(corpus: Corpus, min_count: int) -> Phrases:
    """The phrases that occur `min_count` times or more. N-gram counts have none."""
    is_text = corpus.streams.is_running_text
    words = choose_phrases(corpus, min_count) if is_text else np.zeros((0, LONGEST), np.int32)
    row = np.cumsum(corpus.counts.all_documents.tokens > 0, dtype=np.int32) - 1
    shape = len(corpus.counts.documents.id), len(words)
    counts, repeats = Cells(shape), Cells(shape)
    for hits in uses_by_shard(corpus, words) if len(words) else ():
        for cells, some in ((counts, hits), (repeats, hits.take(corpus.origins(hits) != hits.document))):
            cells.add(row[some.document], some.group)
    is_kept = counts.totals >= min_count
    return Phrases(corpus, words[is_kept], counts.matrix(is_kept), repeats.matrix(is_kept))
