"""What is known of a corpus's repeats without its text: all that the tests of trends need."""

from pathlib import Path

import numpy as np
from scipy import sparse

from wordtide.corpus.counts.store import Counts
from wordtide.corpus.layout import REPEATED_COUNTS, REPEATS
from wordtide.corpus.repeats.copies import originals_by_counts
from wordtide.files import arrow

PASSAGE_COLUMNS = ["source", "document", "documents", "words", "repeated_words"]


def save_repeats(
    path: Path, originals: np.ndarray, repeated: np.ndarray, passages: dict[str, np.ndarray]
) -> None:
    """Saves the attributes of `Repeats`."""
    arrow.save_arrays(path, {"originals": originals, "repeated": repeated, **passages})


class Repeats:
    """The repeats in a results folder. Documents are numbered as in `counts.documents`.

    `originals` is each document's earliest copy, or itself. `repeated` is how many of its counted tokens repeat an
    earlier document. `passages` has PASSAGE_COLUMNS, where `document` is one of those that repeat the `source`.
    """

    def __init__(self, folder: Path, counts: Counts) -> None:
        self._counts, self._file = counts, folder / REPEATED_COUNTS
        if (folder / REPEATS).exists():
            self.passages = arrow.load_arrays(folder / REPEATS)
            self.originals, self.repeated = self.passages.pop("originals"), self.passages.pop("repeated")
        else:  # an archive from 0.2.0, whose counts still show the whole copies
            documents = counts.documents
            self.originals = originals_by_counts(documents, counts.by_document(np.arange(len(counts.tokens))))
            self.repeated = documents.tokens * (self.originals != np.arange(len(documents.id)))
            self.passages = {name: np.zeros(0, np.int64) for name in PASSAGE_COLUMNS}

    def by_document(self, numbers: np.ndarray) -> sparse.csc_array:
        """Documents x these distinct tokens: the part of their counts that lies in repeated text."""
        if self._file.exists():
            return self._counts.by_document(numbers, self._file)
        return self.in_copies(self._counts.by_document(numbers))

    def in_copies(self, counts: sparse.csc_array) -> sparse.csc_array:
        """The part of any counts by document that lies in whole copies."""
        is_copy = self.originals != np.arange(len(self.originals))
        return sparse.csc_array(counts.multiply(is_copy[:, None]))
