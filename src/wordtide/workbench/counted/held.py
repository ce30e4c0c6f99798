"""A corpus for many queries: its shards stay open, and a search can be cancelled."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries.compiled_search import CompiledSearch
from wordtide.corpus.queries.overlaps import Matches, apart
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.queries.syntax import Near, parse
from wordtide.corpus.streams.index import Index, Part
from wordtide.parallel import threaded_map
from wordtide.workbench.cancelling import stop_if_unwanted

THREADS = min(os.cpu_count() or 1, 4)  # more would wait for the memory
T = TypeVar("T")


class HeldStreams(Streams):
    """Streams that hold more shards open, and search them with compiled loops."""

    most_hits = 20_000_000  # which take about 2 GB while they are gathered
    tokens_held, search_class = 100_000_000, CompiledSearch

    def __init__(self, index: Index, folder: Path, settings: TokenSettings) -> None:
        super().__init__(index, folder, settings)
        # The work on a shard's hits looks at that shard again and again.
        self._recent: LRUCache[int, list[Part]] = LRUCache(4 * THREADS)
        self._lock = Lock()

    def parts(self, among: np.ndarray | None = None) -> Iterator[Part]:
        """As `Streams.parts`. Raises Cancelled between shards, if the answer is no longer wanted."""
        for part in super().parts(among):
            stop_if_unwanted()
            yield part

    def _opened(self, at: int) -> list[Part]:
        with self._lock:
            if at not in self._recent:
                self._recent[at] = super()._opened(at)
            return self._recent[at]

    def across(self, work: Callable[[Any], T], shards: Iterable) -> Iterator[T]:
        """On several cores."""
        return threaded_map(work, shards, THREADS)

    def warm(self) -> None:
        """Runs every compiled loop on a few tokens, as each takes time to load, and more to compile."""
        part, anything = next(self.parts()), parse("* (*) ~2 *", self.lexicon.tokenizer)
        opening = replace(part.shard, stream=part.shard.stream[:100])
        search = CompiledSearch(part._replace(shard=opening), self.lexicon, self.lexicon.demand)
        assert isinstance(anything, Near)
        apart(Matches.joined(search.near(anything, 0)))
        self.looked_up(np.zeros(len(self.lexicon.forms), np.int32), np.array([part.first_position]))


class HeldCorpus(Corpus):
    """A corpus with `HeldStreams`."""

    streams_class = HeldStreams
    streams: HeldStreams
