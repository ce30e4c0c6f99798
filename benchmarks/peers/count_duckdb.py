"""Counts words by year."""

import duckdb
from common import CORPUS, NO_WORD, OUTPUT, WORD, batches_of_speeches

if CORPUS.endswith((".csv", ".jsonl", ".parquet")):
    documents = duckdb.sql(
        f"""
        SELECT left(created_at::VARCHAR, 4) AS period, regexp_replace(text, '{NO_WORD}', ' ', 'g') AS text
        FROM '{CORPUS}'
        """
    )
else:
    import pyarrow as pa

    # DuckDB's own read_text gives one batch, and so one thread. Batches from Arrow use every core.
    schema = pa.schema({"period": pa.string(), "text": pa.string()})
    batches = (pa.record_batch(list(zip(*rows, strict=True)), schema) for rows in batches_of_speeches(200))
    documents = pa.RecordBatchReader.from_batches(schema, batches)
counts = duckdb.sql(
    """
    SELECT token, period, count(*) AS count
    FROM (
        SELECT period, unnest(regexp_extract_all(replace(lower(text), '’', ''''), $word)) AS token
        FROM documents
    )
    GROUP BY ALL
    """,
    params={"word": WORD},
)
counts.write_parquet(OUTPUT)
