"""Chooses the corpus's phrases, and counts them in each document."""

import numpy as np
from scipy import sparse

from wordtide import layout
from wordtide.corpus.corpus import Corpus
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
    shape, cells = (len(corpus.counts.documents.id), len(words)), ([], [])  # type: ignore[var-annotated]
    for hits in uses_by_shard(corpus, words) if len(words) else ():
        for held, some in zip(cells, (hits, hits.take(corpus.origins(hits) != hits.document)), strict=True):
            held.append(sparse.csc_array((some.weight, (row[some.document], some.group)), shape).tocoo())
    counts, repeats = (_joined(held, shape) for held in cells)
    kept = np.flatnonzero(counts.sum(axis=0) >= min_count)
    return Phrases(corpus, words[kept], counts[:, kept], repeats[:, kept])


def _joined(pieces: list[sparse.coo_array], shape: tuple[int, int]) -> sparse.csc_array:
    """Their sum, in one step. It empties the list, to free the memory."""
    data, rows, columns = (
        np.concatenate([np.zeros(0, np.int32), *(getattr(piece, name) for piece in pieces)], dtype=np.int32)
        for name in ("data", "row", "col")
    )
    pieces.clear()
    return sparse.csc_array((data, (rows, columns)), shape)
