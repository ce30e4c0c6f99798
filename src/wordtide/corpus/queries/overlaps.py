"""Which of the matches in a shard count as hits."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

NO_NODE = -1


class Matches(NamedTuple):
    """Places in one shard."""

    start: np.ndarray
    length: np.ndarray
    group: np.ndarray
    gap: np.ndarray  # how many of its tokens only fill a gap
    node: np.ndarray  # the constituent, or NO_NODE

    @classmethod
    def of(cls, start: np.ndarray, *rest: np.ndarray | int) -> Matches:
        """Matches from their fields in order, of which any but the first may be one number for all."""
        return cls(
            start, *(each if isinstance(each, np.ndarray) else for_all(each, len(start)) for each in rest)
        )

    @classmethod
    def joined(cls, several: Iterable[Matches]) -> Matches:
        """End to end."""
        if len(several := [each for each in several if len(each.start)]) == 1:
            return several[0]
        return cls(*map(np.concatenate, zip(np.zeros((5, 0), np.int64), *several, strict=True)))

    def take(self, rows: np.ndarray) -> Matches:
        """Some of the matches."""
        start = self.start[rows]
        return Matches(start, *(taken(values, rows, len(start)) for values in self[1:]))


def for_all(number: int, count: int) -> np.ndarray:
    """A read-only array of so many of one number. `np.broadcast_to` takes ten times as long to make it."""
    return np.ndarray(count, np.int64, np.int64(number).tobytes(), strides=0)


def taken(values: np.ndarray, rows: np.ndarray | slice, count: int) -> np.ndarray:
    """`values[rows]`, which are so many. One number for all is not spelt out."""
    return for_all(values[0], count) if values.strides == (0,) and count else values[rows]


def _are_apart(matches: Matches) -> bool:
    """Whether they are in order and none overlaps another, as is mostly so."""
    start, length = matches.start, matches.length
    is_one_way = length.strides == (0,) and length[:1].tolist() == [1]  # one token, as found by one pass
    return is_one_way or bool((start[1:] >= (start + length)[:-1]).all())


def apart(matches: Matches) -> Matches:
    """Matches that do not overlap, in order. Those with most tokens besides their gaps are taken first; of those
    the tightest, then the leftmost, then the first listed."""
    if _are_apart(matches):
        return matches
    from wordtide.corpus.queries.kernels import claim

    start, length, gap = np.array(matches.start), np.array(matches.length), matches.gap
    order = by_start = np.argsort(start, kind="stable")
    if np.ptp(rank := (length - gap) * (gap.max() + 1) - gap):
        behind = (rank.max() - rank).astype(
            np.min_scalar_type(np.ptp(rank))
        )  # small numbers sort in one pass
        order = by_start[np.argsort(behind[by_start], kind="stable")]
    is_kept = claim(order, start, length, np.zeros(start.max() + length.max(), bool))
    return matches.take(by_start[is_kept[by_start]])


def distinct(matches: Matches) -> Matches:
    """In order, and nested or not, each node once, for the first group that has it.

    A match of just the words of a matched constituent is a match of that constituent.
    """
    order = np.lexsort((matches.node, matches.node == NO_NODE, -matches.length, matches.start))
    matches = matches.take(order)
    is_new = (np.diff(matches.start, prepend=-1) != 0) | (np.diff(matches.length, prepend=-1) != 0)
    first_alike = np.flatnonzero(is_new)[np.cumsum(is_new) - 1]
    node = np.where(matches.node == NO_NODE, matches.node[first_alike], matches.node)
    order = np.lexsort((matches.group, node, first_alike))
    return matches.take(order[is_new | (np.diff(node[order], prepend=0) != 0)])
