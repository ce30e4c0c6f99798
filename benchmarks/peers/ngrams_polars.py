"""Counts the runs of two to four words by year, and keeps those seen 20 times. It tests nothing and draws nothing."""

import polars as pl
from common import OUTPUT, WORD, speeches

frame = pl.DataFrame(list(speeches()), schema=["period", "text"], orient="row").with_row_index("speech")
words = pl.col("text").str.to_lowercase().str.replace_all("’", "'", literal=True).str.extract_all(WORD)
tokens = frame.select("speech", "period", token=words).explode("token")
del frame


def counted(length):
    gram = pl.concat_str([pl.col("token").shift(-at) for at in range(length)], separator=" ")
    grams = tokens.lazy().select(
        "period", gram=gram, whole=pl.col("speech") == pl.col("speech").shift(1 - length)
    )
    counts = grams.filter("whole").group_by("gram", "period").len("count")
    return counts.filter(pl.col("count").sum().over("gram") >= 20).collect()


# One length at a time, which takes less memory than all three at once.
pl.concat([counted(length) for length in (2, 3, 4)]).write_parquet(OUTPUT)
