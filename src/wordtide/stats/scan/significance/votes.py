"""Each source's vote on whether a word is more frequent in a stretch of time than outside it."""

import numpy as np

from wordtide.compiled import compiled
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import cross_table
from wordtide.stats.scan.pieces import Pieces
from wordtide.stats.scan.rows import Cells, cells, ratio
from wordtide.stats.scan.tally import Tally

# More sources than this vote in folds. Sums of independent votes are independent too, and z can still reach 16.
FOLDS = 256


class Ballot:
    """For some stretches of time, given as stretches x periods of true and false.

    A source's vote is its excess of the word inside the stretch, less the stretch's share of its excess in all.
    Excess and share are both within strata, so the votes sum to the stretch's count less its expected count.
    """

    def __init__(self, design: Design, stretches: np.ndarray) -> None:
        self.pieces = pieces = Pieces.of(design, design.folds(FOLDS))
        self.stretches = np.ascontiguousarray(stretches, np.uint8)
        self.period = design.documents.period.astype(np.uint32)
        tokens = np.bincount(pieces.of_document, design.documents.tokens)
        inside = (pieces.tokens(design) @ stretches.T).T
        self._sides = np.ascontiguousarray([inside, tokens - inside])  # 2 x stretches x pieces
        by_fold = cross_table(np.ones(len(tokens)), np.arange(len(tokens)), pieces.fold)
        self.sizes = np.stack([side @ by_fold for side in self._sides])  # the same, by fold
        # Stretches x strata.
        self.shares = np.ascontiguousarray((design.stratum_tokens @ stretches.T).T / design.stratum_sizes)
        # A stratum's rate is fitted to its own sources, which shrinks their votes. This undoes it (HC2).
        shares, whole = (
            each.repeat(np.diff(pieces.starts), -1) for each in (self.shares, design.stratum_sizes)
        )
        voting = inside * (1 - 2 * shares) + tokens * shares**2
        self._shrunk = np.sqrt(np.maximum(1 - ratio(voting @ (tokens / whole), voting.sum(axis=1)), 0.25))

    def cast(self, tally: Tally, words: np.ndarray, stretch: np.ndarray) -> np.ndarray:
        """Thrice `words` x folds: the excess of counts inside each one's `stretch`, that outside it, and the votes."""
        counts, stretches = cells(tally.by_document), (self.stretches, self._sides, self.shares)
        cast = _cast(counts, cells(tally.rates), words, stretch, self.period, self.pieces, *stretches)
        cast[2] /= self._shrunk[stretch, None]
        return cast


@compiled
def _cast(
    counts: Cells,
    rates: Cells,
    words: np.ndarray,
    stretch: np.ndarray,
    period: np.ndarray,
    pieces: Pieces,
    stretches: np.ndarray,
    sides: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    cast, seen = np.zeros((3, len(words), pieces.folds)), np.zeros((len(pieces.fold), 2))
    for row, word in enumerate(words):
        own, is_inside = stretch[row], stretches[stretch[row]]
        for at in range(counts.starts[word], counts.starts[word + 1]):
            document = counts.columns[at]
            seen[pieces.of_document[document], is_inside[period[document]]] += counts.values[at]
        for at in range(rates.starts[word], rates.starts[word + 1]):
            rate, stratum = rates.values[at], rates.columns[at]
            for piece in range(pieces.starts[stratum], pieces.starts[stratum + 1]):
                inside = seen[piece, 1] - rate * sides[0, own, piece]
                outside = seen[piece, 0] - rate * sides[1, own, piece]
                cast[0, row, pieces.fold[piece]] += inside
                cast[1, row, pieces.fold[piece]] += outside
                cast[2, row, pieces.fold[piece]] += inside - shares[own, stratum] * (inside + outside)
                seen[piece, 0] = seen[piece, 1] = 0
    return cast
