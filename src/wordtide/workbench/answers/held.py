"""A corpus for many queries: its shards stay open, and a search can be cancelled."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.streams.index import Part
from wordtide.workbench.cancelling import stop_if_unwanted

TOKENS_HELD = 100_000_000  # the shards past these are opened for each query, to bound the memory


class HeldStreams(Streams):
    """Streams whose first shards are opened once."""

    def parts(self, among: np.ndarray | None = None) -> Iterator[Part]:
        """As `Streams.parts`. Raises Cancelled between shards, if the answer is no longer wanted."""
        for at in range(len(self.index.position_starts) - 1) if among is None else among.tolist():
            stop_if_unwanted()
            yield from self._held[at] if at < len(self._held) else self._opened(at)

    @cached_property
    def _held(self) -> list[list[Part]]:
        return list(map(self._opened, range(np.count_nonzero(self.index.position_starts[1:] <= TOKENS_HELD))))

    def _opened(self, at: int) -> list[Part]:
        """The shard, unless the study has none of its documents."""
        return list(super().parts(np.array([at])))


class HeldCorpus(Corpus):
    """A corpus with `HeldStreams`."""

    streams_class = HeldStreams
