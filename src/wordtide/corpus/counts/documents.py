"""A study's documents as a Parquet file; or as an Arrow file, which is larger and takes no time to read."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordtide.corpus.model import Documents, Periods
from wordtide.files import arrow, cells

DOCUMENTS = "documents.parquet"
METADATA = "metadata."
NUMBERS = ("time", "ordinal", "tokens")


def save_documents(path: Path, documents: Documents) -> None:
    """A document with no counted token has period -1, and no period label."""
    periods, period = documents.periods, documents.period
    columns = {
        "id": documents.id,
        "date": documents.date,
        "period": cells.Coded.of(["", *periods.label], period + 1),
        "time": np.append(periods.time, np.nan)[period],
        "ordinal": np.append(periods.ordinal, 0).astype(np.int64)[period],
        "tokens": documents.tokens.astype(np.int64),
        **{METADATA + name: values for name, values in documents.metadata.items()},
    }
    coded = {name: held.dictionary() for name, held in columns.items() if isinstance(held, cells.Coded)}
    table = arrow.table(columns | coded)
    if path.suffix == ".arrow":
        arrow.save_table(path, table)
    else:  # without Arrow's schema, readers get plain text columns and not categories
        pq.write_table(
            table, path, use_dictionary=[*coded, "tokens"], store_schema=False, write_statistics=False
        )


def load_documents(path: Path) -> Documents:
    """The documents that `save_documents` saved. Their text columns stay in Arrow until they are read."""
    if path.suffix == ".arrow":
        table = arrow.load_table(path)
    else:
        with pq.ParquetFile(path, read_dictionary=["date", "period"], pre_buffer=False) as file:
            table = file.read(use_threads=False)
    time, ordinal = arrow.numbers(table["time"]), arrow.numbers(table["ordinal"])
    texts = {name: cells.loaded(table[name]) for name in table.column_names if name not in NUMBERS}
    metadata = {name.removeprefix(METADATA): texts[name] for name in texts if name.startswith(METADATA)}
    labels = cells.coded(texts["period"])
    some_row = np.zeros(len(labels.values), np.int64)
    some_row[labels.codes] = np.arange(len(labels))
    order = np.argsort(time[some_row])[: np.count_nonzero(~np.isnan(time[some_row]))]
    period = np.full(len(some_row), -1)
    period[order] = np.arange(len(order))
    periods = Periods([labels.values[at] for at in order], time[some_row[order]], ordinal[some_row[order]])
    period = period[labels.codes]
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
