"""The files under counts/. They hold no running text, and all trend statistics start from them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from wordtide.corpus.counts.documents import DOCUMENTS, load_documents, period_tokens, with_tokens
from wordtide.corpus.model import Documents
from wordtide.files import arrow

BY_DOCUMENT = "by_document.arrow"
FREQUENCIES = "frequencies.parquet"
VOCABULARY = "vocabulary.parquet"


class Block(NamedTuple):
    """Counts in some documents. Those of token i are from starts[i] to starts[i + 1]."""

    counts: np.ndarray
    documents: np.ndarray
    starts: np.ndarray


def save_by_document(path: Path, blocks: Iterable[Block], documents: Documents) -> None:
    """Each block becomes a batch, with a row for each token that it has."""
    document_type, count_type = map(np.min_scalar_type, (len(documents.id), documents.tokens.max()))
    lists = [pa.large_list(pa.from_numpy_dtype(dtype)) for dtype in (document_type, count_type)]
    schema = pa.schema(zip(("token", "documents", "counts"), (pa.int32(), *lists), strict=True))
    with pa.OSFile(str(path), "wb") as sink, pa.ipc.new_file(sink, schema) as writer:
        for block in blocks:
            present = np.flatnonzero(np.diff(block.starts))
            starts = np.append(block.starts[present], block.starts[-1])
            tokens = arrow.column(present.astype(np.int32))
            rows = arrow.lists(starts, block.documents.astype(document_type))
            counts = arrow.lists(starts, block.counts.astype(count_type))
            writer.write_batch(pa.RecordBatch.from_arrays([tokens, rows, counts], schema=schema))


def save_sums(folder: Path, tokens: Sequence[str], documents: Documents, by_period: sparse.csr_array) -> None:
    """Saves the frequencies; and the vocabulary, with each token's count and the number of periods that have it.

    Counts are pooled within a period before they are divided: the maximum-likelihood estimate.
    """
    token = np.repeat(np.arange(len(tokens), dtype=np.int32), np.diff(by_period.indptr))
    period = by_period.indices.astype(np.int32)
    columns = {
        "token": pa.DictionaryArray.from_arrays(arrow.column(token), arrow.column(tokens)),
        "period": pa.DictionaryArray.from_arrays(arrow.column(period), arrow.column(documents.periods.label)),
        "count": by_period.data,
        "probability": by_period.data / period_tokens(documents)[period],
    }
    # Without Arrow's schema, readers get plain text columns and not categories.
    options = {"store_schema": False, "write_statistics": False, "row_group_size": 1 << 26}
    pq.write_table(arrow.table(columns), folder / FREQUENCIES, use_dictionary=["token", "period"], **options)
    count, periods = by_period.sum(axis=1), np.diff(by_period.indptr).astype(np.int64)
    pq.write_table(arrow.table({"token": tokens, "count": count, "periods": periods}), folder / VOCABULARY)


class Counts:
    """The counts of a study. A token's number is its row in the vocabulary, which is sorted."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.all_documents = load_documents(folder / DOCUMENTS)
        self.documents = with_tokens(self.all_documents)
        vocabulary = pq.ParquetFile(folder / VOCABULARY, pre_buffer=False).read(use_threads=False)
        self.tokens: list[str] = vocabulary["token"].to_pylist()
        self.totals = arrow.numbers(vocabulary["count"])
        self._periods_attested = arrow.numbers(vocabulary["periods"])

    @cached_property
    def number(self) -> dict[str, int]:
        """Each token's number."""
        return dict(zip(self.tokens, range(len(self.tokens)), strict=True))

    def number_of(self, token: str) -> int:
        """Or -1. Unlike `number`, it does not first list every token, which takes a second for a million."""
        at = bisect_left(self.tokens, token)
        return at if self.tokens[at : at + 1] == [token] else -1

    def by_period(self) -> sparse.csc_array:
        """Periods x all tokens."""
        file = pq.ParquetFile(self._folder / FREQUENCIES, read_dictionary=["period"], pre_buffer=False)
        cells = file.read(["period", "count"], use_threads=False)
        labels = self.documents.periods.label
        number = dict(zip(labels, range(len(labels)), strict=True))
        period = []
        for chunk in cells["period"].chunks:
            numbers = np.array([number[label] for label in chunk.dictionary.to_pylist()], np.int32)
            period.append(numbers[arrow.numbers(chunk.indices)])
        starts = np.append(0, np.cumsum(self._periods_attested))
        matrix = (arrow.numbers(cells["count"]).copy(), np.concatenate(period), starts)
        return sparse.csc_array(matrix, shape=(len(labels), len(self.tokens)))

    def by_document(self, numbers: np.ndarray, file: Path | None = None) -> sparse.csc_array:
        """Documents x these tokens, which must be distinct. `file` has other counts from `save_by_document`."""
        from wordtide.corpus.counts.kernels import gather_columns  # a search does without numba

        column_of = np.full(len(self.tokens), -1, np.int32)
        column_of[numbers] = np.arange(len(numbers))
        lengths = (self._attested(file) if file else self.documents_attested)[numbers]
        starts = np.append(0, np.cumsum(lengths)).astype(np.int32 if lengths.sum() < 2**31 else np.int64)
        row_of = np.cumsum(self.all_documents.tokens > 0, dtype=np.int32) - 1
        rows = np.empty(starts[-1], starts.dtype)
        counts = np.empty(starts[-1], np.int32 if self.totals.max() < 2**31 else np.int64)
        filled = starts[:-1].astype(np.int64)
        for batch in self._batches(file):
            stored = batch["counts"].offsets, batch["documents"].values, batch["counts"].values
            columns = column_of[arrow.numbers(batch["token"])]
            gather_columns(columns, *map(arrow.numbers, stored), row_of, filled, rows, counts)
        return sparse.csc_array((counts, rows, starts), shape=(len(self.documents.id), len(numbers)))

    @cached_property
    def documents_attested(self) -> np.ndarray:
        """In how many documents each token is."""
        return self._attested(None)

    def _attested(self, file: Path | None) -> np.ndarray:
        attested = np.zeros(len(self.tokens), np.int64)
        for batch in self._batches(file):
            attested[arrow.numbers(batch["token"])] += np.diff(arrow.numbers(batch["counts"].offsets))
        return attested

    def pooled_again(self) -> sparse.csr_array:
        """Tokens x periods, summed afresh from the counts by document."""
        pooled = sparse.csr_array((len(self.tokens), len(self.documents.periods.label)), dtype=np.int64)
        for batch in self._batches():
            token = np.repeat(arrow.numbers(batch["token"]), np.diff(arrow.numbers(batch["counts"].offsets)))
            period = self.all_documents.period[arrow.numbers(batch["documents"].values)]
            counts = arrow.numbers(batch["counts"].values).astype(np.int64)
            pooled += sparse.csr_array((counts, (token, period)), shape=pooled.shape)
        return pooled

    def _batches(self, file: Path | None = None) -> Iterator[pa.RecordBatch]:
        """Mapped afresh for each batch, so that a large file is never resident at once."""
        at, count = 0, 1
        while at < count:
            with pa.memory_map(str(file or self._folder / BY_DOCUMENT)) as source:
                reader = arrow.opened(source)
                count = reader.num_record_batches
                yield reader.get_batch(at)
            at += 1
