"""The corpus cut by stratum and by fold, for the loops that take a word's strata one at a time.

A word adds nothing in a stratum that lacks it. So those loops cost what its counts do, however many strata there are.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import cross_table, crossed, members


class Pieces(NamedTuple):
    """A piece is one fold's part of one stratum. They are numbered in the order of their strata."""

    of_document: np.ndarray
    starts: np.ndarray  # each stratum's first piece, and then the number of pieces
    fold: np.ndarray
    folds: int

    @classmethod
    def of(cls, design: Design, fold: np.ndarray) -> "Pieces":
        """From each document's fold."""
        piece = crossed(design.strata, fold)
        member = members(piece)
        starts = np.append(0, np.bincount(design.strata[member]).cumsum())
        return cls(piece.astype(np.uint32), starts, fold[member].astype(np.uint32), int(fold.max()) + 1)

    def tokens(self, design: Design) -> sparse.csr_array:
        """Pieces x periods."""
        return cross_table(design.documents.tokens, self.of_document, design.documents.period)
