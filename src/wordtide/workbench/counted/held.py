"""A corpus for many queries: its shards stay open, and a search can be cancelled."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.streams.index import Part
from wordtide.corpus.streams.postings import Postings
from wordtide.workbench.cancelling import stop_if_unwanted

THREADS = min(os.cpu_count() or 1, 4)  # more would wait for the memory
T = TypeVar("T")


class HeldStreams(Streams):
    """Streams that hold more shards open, and index them."""

    most_hits = 20_000_000  # which take about 2 GB while they are gathered
    tokens_held = 100_000_000

    def parts(self, among: np.ndarray | None = None) -> Iterator[Part]:
        """As `Streams.parts`. Raises Cancelled between shards, if the answer is no longer wanted."""
        for part in super().parts(among):
            stop_if_unwanted()
            yield part

    def across(self, work: Callable[[Any], T], shards: Iterable) -> Iterator[T]:
        """On every core, where the corpus is too large to hold."""
        if self.index.position_starts[-1] <= self.tokens_held:
            yield from map(work, shards)
            return
        with ThreadPoolExecutor(THREADS) as pool:
            under_way: deque[Future[T]] = deque()
            for shard in shards:
                under_way.append(pool.submit(work, shard))
                if len(under_way) > 2 * THREADS:
                    yield under_way.popleft().result()
            yield from (each.result() for each in under_way)

    def make_postings(self) -> None:
        """Makes the shards that are held quicker to search, one after another."""
        for parts in self._held:
            parts[:] = [
                part._replace(postings=Postings.of(part.shard.stream, len(part.types))) for part in parts
            ]


class HeldCorpus(Corpus):
    """A corpus with `HeldStreams`."""

    streams_class = HeldStreams
    streams: HeldStreams
