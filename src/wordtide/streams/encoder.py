"""From text to a shard.

A corpus has far fewer distinct runs of text between spaces than it has words, so a compiled loop numbers the
runs, and the tokeniser sees each distinct one once.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, islice

import numpy as np

from wordtide.files import arrow
from wordtide.streams.kernels import number_runs, spell_out
from wordtide.streams.shard import Shard, narrowed

FIRST_SLOTS = 1 << 20
MOST_SLOTS = 1 << 22  # past this the encoder forgets what it has seen, so that memory stays level


class Encoder:
    """Remembers runs from one shard to the next, though no shard depends on those before it."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self._split = split
        self._forget(FIRST_SLOTS)

    def _forget(self, slots: int) -> None:
        self._table = np.zeros((slots, 2), np.uint64)
        self._sizes = np.zeros(2, np.int64)
        self._numbers = defaultdict(count(1).__next__, {"\n": 0})
        self._types = np.array([""], object)
        self._run_starts = np.zeros(1, np.uint32)
        self._run_types = np.zeros(0, np.uint32)

    def encode(self, texts: Sequence[bytes]) -> Shard:
        runs, run_ends, size = self._runs(texts)
        ends = np.stack([run_ends, run_ends])
        work = np.zeros((3, len(self._types)), np.uint32)
        # No token is shorter than a byte. Memory that is never written costs nothing.
        stream, cells = np.empty(size + 1, np.uint32), np.empty((2, size + 1), np.uint32)
        types, tokens, filled = spell_out(runs, ends, self._run_starts, self._run_types, work, stream, cells)
        number = np.min_scalar_type(types)
        return Shard(
            packed_types=arrow.pack_lines(self._types[work[0, :types]].tolist()),
            stream=stream[:tokens].astype(number),
            starts=np.append(1, ends[0]),
            cell_types=cells[0, :filled].astype(number),
            cell_counts=narrowed(cells[1, :filled]),
            cell_starts=np.append(0, ends[1]),
        )

    def _runs(self, texts: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray, int]:
        text = np.frombuffer(b"\n".join([*texts, bytes(8)]), np.uint8)
        octets = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
        runs, new = np.empty(len(text), np.uint32), np.empty(len(text), np.uint8)
        while True:
            was_empty = self._sizes[0] == 0
            ends = np.cumsum([len(each) + 1 for each in texts], dtype=np.int64)
            found, copied = number_runs(text, octets, ends, self._table, self._sizes, runs, new)
            if found >= 0:
                self._learn(new[:copied].tobytes().decode())
                return runs[:found], ends, len(text)
            slots = len(self._table)
            self._forget(slots * 2 if was_empty or slots < MOST_SLOTS else slots)

    def _learn(self, new_runs: str) -> None:
        numbers = np.fromiter(map(self._numbers.__getitem__, self._split(new_runs)), np.uint32)
        line_ends = np.flatnonzero(numbers == 0)
        starts = len(self._run_types) + line_ends - np.arange(len(line_ends))
        self._run_starts = np.append(self._run_starts, starts.astype(np.uint32))
        self._run_types = np.append(self._run_types, numbers[numbers > 0])
        unseen = list(islice(reversed(self._numbers), len(self._numbers) - len(self._types)))
        self._types = np.append(self._types, np.array(unseen[::-1], object))
