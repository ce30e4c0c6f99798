"""Concordance lines for counted tokens."""

import numpy as np

from wordtide.corpus.counts.store import Counts
from wordtide.corpus.queries.concordance import as_lines, spread
from wordtide.corpus.queries.search import Streams

LINES_A_TOKEN = 10


def token_lines(
    streams: Streams, counts: Counts, token_of_type: np.ndarray, numbers: list[int]
) -> dict[int, list]:
    """The counts say which documents to look in, so that a frequent word costs no more than a rare one."""
    if not (numbers and streams.is_running_text):
        return {}
    cells = counts.by_document(np.array(numbers)).tocoo()
    chosen = spread(cells.col, counts.documents.period[cells.row], LINES_A_TOKEN)
    documents = np.flatnonzero(counts.all_documents.tokens)[cells.row[chosen]]
    hits = streams.locate(documents, np.array(numbers)[cells.col[chosen]], token_of_type)
    return as_lines(streams, counts.all_documents, hits)
