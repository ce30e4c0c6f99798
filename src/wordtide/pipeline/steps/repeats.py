"""Finds the copies of documents and the passages that documents share, and counts the tokens in them."""

import numpy as np
import pyarrow as pa

from wordtide.corpus import layout
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.store import save_by_document
from wordtide.corpus.queries.concordance import as_text
from wordtide.corpus.queries.search import Hits
from wordtide.corpus.repeats.spans import Spans
from wordtide.corpus.repeats.store import PASSAGE_COLUMNS, Repeats
from wordtide.files import arrow
from wordtide.job import Job

# Enough to recognise a passage by, for as many as anyone would read.
PASSAGES_QUOTED, TOKENS_QUOTED = 1000, 150
PASSAGES_IN_REPORT, TOKENS_IN_REPORT = 5, 12


def run(job: Job) -> None:
    from wordtide.corpus.repeats.search import count_within, find_repeats, is_too_large

    corpus = job.open_corpus()
    streams, documents = corpus.streams, corpus.counts.all_documents
    if streams.is_running_text and is_too_large(streams):
        job.note(
            "The corpus has over 4 billion tokens, so it was searched for whole copies, but not for passages."
        )
    originals, copies, found = find_repeats(streams, documents)
    spans, repeated = copies.joined(found).apart(), np.zeros(len(originals), np.int64)
    arrow.save_arrays(job.new(layout.REPEATED_SPANS), spans._asdict())
    blocks = count_within(streams, corpus.token_numbers, spans, repeated)
    save_by_document(job.new(layout.REPEATED_COUNTS), blocks, documents)

    counted = documents.tokens > 0
    number = np.cumsum(counted) - 1
    typical, sharing, words = found.outermost().passages()
    columns = number[typical.source], number[typical.document], sharing, typical.words, words
    passages = dict(zip(PASSAGE_COLUMNS, columns, strict=True))
    Repeats(number[originals[counted]], repeated[counted], passages).save(job.new(layout.REPEATS))
    job.save_table(layout.REPEATED_TEXT, _quoted(corpus, typical.take(slice(PASSAGES_QUOTED)), sharing))
    shown = typical.take(slice(PASSAGES_IN_REPORT))
    lengths, numbers = (
        np.minimum(shown.source_end - shown.source_start, TOKENS_IN_REPORT),
        1 + np.arange(len(shown.source)),
    )
    lines = corpus.lines(Hits(shown.source_start, lengths, numbers, shown.source, np.ones_like(numbers)), 1)
    job.save_lines({f"repeated passage {number}": line for number, line in lines.items()})


def _quoted(corpus: Corpus, passages: Spans, sharing: np.ndarray) -> pa.Table:
    lengths = passages.source_end - passages.source_start
    types = corpus.streams.window(passages.source_start, TOKENS_QUOTED)
    texts = as_text(corpus.streams, types * (np.arange(TOKENS_QUOTED) < lengths[:, None])).to_pylist()
    return arrow.table(
        {
            "passage": 1 + np.arange(len(texts)),
            "first_in": arrow.take(corpus.documents.id, passages.source),
            "documents": sharing[: len(texts)],
            "text": [
                text + " …" * cut for text, cut in zip(texts, (lengths > TOKENS_QUOTED).tolist(), strict=True)
            ],
        }
    )
