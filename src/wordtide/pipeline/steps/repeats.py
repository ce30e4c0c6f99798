"""Finds the copies of documents and the passages that documents share. No filter bears on this."""

import numpy as np
import pyarrow as pa

from wordtide.corpus import layout
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries.concordance import as_text
from wordtide.corpus.queries.search import Hits
from wordtide.corpus.repeats.search import find_repeats, is_too_large
from wordtide.corpus.repeats.spans import Spans
from wordtide.corpus.repeats.store import PASSAGE_COLUMNS, Repeats
from wordtide.files import arrow
from wordtide.job import Job

# Enough to recognise a passage by, for as many as anyone would read.
PASSAGES_QUOTED, TOKENS_QUOTED = 1000, 150
PASSAGES_IN_REPORT, TOKENS_IN_REPORT = 5, 4  # a line of the report goes on for ten more tokens


def run(job: Job) -> None:
    """Writes where the repeated text lies, and a table that quotes it."""
    corpus = job.open_corpus()
    if corpus.streams.is_running_text and is_too_large(corpus.streams):
        job.note("The corpus has over 4 billion tokens, so it was searched for copies, but not for passages.")
    originals, copies, found = find_repeats(corpus.streams, corpus.documents)
    arrow.save_arrays(job.new(layout.REPEATED_SPANS), copies.joined(found).apart()._asdict())

    typical, sharing, words = found.passages()
    columns = 1 + np.arange(len(words)), typical.source, typical.document, sharing, typical.words, words
    passages = dict(zip(PASSAGE_COLUMNS, columns, strict=True))
    Repeats(originals, np.zeros_like(originals), passages).save(job.new(layout.REPEATS_FOUND))
    job.save_table(layout.REPEATED_TEXT, _quoted(corpus, typical.take(slice(PASSAGES_QUOTED)), sharing))
    job.save_lines(_openings(corpus, typical.take(slice(PASSAGES_IN_REPORT))))


def _quoted(corpus: Corpus, passages: Spans, sharing: np.ndarray) -> pa.Table:
    lengths = passages.source_end - passages.source_start
    types = corpus.streams.window(passages.source_start, TOKENS_QUOTED)
    texts = as_text(corpus.streams, types * (np.arange(TOKENS_QUOTED) < lengths[:, None])).to_pylist()
    is_cut = (lengths > TOKENS_QUOTED).tolist()
    return arrow.table(
        {
            "passage": 1 + np.arange(len(texts)),
            "first_in": arrow.take(corpus.documents.id, passages.source),
            "documents": sharing[: len(texts)],
            "text": [text + " …" * cut for text, cut in zip(texts, is_cut, strict=True)],
        }
    )


def _openings(corpus: Corpus, passages: Spans) -> dict[str, list[dict[str, str]]]:
    ones = np.ones_like(passages.source)
    hits = Hits(passages.source_start, ones * TOKENS_IN_REPORT, ones.cumsum(), passages.source, ones)
    return {f"repeated passage {number}": line for number, line in corpus.lines(hits, 1).items()}
