"""The two loops that touch every word of a corpus, compiled by numba."""

from collections.abc import Callable

import numpy as np
from numba import njit

U = np.uint64
ONES, HIGH_BITS = U(0x0101010101010101), U(0x8080808080808080)
SPACES, NEWLINES = U(0x2020202020202020), U(0x0A0A0A0A0A0A0A0A)
SCATTER, LOW_HALF = U(0x9E3779B97F4A7C15), U(0xFFFFFFFF)
NEWLINE = 10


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
) -> tuple[int, int]:
    """Gives each run of bytes up to a space or line end its number, in `runs`.

    `octets[i]` is the eight bytes of `text` from i. `table` is a trie with eight bytes to a step, held as a
    hash table of (bytes, parent and number), so runs are compared whole and no collision can merge two words.
    `sizes` is the table's (slots in use, runs known). `ends` turns from documents' ends in `text` to their
    ends in `runs`. Unseen runs are copied to `new`, one a line.
    Returns the lengths of `runs` and `new`, or (-1, -1) if the table is too full.
    """
    last_slot = U(len(table) - 1)
    at = start = parent = U(0)
    found = copied = 0
    for document in range(len(ends)):
        end = U(ends[document])
        while at < end:
            octet = octets[at]
            space, newline = octet ^ SPACES, octet ^ NEWLINES
            breaks = (((space - ONES) & ~space) | ((newline - ONES) & ~newline)) & HIGH_BITS
            through_break = breaks ^ (breaks - U(1))  # all eight bytes where there is no break
            # The break itself becomes 0xFF, which no text has, so that a run is the same before either kind.
            octet = (octet & through_break) | ((through_break ^ (through_break >> U(8))) * U(breaks != 0))
            at += ((through_break & ONES) * ONES) >> U(56)

            slot = (((octet ^ parent ^ (octet >> U(29))) * SCATTER) >> U(36)) & last_slot
            while table[slot, 0] != octet or (table[slot, 1] & ~LOW_HALF) != parent or table[slot, 1] == 0:
                if table[slot, 1] != 0:
                    slot = (slot + U(1)) & last_slot
                    continue
                sizes[0] += 1
                if 2 * sizes[0] > len(table):
                    return -1, -1
                table[slot, 0], table[slot, 1] = octet, parent | U(sizes[1] + 1)
                if breaks:
                    sizes[1] += 1
                    for index in range(start, at):
                        new[copied] = text[index]
                        copied += 1
                    new[copied - 1] = NEWLINE
            if breaks:
                runs[found] = (table[slot, 1] & LOW_HALF) - U(1)
                found += 1
                start, parent = at, U(0)
            else:
                parent = (slot + U(1)) << U(32)
        ends[document] = found
    return found, copied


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
        first_cell, end = filled, U(ends[0, document])
        while run_index < end:
            run = U(runs[run_index])
            run_index += U(1)
            for index in range(run_starts[run], run_starts[run + U(1)]):
                old = run_types[U(index)]
                if new_number[old] == 0:
                    new_number[old], old_number[types] = types, old
                    types += U(1)
                type_ = new_number[old]
                stream[tokens] = cell_types[filled] = type_
                tokens += U(1)
                filled += U(tally[type_] == 0)
                tally[type_] += 1
        for cell in range(first_cell, filled):
            cell_counts[cell] = tally[cell_types[cell]]
            tally[cell_types[cell]] = 0
        stream[tokens] = 0
        tokens += U(1)
        ends[0, document], ends[1, document] = tokens, filled
    return int(types), int(tokens), int(filled)
