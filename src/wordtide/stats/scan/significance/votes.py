"""Each source's vote on whether a word is more frequent in a stretch of time than outside it."""

import numpy as np
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import cross_table, crossed, members
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.tally import Tally

# More sources than this vote in folds. Sums of independent votes are independent too, and z can still reach 16.
FOLDS = 256


class Ballot:
    """For some stretches of time, given as stretches x periods of true and false.

    A source's vote is its excess of the word inside the stretch, less the stretch's share of its excess in all.
    Excess and share are both within strata, so the votes sum to the stretch's count less its expected count.
    """

    def __init__(self, design: Design, stretches: np.ndarray) -> None:
        documents, fold = design.documents, design.folds(FOLDS)
        self.stretches, self.period = stretches, documents.period
        self.piece = crossed(fold, design.strata)  # a fold's part of a stratum
        member = members(self.piece)
        self.stratum, self.size = design.strata[member], len(member)
        self.tokens = np.bincount(self.piece, documents.tokens)
        self.inside = (cross_table(documents.tokens, self.piece, documents.period) @ stretches.T).T
        self.shares = (design.stratum_tokens @ stretches.T).T / design.stratum_sizes  # stretches x strata
        self.by_fold = cross_table(np.ones(self.size), np.arange(self.size), fold[member])
        # A stratum's rate is fitted to its own sources, which shrinks their votes. This undoes it (HC2).
        voting = (
            self.inside * (1 - 2 * self.shares[:, self.stratum])
            + self.tokens * self.shares[:, self.stratum] ** 2
        )
        self.shrunk = (voting @ (self.tokens / design.stratum_sizes[self.stratum]), voting.sum(axis=1))

    def excess(self, tally: Tally, stretch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Words x pieces: observed less expected counts inside each word's `stretch`, and outside it."""
        rows = tally.by_document
        inside = self.stretches[np.repeat(stretch, np.diff(rows.indptr)), self.period.take(rows.indices)]
        cells = rows.data, self.piece.take(rows.indices) + self.size * inside, rows.indptr
        counts = sparse.csr_array(cells, (len(stretch), 2 * self.size)).toarray()
        rates, tokens = tally.rates[:, self.stratum], self.inside[stretch]
        return counts[:, self.size :] - rates * tokens, counts[:, : self.size] - rates * (
            self.tokens - tokens
        )

    def votes(self, inside: np.ndarray, outside: np.ndarray, stretch: np.ndarray) -> np.ndarray:
        """Words x folds, from `excess`."""
        votes = (inside - self.shares[stretch][:, self.stratum] * (inside + outside)) @ self.by_fold
        return votes / np.sqrt(np.maximum(1 - ratio(*self.shrunk), 0.25))[stretch, None]
