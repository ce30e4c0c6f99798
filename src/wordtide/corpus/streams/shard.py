"""A shard: some documents as a stream of integers."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from wordtide.corpus.model import FORM
from wordtide.files import arrow
from wordtide.files.output import atomic

POSITIONS_AT_ONCE = 1 << 21


def spans(start: int, end: int) -> list[slice]:
    """These positions, in stretches that are short enough to make working arrays for."""
    return [slice(at, min(at + POSITIONS_AT_ONCE, end)) for at in range(start, end, POSITIONS_AT_ONCE)]


def looked_up(by_type: np.ndarray, stream: np.ndarray) -> np.ndarray:
    """`by_type[stream]`. numpy's quick way takes eight more bytes for each position."""
    if len(stream) <= POSITIONS_AT_ONCE:
        return by_type.take(stream)
    found = np.empty(len(stream), by_type.dtype)
    for span in spans(0, len(stream)):
        found[span] = by_type.take(stream[span])
    return found


@dataclass(frozen=True)
class Shard:
    """Some documents' tokens. A type is a form as written. Type 0 is empty, and stands around each document.

    Annotation lies beside the stream in `layers`, arrays of the same length that are 0 where nothing is known.
    A layer with `labels` holds numbers of those: of lemmas, tags, relations, features, or sentences, whose labels
    are their ids. The layer of heads has none: it says how far ahead each token's head is, within its sentence.
    """

    packed_types: np.ndarray
    stream: np.ndarray
    starts: np.ndarray  # of each document in `stream`, then the stream's length
    # Only for n-grams: how often each entry of `stream` occurred, and each document's own denominator.
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    totals: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    layers: dict[str, np.ndarray] = field(default_factory=dict)
    labels: dict[str, np.ndarray] = field(default_factory=dict)  # packed like the types; the first is empty
    trees: dict[str, np.ndarray] = field(default_factory=dict)  # the fields of `Constituents`, if any

    def layer(self, name: str) -> np.ndarray:
        """A number for each position: all 0, if this shard lacks the layer."""
        return self.stream if name == FORM else self.layers.get(name, np.broadcast_to(0, len(self.stream)))

    def document_at(self, positions: np.ndarray) -> np.ndarray:
        """The shard's own number for the document at each of its positions."""
        return np.searchsorted(self.starts, positions, side="right") - 1

    def save(self, path: Path) -> None:
        """Saves the shard, whole or not at all."""
        with atomic(path) as scratch:
            arrow.save_arrays(scratch, vars(self))

    @classmethod
    def load(cls, path: Path) -> Shard:
        """A saved shard, mapped into memory."""
        return cls(**arrow.load_arrays(path))
