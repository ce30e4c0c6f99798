"""The two loops that touch every word of a corpus, compiled by numba."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

U = np.uint64
SCATTER, LOW_HALF, ALL = U(0x9E3779B97F4A7C15), U(0xFFFFFFFF), U(0xFFFFFFFFFFFFFFFF)
SPACE, NEWLINE = 32, 10


def _compiled(loop: Callable) -> Callable:
    try:
        return njit(cache=True)(loop)
    except RuntimeError:  # neither the installation nor the user's home can be written to
        return njit(loop)


@_compiled
def number_runs(
    text: np.ndarray,
    octets: np.ndarray,
    ends: np.ndarray,
    table: np.ndarray,
    sizes: np.ndarray,
    runs: np.ndarray,
    new: np.ndarray,
) -> tuple[Any, Any]:
    """Gives each run of bytes up to a space or line end its number, in `runs`.

    `octets[i]` is the eight bytes of `text` from i. `table` is a trie with eight bytes to a step, held as a
    hash table of (bytes, parent and number), so runs are compared whole and no collision can merge two words.
    `sizes` is the table's (slots in use, runs known). `ends` turns from documents' ends in `text` to their
    ends in `runs`. Unseen runs are copied to `new`, one a line.
    Returns the lengths of `runs` and `new`, or (-1, -1) if the table is too full.
    """
    last_slot = U(len(table) - 1)
    at = found = copied = U(0)
    for document in range(len(ends)):
        # First only the breaks, with no branch. The look-ups then need not wait for each other.
        first, byte, end = found, at, U(ends[document])
        while byte < end:
            runs[found] = byte
            found += U((text[byte] == SPACE) | (text[byte] == NEWLINE))
            byte += U(1)
        ends[document] = found

        while first < found:
            start, stop, parent = at, U(runs[first]), U(0)
            while True:
                is_last = stop - at < U(8)
                # The last step ends in 0xFF, which no text has, in place of either kind of break.
                bits = U(8) * min(stop - at, U(7))
                octet = (octets[at] | (U(0xFF) * U(is_last)) << bits) & (ALL >> (U(56) - bits))
                slot = (((octet ^ parent ^ (octet >> U(29))) * SCATTER) >> U(36)) & last_slot
                while (
                    table[slot, 0] != octet or (table[slot, 1] & ~LOW_HALF) != parent or table[slot, 1] == 0
                ):
                    if table[slot, 1] != 0:
                        slot = (slot + U(1)) & last_slot
                        continue
                    sizes[0] += 1
                    if 2 * sizes[0] > len(table):
                        return -1, -1
                    table[slot, 0], table[slot, 1] = octet, parent | U(sizes[1] + 1)
                    if is_last:
                        sizes[1] += 1
                        for byte in range(start, stop + U(1)):
                            new[copied] = text[byte] if byte < stop else NEWLINE
                            copied += U(1)
                if is_last:
                    break
                at, parent = at + U(8), (slot + U(1)) << U(32)
            runs[first] = (table[slot, 1] & LOW_HALF) - U(1)
            at, first = stop + U(1), first + U(1)
    return np.int64(found), np.int64(copied)


@_compiled
def spell_out(
    runs: np.ndarray,
    ends: np.ndarray,
    run_starts: np.ndarray,
    run_types: np.ndarray,
    work: np.ndarray,
    stream: np.ndarray,
    cells: np.ndarray,
) -> tuple[int, int, int]:
    """Replaces runs by their tokens, in `stream`, and counts each document's types, in the rows of `cells`.

    Types are renumbered from 1 as they appear, and 0 stands around each document. `work` starts as zeros, and
    its first row ends as the old number of each type. `ends` turns from documents' ends in `runs` to their ends
    in `stream` (first row) and `cells` (second row). Returns the numbers of types, tokens and cells.
    """
    old_number, new_number, tally = work[0], work[1], work[2]
    cell_types, cell_counts = cells[0], cells[1]
    types = tokens = U(1)
    run_index = filled = U(0)
    stream[0] = 0
    for document in range(ends.shape[1]):
        cell, end = filled, U(ends[0, document])
        while run_index < end:
            run = U(runs[run_index])
            run_index += U(1)
            index, stop = U(run_starts[run]), U(run_starts[run + U(1)])
            while index < stop:
                old = run_types[index]
                index += U(1)
                if new_number[old] == 0:
                    new_number[old], old_number[types] = types, old
                    types += U(1)
                type_ = new_number[old]
                stream[tokens] = cell_types[filled] = type_
                tokens += U(1)
                filled += U(tally[type_] == 0)
                tally[type_] += 1
        while cell < filled:
            cell_counts[cell] = tally[cell_types[cell]]
            tally[cell_types[cell]] = 0
            cell += U(1)
        stream[tokens] = 0
        tokens += U(1)
        ends[0, document], ends[1, document] = tokens, filled
    return int(types), int(tokens), int(filled)
