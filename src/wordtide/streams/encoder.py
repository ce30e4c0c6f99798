"""From text to a shard.

A corpus has far fewer distinct runs of text between spaces than it has words, so a compiled loop numbers the
runs, and the tokeniser sees each distinct one once.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, islice

import numpy as np
import pyarrow as pa

from wordtide.files import arrow
from wordtide.streams.kernels import CONTINUES, KEY_BYTES, number_runs, spell_out
from wordtide.streams.shard import Shard

SCRATCH = 1 << 25
FIRST_KEYS = 1 << 19
MOST_KEYS = 1 << 21  # past this the encoder forgets what it has seen, so that memory stays level


class Encoder:
    """Remembers runs from one shard to the next, though no shard depends on those before it."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self._split = split
        self._scratch = np.empty((2, 0), np.uint32)  # kept, since fresh memory is slow to write to
        self._forget(FIRST_KEYS)

    def _forget(self, room: int) -> None:
        self._slots, self._keys = np.zeros(2 * room, np.uint32), np.zeros((room, 2), np.uint64)
        self._keys[0] = CONTINUES  # number 0 marks a free slot, and must match no run
        self._known = 0
        self._numbers = defaultdict(count(1).__next__, {"\n": 0})
        self._types = arrow.lines(arrow.pack_lines([""]))
        self._run_starts = np.zeros(2, np.uint32)
        self._run_types = np.zeros(0, np.uint32)

    def encode(self, texts: Sequence[bytes]) -> Shard:
        text = np.frombuffer(b"\n".join([*texts, bytes(KEY_BYTES)]), np.uint8)
        if self._scratch.shape[1] < len(text):
            # No token is shorter than a byte. Memory that is never written costs nothing.
            self._scratch = np.empty((2, max(len(text), SCRATCH)), np.uint32)
        runs, ends = self._runs(text, np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1))
        stream, types = spell_out(
            runs, ends, self._run_starts, self._run_types, len(self._types), self._scratch[1]
        )
        return Shard(
            packed_types=arrow.packed(self._types.take(arrow.column(types))),
            stream=stream.astype(np.uint16 if len(types) <= 1 << 16 else np.uint32),
            starts=np.append(1, ends),
        )

    def _runs(self, text: np.ndarray, text_ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        octets = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
        while True:
            ends, room = text_ends.copy(), len(self._keys)
            runs, new, known = number_runs(
                text, octets, ends, (self._slots, self._keys), self._known, self._scratch[0]
            )
            if known >= 0:
                self._known = known
                self._learn(new.tobytes().decode())
                return runs, ends
            self._forget(room * 2 if not self._known or room < MOST_KEYS else room)

    def _learn(self, new_runs: str) -> None:
        numbers = np.fromiter(map(self._numbers.__getitem__, self._split(new_runs)), np.uint32)
        line_ends = np.flatnonzero(numbers == 0)
        starts = len(self._run_types) + line_ends - np.arange(len(line_ends))
        self._run_starts = np.append(self._run_starts, starts.astype(np.uint32))
        self._run_types = np.append(self._run_types, numbers[numbers > 0])
        unseen = list(islice(reversed(self._numbers), len(self._numbers) - len(self._types)))
        self._types = pa.concat_arrays([self._types, arrow.lines(arrow.pack_lines(unseen[::-1]))])
