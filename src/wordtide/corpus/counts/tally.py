"""Counting tokens by document and by period, a shard at a time."""

from dataclasses import replace
from threading import Lock

import numpy as np
from scipy import sparse

from wordtide.corpus.counts.kernels import count_by_document, pool_columns
from wordtide.corpus.counts.store import Block
from wordtide.corpus.model import FORM, Documents, Periods
from wordtide.corpus.streams.index import Part
from wordtide.corpus.streams.shard import Shard


class RunningCounts:
    """Running totals over the shards that pass through `add`."""

    def __init__(self, documents: Documents, token_of_type: np.ndarray, tokens: int) -> None:
        self._documents, self._token_of_type = documents, token_of_type.astype(np.uint32)
        self._period, self._shape = documents.period.astype(np.uint32), (tokens, len(documents.periods.label))
        self._totals = np.zeros(len(documents.id), np.int64)
        self._sums: list[sparse.csr_array] = []
        self._lock = Lock()

    def add(self, part: Part) -> Block:
        """The shard's counts by document. Several threads may add at once."""
        shard, kept = part.shard, part.documents >= 0
        weights = shard.weights if len(shard.weights) else np.broadcast_to(np.uint32(1), len(shard.stream))
        tokens = self._token_of_type[part.types]
        cells = count_by_document(shard.stream, weights, shard.starts, part.documents, tokens, self._totals)
        if len(shard.totals):
            self._totals[part.documents[kept]] = shard.totals[kept]
        sums, periods, starts = pool_columns(*cells, self._period, self._shape[1])
        self._keep(sparse.csr_array((sums, periods.astype(np.int32), starts.astype(np.int32)), self._shape))
        return Block(*cells)

    def _keep(self, by_period: sparse.csr_array) -> None:
        """Adds sums of like size together, so that the work stays near linear."""
        with self._lock:
            while self._sums and self._sums[-1].nnz <= 2 * by_period.nnz:
                by_period = by_period + self._sums.pop()
            self._sums.append(by_period)

    def result(self) -> tuple[Documents, sparse.csr_array]:
        """The documents with their counted tokens, and tokens x periods. A period with none is dropped."""
        documents, periods = self._documents, self._documents.periods
        has_tokens = np.bincount(documents.period, self._totals, len(periods.label)) > 0
        by_period = sum(self._sums[1:], self._sums[0])
        by_period = by_period if has_tokens.all() else by_period[:, has_tokens]
        by_period.sort_indices()
        period = np.where(self._totals > 0, np.cumsum(has_tokens)[documents.period] - 1, -1)
        kept_periods = periods.take(np.flatnonzero(has_tokens))
        return replace(documents, tokens=self._totals, period=period, periods=kept_periods), by_period


def load_loops() -> None:
    """Counts one empty document, since the compiled loops take longer to load than a small corpus to count."""
    zero, stream, starts = np.zeros(1, np.int64), np.zeros(2, np.uint16), np.array([1, 2])
    for array in (zero, stream, starts):
        array.flags.writeable = False  # like a shard's own, for which numba compiles apart
    documents = Documents([""], [""], zero, zero, {}, Periods([""], zero, zero))
    RunningCounts(documents, np.zeros(1, np.int32), 0).add(
        Part(Shard(stream, stream, starts), 0, {FORM: zero}, zero)
    )
