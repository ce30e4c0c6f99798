"""Made-up text whose vocabulary keeps growing, as real text's does."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SYLLABLES = np.array([c + v for c in "bdfghklmnprstvwz" for v in "aeiou"], object)
COMMON, TYPES = 8000, 6_000_000


class Writer:
    """Zipf's law with a steeper tail: about 1.4 million types in a billion tokens."""

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        ranks = np.arange(1, TYPES + 1)
        weights = np.where(ranks <= COMMON, 1 / ranks, COMMON / ranks.astype(float) ** 2)
        self.shares = weights / weights.sum()
        syllables, words = pa.array(["", *SYLLABLES]), []
        while ranks.any():
            words.append(syllables.take(np.where(ranks > 0, (ranks - 1) % len(SYLLABLES) + 1, 0)))
            ranks = np.maximum(ranks - 1, 0) // len(SYLLABLES)
        self.words = pc.binary_join_element_wise(*words, "")

    def documents(self, count, length):
        """Yields (year, text)."""
        at_once = max(1, 20_000_000 // length)
        for first in range(0, count, at_once):
            size = min(at_once, count - first)
            tokens = np.repeat(
                np.arange(TYPES, dtype=np.int32), self.random.multinomial(size * length, self.shares)
            )
            self.random.shuffle(tokens)
            lists = pa.ListArray.from_arrays(
                np.arange(size + 1, dtype=np.int32) * length, self.words.take(tokens)
            )
            for number, text in enumerate(pc.binary_join(lists, " ").to_pylist(), first):
                yield 1900 + 100 * number // count, text + "."

    def files(self, folder, count, length):
        for number, (year, text) in enumerate(self.documents(count, length)):
            (folder / str(year)).mkdir(parents=True, exist_ok=True)
            (folder / str(year) / f"d{number:07}.txt").write_text(text)

    def table(self, path, count, length):
        with open(path, "w") as file:
            file.write("year,text\n")
            file.writelines(f"{year},{text}\n" for year, text in self.documents(count, length))
