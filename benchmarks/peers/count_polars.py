"""Counts words by year, with the streaming engine."""

import polars as pl
from common import CORPUS, NO_WORD, OUTPUT, WORD, batches_of_speeches

SCANS = {"csv": pl.scan_csv, "jsonl": pl.scan_ndjson, "parquet": pl.scan_parquet}


def counted(documents):
    words = pl.col("text").str.to_lowercase().str.replace_all("’", "'", literal=True).str.extract_all(WORD)
    tokens = documents.select("period", token=words).explode("token").drop_nulls()
    return tokens.group_by("token", "period").len("count")


if scan := SCANS.get(CORPUS.rpartition(".")[2]):
    year, text = pl.col("created_at").str.head(4), pl.col("text").str.replace_all(NO_WORD, " ")
    counts = counted(scan(CORPUS).select(text, period=year))
else:  # in batches, since ten times the speeches would not fit in memory
    frames = (pl.LazyFrame(rows, ["period", "text"], orient="row") for rows in batches_of_speeches(11_000))
    parts = [counted(frame).collect(engine="streaming").lazy() for frame in frames]
    counts = pl.concat(parts).group_by("token", "period").sum() if len(parts) > 1 else parts[0]
counts.sink_parquet(OUTPUT)
