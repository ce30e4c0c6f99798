"""The index that joins shards into one corpus: one numbering of types, positions and documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordtide.corpus.model import FORM, SENTENCE
from wordtide.corpus.streams.shard import Shard
from wordtide.errors import UserError
from wordtide.files import arrow


class Part(NamedTuple):
    """A shard in its place in the corpus."""

    shard: Shard
    first_position: int
    numbers: dict[str, np.ndarray]  # by layer: the corpus's number for each of the shard's labels
    documents: np.ndarray  # the study's number for each of the shard's documents, or -1 if it is left out

    @property
    def types(self) -> np.ndarray:
        """The corpus's number for each of the shard's types."""
        return self.numbers[FORM]

    def documents_in_order(self, positions: np.ndarray) -> np.ndarray:
        """The study's number for the document at each of these positions of the shard, which must be sorted."""
        firsts = np.searchsorted(positions, self.shard.starts[1:-1])
        return np.repeat(self.documents.astype(np.int32), np.diff(firsts, prepend=0, append=len(positions)))


def document_spans(parts: Iterable[Part], documents: int) -> np.ndarray:
    """Two rows: where each of so many documents starts among the corpus's positions, and its length with its edge."""
    spans = np.zeros((2, documents + 1), np.int64)  # the last column is for those numbered -1
    for part in parts:
        spans[:, part.documents] = part.first_position + part.shard.starts[:-1], np.diff(part.shard.starts)
    return spans[:, :-1]


@dataclass(frozen=True)
class Index:
    """Where each shard lies in the corpus. The dicts are by layer, and the types are the labels of FORM."""

    packed_shards: np.ndarray
    labels: dict[str, np.ndarray]  # the distinct ones of all shards, packed
    label_numbers: dict[str, np.ndarray]  # Part.numbers of all shards, end to end
    label_starts: dict[str, np.ndarray]
    document_numbers: np.ndarray  # likewise Part.documents
    document_starts: np.ndarray
    position_starts: np.ndarray

    @classmethod
    def build(cls, folder: Path, shards: list[str]) -> tuple[Index, np.ndarray]:
        """An index of every document in these shards, and each one's length in tokens."""
        empty = arrow.pack_lines([""])
        packs, lengths, positions = [{FORM: empty}], [np.zeros(0, np.int64)], [0]
        for name in shards:
            shard = Shard.load(folder / name)
            # Copies, since a view would keep the whole shard mapped. Sentences are not shared between shards.
            own = shard.labels | {FORM: shard.packed_types}
            packs.append({layer: own[layer].copy() for layer in own if layer != SENTENCE})
            lengths.append(shard.totals.copy() if len(shard.totals) else np.diff(shard.starts) - 1)
            positions.append(len(shard.stream))
        tokens, starts = np.concatenate(lengths), np.cumsum(list(map(len, lengths)))
        names, rows = arrow.pack_lines(shards), np.arange(len(tokens))
        index = cls(names, {}, {}, {}, rows, starts, np.cumsum(positions))
        for layer in sorted(set().union(*packs)):
            index.labels[layer], numbers = arrow.distinct_lines(pack.get(layer, empty) for pack in packs)
            index.label_numbers[layer] = np.concatenate(numbers)
            index.label_starts[layer] = np.cumsum(list(map(len, numbers)))
        return index, tokens

    def keeping(self, rows: np.ndarray) -> Index:
        """The index of a study that has only these documents, in this order."""
        numbers = np.full(len(self.document_numbers), -1)
        numbers[rows] = np.arange(len(rows))
        return replace(self, document_numbers=numbers)

    def shards_with(self, is_wanted: np.ndarray | None) -> np.ndarray | None:
        """The numbers of the shards that hold any of these documents of the study. None stands for all."""
        if is_wanted is None:
            return None
        before = np.append(0, np.append(is_wanted, False)[self.document_numbers].cumsum())
        return np.flatnonzero(np.diff(before[self.document_starts]))

    def parts(self, folder: Path, among: np.ndarray | None = None) -> Iterator[Part]:
        """The shards that hold documents of the study, one in memory at a time."""
        names = arrow.unpack_lines(self.packed_shards)
        for at in range(len(names)) if among is None else among:
            documents = self.document_numbers[self.document_starts[at] : self.document_starts[at + 1]]
            if (documents >= 0).any():
                spans = self.label_starts.items()
                numbers = {layer: self.label_numbers[layer][s[at] : s[at + 1]] for layer, s in spans}
                yield Part(Shard.load(folder / names[at]), int(self.position_starts[at]), numbers, documents)

    def save(self, path: Path) -> None:
        """Saves the index as an Arrow file."""
        arrow.save_arrays(path, vars(self))

    @classmethod
    def load(cls, path: Path) -> Index:
        """A saved index. One that an earlier version saved raises a UserError."""
        if "labels" not in (arrays := arrow.load_arrays(path)):
            raise UserError("An earlier wordtide stored this study's text. Run the study again to search it.")
        return cls(**arrays)
