"""Where a corpus's files are in a results folder. Apart from `Corpus`, since planning must not import numpy."""

CATALOGUE = ".wordtide/catalogue.parquet"
COUNTS = "counts"
INDEX = ".wordtide/index.arrow"
SHARDS = ".wordtide/shards"
TOKEN_NUMBERS = ".wordtide/token_numbers.arrow"
TOKEN_SETTINGS = ".wordtide/token_settings.json"
