"""Counting the tokens of repeated text, as those of the whole corpus are counted."""

from collections.abc import Iterator

import numpy as np

from wordtide.corpus.counts.kernels import count_by_document
from wordtide.corpus.counts.store import Block
from wordtide.corpus.counts.vocabulary import TokenNumbers
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.repeats.spans import Spans


def count_within(
    streams: Streams, numbers: TokenNumbers, spans: Spans, totals: np.ndarray
) -> Iterator[Block]:
    """Each shard's counts within spans that are in order and apart. Sets `totals`, their sums by document."""
    token_of_type = numbers.of_type.astype(np.uint32)
    for part in numbers.parts(streams):
        shard, first = part.shard, part.first_position
        own = spans.take(slice(*np.searchsorted(spans.start, [first, first + len(shard.stream)])))
        before = np.append(0, np.cumsum(own.end - own.start))
        text = shard.stream[
            np.repeat(own.start - first - before[:-1], np.diff(before)) + np.arange(before[-1])
        ]
        starts = before[np.searchsorted(own.start - first, shard.starts)]
        # Like a shard's own, so that the loop which counted those need not be compiled again.
        text.flags.writeable = starts.flags.writeable = False
        ones = np.broadcast_to(np.uint32(1), len(text))
        yield Block(*count_by_document(text, ones, starts, part.documents, token_of_type[part.types], totals))
