from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordtide.corpus.counts.tally import RunningCounts
from wordtide.corpus.model import Documents, Periods
from wordtide.corpus.streams.index import Part
from wordtide.corpus.streams.shard import Shard

TOKENS, PERIODS = 4, 3
TOKEN_OF_TYPE = np.array([TOKENS, 2, 0, 2, TOKENS, 3, 1], np.int32)
DOCUMENT = st.tuples(st.lists(st.integers(1, 6), max_size=12), st.integers(0, PERIODS - 1), st.booleans())


@given(st.lists(st.lists(DOCUMENT, min_size=1, max_size=4), min_size=1, max_size=4))
def test_counts_equal_a_plain_counter_s(shards):
    kept = [(types, period) for shard in shards for types, period, keep in shard if keep]
    periods = Periods(["0", "1", "2"], np.arange(PERIODS), np.arange(PERIODS))
    blank, period = [""] * len(kept), np.array([period for _, period in kept], int)
    tally = RunningCounts(Documents(blank, blank, period, period, {}, periods), TOKEN_OF_TYPE, TOKENS)
    found, numbers = Counter(), iter(range(len(kept)))
    for documents in shards:
        stream = np.array([0, *(type_ for types, *_ in documents for type_ in [*types, 0])], np.uint16)
        starts = np.cumsum([1, *(len(types) + 1 for types, *_ in documents)])
        rows = np.array([next(numbers) if keep else -1 for *_, keep in documents])
        block = tally.add(
            Part(Shard(stream, stream, starts), 0, {"form": np.arange(len(TOKEN_OF_TYPE))}, rows)
        )
        cells = zip(np.repeat(range(TOKENS), np.diff(block.starts)), block.documents, strict=True)
        found.update(dict(zip(cells, block.counts, strict=True)))

    pairs = [(TOKEN_OF_TYPE[type_], row) for row, (types, _) in enumerate(kept) for type_ in types]
    pairs = [pair for pair in pairs if pair[0] < TOKENS]
    assert found == Counter(pairs)
    documents, by_period = tally.result()
    assert documents.tokens.tolist() == [[row for _, row in pairs].count(row) for row in range(len(kept))]
    pooled = {
        (token, int(documents.periods.label[at])): count for (token, at), count in by_period.todok().items()
    }
    assert pooled == Counter((token, kept[row][1]) for token, row in pairs)
