"""From text to a shard.

A corpus has far fewer distinct runs of text between spaces than it has words, so a compiled loop numbers the
runs, and the tokeniser sees each distinct one once. The same loop then numbers the tokens that it gives.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa

from wordtide.corpus.streams.kernels import CONTINUES, KEY_BYTES, NEWLINE, number_runs, spell_out
from wordtide.corpus.streams.shard import Shard
from wordtide.corpus.tokens.lines import as_lines
from wordtide.files import arrow, cells

PIECE = 1 << 18  # bytes of text to join at a time, which the cache then still holds
SCRATCH = 1 << 25  # entries: more than a usual shard has bytes
FIRST_KEYS = 1 << 19  # room for the distinct runs of some tens of millions of words
MOST_KEYS = 1 << 21  # past this the encoder forgets what it has seen, so that memory stays level
MERGED_AT_ONCE = 16  # pieces of a long text, whose types then join those before them
PADDING = "\0" * KEY_BYTES


class Full(Exception):
    """A numbering has no room for another key."""


class Numbering:
    """Gives runs of text numbers from 1, as they first appear."""

    def __init__(self, room: int) -> None:
        self.room, self._known = room, 0
        self._table = np.zeros(2 * room, np.uint32), np.zeros((room, 2), np.uint64)
        self._table[1][0] = CONTINUES  # number 0 marks a free slot, and its key must match no run

    def number(self, text: np.ndarray, ends: np.ndarray, out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The runs' numbers, and a line for each new one. `ends` turns from places in the padded text to runs."""
        text.flags.writeable = False  # or numba would compile the loop twice
        octets = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
        numbers, new, self._known = number_runs(text, octets, ends, self._table, self._known, out)
        if self._known < 0:
            raise Full
        return numbers, new


class Encoder:
    """Remembers runs from one shard to the next, though no shard depends on those before it."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self._split = split
        self._scratch = np.empty((2, 0), np.uint32)  # kept, since fresh memory is slow to write to
        self._forget(FIRST_KEYS)

    def _forget(self, room: int) -> None:
        self._runs, self._tokens = Numbering(room), Numbering(room)
        self._types = arrow.lines(arrow.pack_lines([""]))  # by their numbers among the tokens
        self._run_starts = np.zeros(2, np.uint32)  # each run's place in `_run_types`
        self._run_types = np.zeros(0, np.uint32)

    def encode(self, documents: Sequence[str]) -> Shard:
        """The shard of these documents."""
        texts = arrow.column(documents)
        sizes = cells.sizes(arrow.Texts(texts)) + 1
        if self._scratch.shape[1] < sizes.sum() + 2:
            # No token is shorter than a byte. Memory that is never written costs nothing.
            self._scratch = np.empty((2, max(sizes.sum() + 2, SCRATCH)), np.uint32)
        while True:
            try:
                runs, ends = self._numbered(texts, sizes)
                break
            except Full:
                room, was_empty = self._runs.room, len(self._types) == 1
                self._forget(room * 2 if was_empty or room < MOST_KEYS else room)
        spellings = self._run_starts, self._run_types, len(self._types)
        stream, types = spell_out(runs, ends, *spellings, self._scratch[1])
        stream = stream.astype(np.uint16 if len(types) <= 1 << 16 else np.uint32)
        return Shard(arrow.packed(self._types.take(arrow.column(types))), stream, np.append(1, ends))

    def encode_as_one(self, pieces: Iterable[Sequence[str]], most_tokens: int) -> Shard:
        """The shard of one document, which is never held but as its stream."""
        stream, end, types = np.zeros(most_tokens + 2, np.uint32), 1, arrow.pack_lines([""])
        shards = map(self.encode, pieces)
        while some := list(islice(shards, MERGED_AT_ONCE)):
            types, (_, *numbers) = arrow.distinct_lines([types, *(shard.packed_types for shard in some)])
            for shard, own in zip(some, numbers, strict=True):
                start, end = end, end + len(shard.stream) - 2
                stream[start:end] = own[shard.stream[1:-1]]
        return Shard(types, stream[: end + 1], np.array([1, end + 1]))

    def _numbered(self, texts: pa.Array, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The runs, all learnt, and each text's end among them."""
        ends, found, lines = np.empty_like(sizes), 0, []
        firsts = np.flatnonzero(np.diff(sizes.cumsum() // PIECE, prepend=-1)).tolist()
        for piece in map(slice, firsts, [*firsts[1:], None]):
            text, own_ends = as_lines(arrow.Texts(texts[piece]), 0, KEY_BYTES), sizes[piece].cumsum()
            runs, new = self._runs.number(text, own_ends, self._scratch[0, found:])
            ends[piece], found = found + own_ends, found + len(runs)
            lines.append(new.tobytes().decode())
        self._learn("".join(lines))
        return self._scratch[0, :found], ends

    def _learn(self, new_runs: str) -> None:
        # The first run is an empty one, as are those around each line end. They are no tokens.
        text = np.frombuffer(" ".join(["", *self._split(new_runs), PADDING]).encode(), np.uint8)
        ends = np.flatnonzero(text == NEWLINE) + 1
        numbers, new = self._tokens.number(text, ends, np.empty(len(text), np.uint32))
        is_token = numbers > 1
        starts = len(self._run_types) + np.cumsum(is_token)[ends - 1]
        self._run_starts = np.append(self._run_starts, starts.astype(np.uint32))
        self._run_types = np.append(self._run_types, numbers[is_token])
        self._types = pa.concat_arrays([self._types, arrow.lines(new)])
