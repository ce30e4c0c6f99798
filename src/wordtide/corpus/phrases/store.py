"""A corpus's phrases with their counts by document. These could spell a text out, so no archive holds them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.kinds.names import CONTENT, KINDS, NAME, NUMBER
from wordtide.corpus.phrases.choice import LONGEST
from wordtide.files import arrow

PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Phrases:
    """Ready for a scan: `scan(tokens, counts, design, repeats=repeats)`. Documents are those of `corpus.counts`."""

    corpus: Corpus
    words: np.ndarray  # as `choose_phrases` gives them
    counts: sparse.csc_array  # documents x phrases
    repeats: sparse.csc_array  # the part of `counts` that lies in repeated text

    @cached_property
    def numbers(self) -> list[list[int]]:
        """Each phrase's tokens, by their numbers."""
        return [[word for word in phrase if word >= 0] for phrase in self.words.tolist()]

    @cached_property
    def tokens(self) -> list[str]:
        """Each phrase's words, joined by spaces."""
        return [" ".join(self.corpus.counts.tokens[word] for word in phrase) for phrase in self.numbers]

    @property
    def kinds(self) -> np.ndarray:
        """`number` if any word is one, or else `name` if any is, or else `content`."""
        kinds = np.where(self.words >= 0, self.corpus.kinds[self.words], CONTENT)
        return KINDS[
            np.select([(kinds == kind).any(axis=1) for kind in (NUMBER, NAME)], [NUMBER, NAME], CONTENT)
        ]

    def save(self, path: Path) -> None:
        """Writes all but the corpus."""
        matrices = {"counts": self.counts, "repeats": self.repeats}
        parts = {name: {part: getattr(matrix, part) for part in PARTS} for name, matrix in matrices.items()}
        arrow.save_arrays(path, {"words": self.words.ravel(), **parts})

    @classmethod
    def load(cls, path: Path, corpus: Corpus) -> Phrases:
        """What `save` wrote."""
        arrays = arrow.load_arrays(path)
        words = arrays["words"].reshape(-1, LONGEST)
        shape = len(corpus.counts.documents.id), len(words)
        matrices = (tuple(arrays[name][part] for part in PARTS) for name in ("counts", "repeats"))
        return cls(corpus, words, *(sparse.csc_array(matrix, shape) for matrix in matrices))
