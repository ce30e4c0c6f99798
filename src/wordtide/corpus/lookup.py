"""A hash table of whole numbers, for the compiled loops that look up a pair of words at every position of a text."""

from typing import NamedTuple

import numpy as np

from wordtide.compiled import U, compiled

ROOM = 8  # slots for each key: so empty a table that a search seldom goes past one slot
MIXER = U(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, as in Fibonacci hashing


class Lookup(NamedTuple):
    """By slot. An empty one has -1 in both."""

    keys: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "Lookup":
        """The keys must be distinct, and not negative."""
        size = 1 << (ROOM * len(keys)).bit_length()
        table = cls(np.full(size, -1, np.int64), np.full(size, -1, np.int32))
        _fill(*table, keys.astype(np.int64), values.astype(np.int32))
        return table


@compiled
def slot_of(keys: np.ndarray, key: int) -> int:
    """Where the key is, or else the empty slot where it would go."""
    last = U(len(keys) - 1)
    slot = U(key) * MIXER >> U(40) & last
    while keys[slot] != key and keys[slot] >= 0:
        slot = (slot + U(1)) & last
    return slot  # type: ignore[return-value]


@compiled
def _fill(held_keys: np.ndarray, held_values: np.ndarray, keys: np.ndarray, values: np.ndarray) -> None:
    for at, key in enumerate(keys):
        slot = slot_of(held_keys, key)
        held_keys[slot], held_values[slot] = key, values[at]
