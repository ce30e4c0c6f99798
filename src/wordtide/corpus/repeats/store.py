"""What is known of a corpus's repeats without its text: all that the tests of trends need."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from wordtide.corpus.counts.store import Counts
from wordtide.corpus.layout import REPEATED_COUNTS, REPEATS
from wordtide.corpus.repeats.copies import originals_by_counts
from wordtide.files import arrow

PASSAGE_COLUMNS = ["passage", "source", "document", "documents", "words", "repeated_words"]


@dataclass(frozen=True)
class Repeats:
    """Copies and passages. In the results, documents are numbered as in `Counts.documents`."""

    originals: np.ndarray  # each document's earliest copy, or itself
    repeated: np.ndarray  # how many of each document's counted tokens were found to repeat an earlier one
    passages: dict[str, np.ndarray]  # PASSAGE_COLUMNS, where `document` is one of those that repeat `source`
    file: Path | None = None  # the repeated tokens, by document

    @classmethod
    def load(cls, folder: Path, counts: Counts) -> Repeats:
        """From a results folder. One from an archive of 0.2.0 has only its counts to go by, which show whole copies."""
        if not (folder / REPEATS).exists():
            originals = originals_by_counts(
                counts.documents, counts.by_document(np.arange(len(counts.tokens)))
            )
            passages = {name: np.zeros(0, np.int64) for name in PASSAGE_COLUMNS}
            return cls(originals, np.zeros_like(counts.documents.tokens), passages)
        return replace(cls.read(folder / REPEATS), file=folder / REPEATED_COUNTS)

    @classmethod
    def read(cls, path: Path) -> Repeats:
        """What `save` wrote."""
        arrays = arrow.load_arrays(path)
        return cls(arrays.pop("originals"), arrays.pop("repeated"), arrays)

    def save(self, path: Path) -> None:
        """Writes all but `file`."""
        arrow.save_arrays(path, {"originals": self.originals, "repeated": self.repeated, **self.passages})

    def by_document(self, counts: Counts, numbers: np.ndarray) -> sparse.csc_array:
        """Documents x these distinct tokens: the part of their counts that `repeated` is made of."""
        if self.file is None:
            return sparse.csc_array((len(self.originals), len(numbers)), dtype=np.int32)
        return counts.by_document(numbers, self.file)
