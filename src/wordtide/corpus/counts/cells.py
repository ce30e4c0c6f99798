"""Counts by document that are gathered a shard at a time, in little more memory than they end in."""

import numpy as np
from scipy import sparse


class Cells:
    """A growing matrix of documents x columns."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self._shape = shape
        self._pieces: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self.totals = np.zeros(shape[1], np.int64)  # by column

    def add(self, documents: np.ndarray, columns: np.ndarray) -> None:
        """Counts one use for each pair. All of a document's uses must come in one call."""
        places = documents.astype(np.int32), columns.astype(np.int32)
        piece = sparse.csc_array((np.ones(len(columns), np.int32), places), self._shape)
        counts = piece.data.astype(np.min_scalar_type(piece.data.max(initial=0)))
        self._pieces.append((counts, piece.indices.astype(np.int32), np.diff(piece.indptr)))
        self.totals += np.bincount(columns, minlength=self._shape[1])

    def matrix(self, is_kept: np.ndarray | None = None) -> sparse.csc_array:
        """The counts of all the columns, or of some. It lets go of each piece once that is in place."""
        is_kept = np.ones(self._shape[1], bool) if is_kept is None else is_kept
        lengths = sum((sizes for *_, sizes in self._pieces), 0 * self.totals) * is_kept
        free, cells = np.cumsum(lengths) - lengths, int(lengths.sum())
        starts = np.append(free[is_kept], cells).astype(np.int32 if cells < 2**31 else np.int64)
        counts, rows = np.empty(cells, np.int32), np.empty(cells, starts.dtype)
        while self._pieces:
            own_counts, own_rows, sizes = self._pieces.pop(0)
            wanted, sizes = np.repeat(is_kept, sizes), sizes * is_kept
            places = np.repeat(free - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
            counts[places], rows[places] = own_counts[wanted], own_rows[wanted]
            free += sizes
        matrix = sparse.csc_array((counts, rows, starts), (self._shape[0], len(starts) - 1))
        matrix.sort_indices()
        return matrix
