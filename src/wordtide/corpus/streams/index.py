"""The index that joins shards into one corpus: one numbering of types, positions and documents."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordtide.corpus.streams.shard import Shard
from wordtide.files import arrow


class Part(NamedTuple):
    """A shard in its place in the corpus."""

    shard: Shard
    first_position: int
    types: np.ndarray  # the corpus's number for each of the shard's types
    documents: np.ndarray  # the study's number for each of the shard's documents, or -1 if it is left out


@dataclass(frozen=True)
class Index:
    packed_shards: np.ndarray
    packed_types: np.ndarray
    type_numbers: np.ndarray  # Part.types of all shards, end to end
    document_numbers: np.ndarray  # likewise Part.documents
    type_starts: np.ndarray
    document_starts: np.ndarray
    position_starts: np.ndarray

    @classmethod
    def build(cls, folder: Path, shards: list[str]) -> tuple[Index, np.ndarray]:
        """An index of every document, and each one's length in tokens."""
        packs, lengths, positions = [arrow.pack_lines([""])], [np.zeros(0, np.int64)], [0]
        for name in shards:
            shard = Shard.load(folder / name)
            packs.append(shard.packed_types.copy())  # a view would keep the whole shard mapped
            lengths.append(shard.totals.copy() if len(shard.totals) else np.diff(shard.starts) - 1)
            positions.append(len(shard.stream))
        (packed_types, types), tokens = arrow.distinct_lines(packs), np.concatenate(lengths)
        index = cls(
            packed_shards=arrow.pack_lines(shards),
            packed_types=packed_types,
            type_numbers=np.concatenate(types),
            document_numbers=np.arange(len(tokens)),
            type_starts=np.cumsum(list(map(len, types))),
            document_starts=np.cumsum(list(map(len, lengths))),
            position_starts=np.cumsum(positions),
        )
        return index, tokens

    def keeping(self, rows: np.ndarray) -> Index:
        numbers = np.full(len(self.document_numbers), -1)
        numbers[rows] = np.arange(len(rows))
        return Index(**{**vars(self), "document_numbers": numbers})

    def parts(self, folder: Path, among: np.ndarray | None = None) -> Iterator[Part]:
        """The shards that hold documents of the study, one in memory at a time."""
        names = arrow.unpack_lines(self.packed_shards)
        for at in range(len(names)) if among is None else among:
            documents = self.document_numbers[self.document_starts[at] : self.document_starts[at + 1]]
            if (documents >= 0).any():
                types = self.type_numbers[self.type_starts[at] : self.type_starts[at + 1]]
                yield Part(Shard.load(folder / names[at]), int(self.position_starts[at]), types, documents)

    def save(self, path: Path) -> None:
        arrow.save_arrays(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> Index:
        return cls(**arrow.load_arrays(path))
