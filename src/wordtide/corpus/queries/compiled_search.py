"""`TokenSearch` with compiled loops in place of numpy's lookups and filters, for a process that answers many queries.

They are several times as fast where words are common. But numba takes longer to start than one search takes to run.
"""

import numpy as np

from wordtide.compiled import U, compiled, trailing_zeros
from wordtide.corpus.model import FORM
from wordtide.corpus.queries.sequences import TokenSearch
from wordtide.corpus.queries.tokens import Slot


class CompiledSearch(TokenSearch):
    """It has no rule of its own about what matches."""

    @staticmethod
    def take(values: np.ndarray, indices: np.ndarray) -> np.ndarray:
        """Without numpy's copy of the indices."""
        _take(values, indices, found := np.empty(len(indices), values.dtype))
        return found

    def positions(self, layer: str, wanted: np.ndarray) -> np.ndarray:
        """As `TokenSearch.positions`."""
        if not (wanted.any() and (labels := self.part.shard.layer(layer)).flags.contiguous):
            return super().positions(layer, wanted)
        marks = np.empty(len(labels) // 64 + 1, np.uint64)
        _mark(labels, wanted.view(np.uint8), marks)
        found = np.empty(np.bitwise_count(marks).sum(), np.int64)
        _list_marked(marks, found)
        return found

    def _beside(self, positions: np.ndarray, offset: int, slot: Slot) -> np.ndarray:
        if not (demand := self._demand(slot)).is_plain:
            return super()._beside(positions, offset, slot)
        kept = np.empty_like(positions)
        return kept[: _keep_beside(positions, offset, self.part.shard.stream, demand.any_of[0][FORM], kept)]


@compiled
def _take(values: np.ndarray, indices: np.ndarray, found: np.ndarray) -> None:
    for at, index in enumerate(indices):
        found[at] = values[U(index)]


@compiled
def _mark(labels: np.ndarray, wanted: np.ndarray, marks: np.ndarray) -> None:
    """A bit for each position. With no branch and a fixed length, the inner loop is unrolled."""
    whole = len(labels) // 64
    for block in range(whole):
        bits = U(0)
        for at in range(64):
            bits |= U(wanted[labels[U(64 * block + at)]]) << U(at)
        marks[block] = bits
    marks[whole] = 0
    for at in range(len(labels) % 64):
        marks[whole] |= U(wanted[labels[64 * whole + at]]) << U(at)


@compiled
def _list_marked(marks: np.ndarray, found: np.ndarray) -> None:
    done = U(0)
    for block, bits in enumerate(marks):
        while bits:
            found[done] = 64 * block + np.int64(trailing_zeros(bits))
            done, bits = done + U(1), bits & (bits - U(1))


@compiled
def _keep_beside(
    positions: np.ndarray, offset: int, stream: np.ndarray, wanted: np.ndarray, kept: np.ndarray
) -> int:
    done, last = U(0), len(stream) - 1
    for position in positions:
        kept[done] = position
        done += U(wanted[stream[U(min(max(position + offset, 0), last))]])
    return done  # type: ignore[return-value]
