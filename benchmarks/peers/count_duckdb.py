import duckdb
from common import OUTPUT, SPEECHES, WORD

counts = duckdb.sql(
    """
    SELECT token, period, count(*) AS count
    FROM (
        SELECT filename[-8:-5] AS period, unnest(regexp_extract_all(replace(lower(content), '’', ''''), $word)) AS token
        FROM read_text($speeches)
    )
    GROUP BY ALL
    """,
    params={"word": WORD, "speeches": SPEECHES},
)
counts.write_parquet(OUTPUT)
