"""The compiled loops from bytes to numbered runs of text, and from those to tokens."""

import numpy as np

from wordtide.compiled import U, compiled, trailing_zeros

SPACE, NEWLINE = 32, 10
BLOCK = 4096  # bytes at a time, so that a block's working arrays stay in the nearest cache
KEY_BYTES = 16  # two machine words, which hold nearly every run whole
# UTF-8 has no byte 0xFE or 0xFF, so one can mark a key that continues another, and the other can pad keys.
CONTINUES, PADDED = U(0xFE << 56), U(0xFF << 56)
PADDING = np.array([-1 << 8 * min(max(size, 0), 8) & 2**64 - 1 for size in range(-8, KEY_BYTES + 1)], U)
SCATTER, MIX = U(0x9E3779B97F4A7C15), U(0xC2B2AE3D27D4EB4F)
BYTES_TO_BITS = U(0x0102040810204080)


@compiled
def number_runs(
    text: np.ndarray, octets: np.ndarray, ends: np.ndarray, table: tuple, known: int, runs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """Numbers each run of bytes up to a space or line end.

    `octets[i]` is the eight bytes of `text` from i. `table` is hashed slots for the numbers 1 to `known`, and
    each number's key. A key is the run's own bytes, so no collision can merge two words. A longer run is a
    chain of keys, each made of the number before it and eight more bytes. `ends` turns from documents' ends in
    `text` to their ends in `runs`.
    Returns the filled part of `runs`, a line of text for each new number, and `known`: -1 if the table is full.
    """
    (slots, keys), new = table, np.empty(2 * len(text), np.uint8)
    starts, flags = np.zeros(BLOCK + 1, U), np.empty(BLOCK + 64, np.uint8)
    own_keys, doubtful = np.empty((BLOCK, 2), U), np.empty(BLOCK + 1, U)
    shift = U(64) - trailing_zeros(U(len(slots)))
    at = found = copied = document = 0
    while document < len(ends):
        block = text[at : min(at + BLOCK, ends[-1])]
        count, numbers = _find_starts(block, U(at), flags, starts), runs[found:]
        at += len(block)

        # Most runs are at their first slot. Short loops without branches let the processor fetch many at once.
        for run in range(count):
            start = starts[run]
            size = min(starts[run + U(1)] - start - U(1), U(KEY_BYTES))
            first, second = octets[start] | PADDING[size + U(8)], octets[start + U(8)] | PADDING[size]
            own_keys[run, 0], own_keys[run, 1], numbers[run] = first, second, _hash(first, second) >> shift
        for run in range(count):
            numbers[run] = slots[numbers[run]]
        doubts = U(0)
        for run in range(count):
            first, second, number = own_keys[run, 0], own_keys[run, 1], U(numbers[run])
            doubtful[doubts] = run
            doubts += U(((keys[number, 0] ^ first) | (keys[number, 1] ^ second) | U(second < PADDED)) != 0)

        for run in doubtful[:doubts]:
            first, second = own_keys[run, 0], own_keys[run, 1]
            rest, end = starts[run] + U(KEY_BYTES), starts[run + U(1)] - U(1)
            while True:
                slot = _hash(first, second) >> shift
                number = U(slots[slot])
                while number and (keys[number, 0] ^ first) | (keys[number, 1] ^ second):
                    slot = (slot + U(1)) & U(len(slots) - 1)
                    number = U(slots[slot])
                if not number:
                    known += 1
                    if known == len(keys):
                        return runs, new, -1
                    slots[slot] = number = U(known)
                    keys[number, 0], keys[number, 1] = first, second
                    for index in range(starts[run], end if rest > end else starts[run]):
                        new[copied] = text[index]
                        copied += 1
                    new[copied] = NEWLINE
                    copied += 1
                if rest > end:
                    break
                first, second = number | CONTINUES, octets[rest] | PADDING[min(end - rest, U(8)) + U(8)]
                rest += U(8)
            numbers[run] = number

        while document < len(ends) and ends[document] <= at:
            ends[document] = found + np.searchsorted(starts[: count + U(1)], U(ends[document]))
            document += 1
        found += int(count)
        starts[0] = starts[count]
    return runs[:found], new[:copied], known


@compiled
def _find_starts(block: np.ndarray, offset: np.uint64, flags: np.ndarray, starts: np.ndarray) -> np.uint64:
    """Writes the place after each space or line end to `starts[1:]`, and returns how many there are."""
    for at in range(len(block)):
        flags[at] = (block[at] == SPACE) | (block[at] == NEWLINE)
    flags[len(block) : len(block) + 64] = 0
    eights, count = flags.view(U), U(0)
    for at in range(0, len(block), 64):
        bits = U(0)
        for eight in range(8):
            bits |= (eights[U(at // 8 + eight)] * BYTES_TO_BITS) >> U(56) << U(8 * eight)
        while bits:
            count += U(1)
            starts[count] = offset + U(at + 1) + trailing_zeros(bits)
            bits &= bits - U(1)
    return count


@compiled
def _hash(first: np.uint64, second: np.uint64) -> np.uint64:
    return (first ^ (first >> U(29)) ^ (second * MIX)) * SCATTER


@compiled
def spell_out(
    runs: np.ndarray,
    ends: np.ndarray,
    run_starts: np.ndarray,
    run_types: np.ndarray,
    types: int,
    stream: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Replaces runs by their tokens, in `stream`.

    Types are renumbered from 1 as they appear, and 0 stands around each document. `ends` turns from documents'
    ends in `runs` to their ends in `stream`. Returns its filled part, and the old number of each type.
    """
    old_number, new_number = np.zeros(types, np.uint32), np.zeros(types, np.uint32)
    pairs = np.zeros((len(run_starts), 2), np.uint32)  # the runs met so far that are one token or two
    stream[0], first_run = 0, 0
    seen = tokens = U(1)
    for document, end in enumerate(ends):
        for run in runs[first_run:end]:
            if pairs[run, 0]:
                stream[tokens], stream[tokens + U(1)] = pairs[run, 0], pairs[run, 1]
                tokens += U(1) + U(pairs[run, 1] != 0)
                continue
            start, stop = U(run_starts[run]), U(run_starts[run + U(1)])
            for index in range(start, stop):
                old = run_types[index]
                if not new_number[old]:
                    new_number[old], old_number[seen] = seen, old
                    seen += U(1)
                stream[tokens] = new_number[old]
                tokens += U(1)
                if stop - start <= 2:
                    pairs[run, index - start] = new_number[old]
        stream[tokens] = 0
        tokens += U(1)
        ends[document], first_run = tokens, end
    return stream[:tokens], old_number[:seen]
