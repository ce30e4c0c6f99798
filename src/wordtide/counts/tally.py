"""Counting tokens by document and by period, a shard at a time."""

from dataclasses import replace
from threading import Lock

import numpy as np
from scipy import sparse

from wordtide.corpus.model import Documents, Periods
from wordtide.streams.index import Part


class Tally:
    """Running totals over the shards that pass through `add`."""

    def __init__(self, documents: Documents, token_of_type: np.ndarray, tokens: int) -> None:
        self._documents, self._token_of_type, self._tokens = documents, token_of_type, tokens
        self.document_tokens = np.zeros(len(documents.id), np.int64)
        self._sums: list[sparse.csr_array] = []
        self._lock = Lock()

    def add(self, part: Part) -> sparse.csr_array:
        """The shard's counts, as tokens x all documents. Several threads may add at once."""
        shard, kept = part.shard, part.documents >= 0
        cells = (
            shard.cell_counts.astype(np.int64 if len(shard.totals) else np.int32),
            self._token_of_type[part.types].take(shard.cell_types),
            shard.cell_starts.astype(np.int32),
        )
        counts = sparse.csr_array(cells, shape=(len(kept), self._tokens + 1))
        counts = (counts if kept.all() else counts[kept]).T.tocsr()
        counts.resize(self._tokens, counts.shape[1])
        counts.sum_duplicates()
        documents = part.documents[kept].astype(np.int32)
        ones = np.ones(self._tokens, counts.dtype)
        self.document_tokens[documents] = shard.totals[kept] if len(shard.totals) else ones @ counts

        period = self._documents.period[documents].astype(np.int32)
        rows = np.arange(len(documents) + 1, dtype=np.int32)
        shape = (len(documents), len(self._documents.periods.label))
        self._keep(
            counts @ sparse.csr_array((np.ones(len(documents), counts.dtype), period, rows), shape=shape)
        )
        cells = (counts.data, documents.take(counts.indices), counts.indptr)
        return sparse.csr_array(cells, shape=(self._tokens, len(self.document_tokens)))

    def _keep(self, by_period: sparse.csr_array) -> None:
        """Adds sums of like size together, so that the work stays near linear."""
        by_period = by_period.astype(np.int64)
        with self._lock:
            while self._sums and self._sums[-1].nnz <= 2 * by_period.nnz:
                by_period = by_period + self._sums.pop()
            self._sums.append(by_period)

    def result(self) -> tuple[Documents, sparse.csr_array]:
        """The documents with their counted tokens, and tokens x periods. A period with none is dropped."""
        documents, periods = self._documents, self._documents.periods
        has_tokens = np.bincount(documents.period, self.document_tokens, len(periods.label)) > 0
        by_period = sum(self._sums[1:], self._sums[0])
        by_period = by_period if has_tokens.all() else by_period[:, has_tokens]
        by_period.sort_indices()
        labels = [label for label, keep in zip(periods.label, has_tokens, strict=True) if keep]
        period = np.where(self.document_tokens > 0, np.cumsum(has_tokens)[documents.period] - 1, -1)
        kept_periods = Periods(labels, periods.time[has_tokens], periods.ordinal[has_tokens])
        return replace(documents, tokens=self.document_tokens, period=period, periods=kept_periods), by_period
