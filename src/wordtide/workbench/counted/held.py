"""A corpus for many queries: its shards stay open, and a search can be cancelled."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.streams.index import Part
from wordtide.corpus.streams.postings import Postings
from wordtide.workbench.cancelling import stop_if_unwanted

TOKENS_HELD = 100_000_000  # the shards past these are opened for each query, to bound the memory
THREADS = min(os.cpu_count() or 1, 4)  # more would wait for the memory
T = TypeVar("T")


class HeldStreams(Streams):
    """Streams whose first shards are opened once."""

    most_hits = 20_000_000  # which take about 2 GB while they are gathered

    def parts(self, among: np.ndarray | None = None) -> Iterator[Part]:
        """As `Streams.parts`. Raises Cancelled between shards, if the answer is no longer wanted."""
        for at in range(len(self.index.position_starts) - 1) if among is None else among.tolist():
            stop_if_unwanted()
            yield from self._held[at] if at < len(self._held) else self._opened(at)

    def across(self, work: Callable[[Any], T], shards: Iterable) -> Iterator[T]:
        """On every core, where the corpus is too large to hold."""
        if self.index.position_starts[-1] <= TOKENS_HELD:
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

    @cached_property
    def _held(self) -> list[list[Part]]:
        return list(map(self._opened, range(np.count_nonzero(self.index.position_starts[1:] <= TOKENS_HELD))))

    def _opened(self, at: int) -> list[Part]:
        """The shard, unless the study has none of its documents."""
        return list(super().parts(np.array([at])))


class HeldCorpus(Corpus):
    """A corpus with `HeldStreams`."""

    streams_class = HeldStreams
    streams: HeldStreams
