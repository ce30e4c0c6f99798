"""A shard: some documents as a stream of integers."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from pathlib import Path

import numpy as np

from wordtide.files import arrow
from wordtide.files.output import atomic


@dataclass(frozen=True)
class Shard:
    """A type is a form, or `form TAB lemma TAB tag`. Type 0 is empty, and stands around each document."""

    packed_types: np.ndarray
    stream: np.ndarray
    starts: np.ndarray  # of each document in `stream`, then the stream's length
    # Only for n-grams: how often each entry of `stream` occurred, and each document's own denominator.
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    totals: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))

    @property
    def types(self) -> list[str]:
        return arrow.unpack_lines(self.packed_types)

    def document_at(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, positions, side="right") - 1

    def save(self, path: Path) -> None:
        with atomic(path) as scratch:
            arrow.save_arrays(scratch, vars(self))

    @classmethod
    def load(cls, path: Path) -> Shard:
        arrays = arrow.load_arrays(path)  # those of version 0.1 also hold counts
        return cls(**{field.name: arrays[field.name] for field in fields(cls)})
