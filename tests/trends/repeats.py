"""Repeats for corpora that are made of counts alone."""

import numpy as np

from wordtide.corpus.repeats.store import PASSAGE_COLUMNS, Repeats, originals_by_counts


def whole_copies(documents, counts):
    passages = {name: np.zeros(0, np.int64) for name in PASSAGE_COLUMNS}
    return Repeats(originals_by_counts(documents, counts), np.zeros_like(documents.tokens), passages)
