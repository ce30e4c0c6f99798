"""A study's documents as a Parquet file."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordtide.corpus.model import Documents, Periods
from wordtide.files import arrow

DOCUMENTS = "documents.parquet"
METADATA = "metadata."


def save_documents(path: Path, documents: Documents) -> None:
    """A document with no counted token has period -1, and no period label."""
    periods, period = documents.periods, documents.period
    columns = {
        "id": documents.id,
        "date": documents.date,
        "period": arrow.take(["", *periods.label], period + 1),
        "time": np.append(periods.time, np.nan)[period],
        "ordinal": np.append(periods.ordinal, 0).astype(np.int64)[period],
        "tokens": documents.tokens.astype(np.int64),
        **{METADATA + name: values for name, values in documents.metadata.items()},
    }
    pq.write_table(arrow.table(columns), path)


def load_documents(path: Path) -> Documents:
    """The documents that `save_documents` saved. Their text columns stay in Arrow until they are read."""
    with pq.ParquetFile(path, pre_buffer=False) as file:
        names, table = file.schema_arrow.names, file.read(use_threads=False)
    time, ordinal = arrow.numbers(table["time"]), arrow.numbers(table["ordinal"])
    dated = np.flatnonzero(~np.isnan(time))
    ordinals, firsts = np.unique(ordinal[dated], return_index=True)
    texts = {name: arrow.Texts(table[name].combine_chunks()) for name in names}
    metadata = {name.removeprefix(METADATA): texts[name] for name in names if name.startswith(METADATA)}
    period = np.where(np.isnan(time), -1, np.searchsorted(ordinals, ordinal))
    periods = Periods(list(arrow.take(texts["period"], dated[firsts])), time[dated[firsts]], ordinals)
    return Documents(texts["id"], texts["date"], period, arrow.numbers(table["tokens"]), metadata, periods)


def with_tokens(documents: Documents) -> Documents:
    """Without the documents in which no token is counted."""
    return documents if documents.tokens.all() else subset(documents, np.flatnonzero(documents.tokens))


def subset(documents: Documents, rows: np.ndarray) -> Documents:
    """Some of the documents, and the periods that they are in."""
    kept, period = np.unique(documents.period[rows], return_inverse=True)
    ids, dates = arrow.take(documents.id, rows), arrow.take(documents.date, rows)
    metadata = {name: arrow.take(values, rows) for name, values in documents.metadata.items()}
    return Documents(ids, dates, period, documents.tokens[rows], metadata, documents.periods.take(kept))


def document_table(documents: Documents) -> pa.Table:
    """The documents as users see them. Metadata that shares a name with a fixed column gains a prefix."""
    period = arrow.take(documents.periods.label, documents.period)
    fixed = {"id": documents.id, "date": documents.date, "period": period, "tokens": documents.tokens}
    metadata = {METADATA * (name in fixed) + name: values for name, values in documents.metadata.items()}
    return arrow.table(fixed | metadata)


def period_tokens(documents: Documents) -> np.ndarray:
    """How many tokens each period has."""
    totals = np.zeros(len(documents.periods.label), np.int64)
    np.add.at(totals, documents.period, documents.tokens)
    return totals


def period_table(documents: Documents) -> pa.Table:
    """Each period's label, and how many documents and tokens it has."""
    labels, sizes = documents.periods.label, np.bincount(documents.period)
    return arrow.table({"period": labels, "documents": sizes, "tokens": period_tokens(documents)})
