import polars as pl
from common import OUTPUT, WORD, speeches

frame = pl.DataFrame(list(speeches()), schema=["period", "text"], orient="row")
words = pl.col("text").str.to_lowercase().str.replace_all("’", "'", literal=True).str.extract_all(WORD)
counts = frame.lazy().select("period", token=words).explode("token").group_by("token", "period").len("count")
counts.sink_parquet(OUTPUT)
