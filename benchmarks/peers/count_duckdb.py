from itertools import islice

import duckdb
import pyarrow as pa
from common import OUTPUT, WORD, speeches

# DuckDB's own read_text gives one batch, and so one thread. Batches from Arrow use every core.
schema, rows = pa.schema({"period": pa.string(), "text": pa.string()}), speeches()
groups = iter(lambda: list(islice(rows, 200)), [])
batches = (pa.record_batch(list(zip(*group, strict=True)), schema=schema) for group in groups)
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
