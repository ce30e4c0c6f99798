"""`TokenSearch` with its inner loops compiled, for a process that answers many queries.

They are several times as fast where words are common. But numba takes longer to start than one search takes to run.
"""

import numpy as np

from wordtide.compiled import U, compiled, trailing_zeros
from wordtide.corpus.model import FORM, SENTENCE
from wordtide.corpus.queries.overlaps import Matches, are_apart, precedence
from wordtide.corpus.queries.sequences import TokenSearch
from wordtide.corpus.queries.tokens import Slot


class CompiledSearch(TokenSearch):
    """It finds just what `TokenSearch` does."""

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

    def apart(self, matches: Matches) -> Matches:
        """As `overlaps.apart`."""
        if are_apart(matches):
            return matches
        order = by_start = np.argsort(matches.start, kind="stable")
        if matches.length.strides != (0,) or matches.gap.strides != (0,):
            rank = precedence(matches)
            behind = (rank.max() - rank).astype(
                np.min_scalar_type(np.ptp(rank))
            )  # small numbers sort in one pass
            order = by_start[np.argsort(behind[by_start], kind="stable")]
        is_kept, is_taken = np.zeros(len(order), bool), np.zeros(len(self.part.shard.stream), bool)
        _claim(order, matches.start, np.array(matches.length), is_taken, is_kept)
        return matches.take(by_start[is_kept[by_start]])

    def _beside(self, positions: np.ndarray, offset: int, slot: Slot) -> np.ndarray:
        if not (demand := self._demand(slot)).is_plain:
            return super()._beside(positions, offset, slot)
        kept = np.empty_like(positions)
        return kept[: _keep_beside(positions, offset, self.part.shard.stream, demand.any_of[0][FORM], kept)]

    def _followed(self, end: np.ndarray, start: np.ndarray, words: int) -> tuple[np.ndarray, np.ndarray]:
        found = np.empty((2, len(end)), np.int64)
        count = _pair(end, start, words, self.part.shard.stream, self._type_is_word, *found)
        rows, following = found[:, :count]
        if SENTENCE not in self.part.shard.layers:
            return rows, following
        is_kept = self._in_one_sentence(end[rows] - 1, start[following])
        return rows[is_kept], following[is_kept]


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


@compiled
def _pair(
    ends: np.ndarray,
    starts: np.ndarray,
    words: int,
    stream: np.ndarray,
    is_word: np.ndarray,
    rows: np.ndarray,
    following: np.ndarray,
) -> int:
    """Lists the ends whose next start is within so many words, and gives their number. `starts` are in order."""
    done, at, measured, reach = 0, 0, -1, 0
    for row, end in enumerate(ends):
        while at and starts[at - 1] >= end:
            at -= 1
        while at < len(starts) and starts[at] < end:
            at += 1
        if at == len(starts):
            continue
        if at != measured:  # many ends share the next start of a rare word
            measured, reach, left = at, starts[at] - 1, words
            while stream[U(reach)] and (left := left - is_word[stream[U(reach)]]):
                reach -= 1
        rows[done], following[done] = row, at
        done += end > reach
    return done


@compiled
def _claim(
    order: np.ndarray, start: np.ndarray, length: np.ndarray, is_taken: np.ndarray, is_kept: np.ndarray
) -> None:
    """In this order, keeps each match whose positions are not yet taken, and takes them."""
    for row in order:
        is_free = True
        for at in range(start[row], start[row] + length[row]):
            is_free &= not is_taken[U(at)]
        for at in range(start[row], start[row] + length[row]):
            is_taken[U(at)] |= is_free
        is_kept[row] = is_free
