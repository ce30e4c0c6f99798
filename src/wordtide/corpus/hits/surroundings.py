"""The text around a set's hits as bare letters, in which the contexts of a coded file are looked for."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wordtide.corpus.hits.ids import letters, letters_in
from wordtide.corpus.model import Documents
from wordtide.corpus.queries.search import Hits, Streams
from wordtide.corpus.streams.index import document_spans

CONTEXT_TOKENS = 24  # on each side: more than a row's ten, however they are cut
TOUCH = 6  # bytes beside a hit, by which it is looked up where a row names no document
DOCUMENTS_HELD = 64  # a file's rows mostly come document by document


class Context(NamedTuple):
    """Letters in UTF-8, so that a Chinese sign weighs as much as a short word. `left` reads backwards."""

    left: bytes
    match: bytes
    right: bytes

    @classmethod
    def of(cls, row: Mapping[Any, str]) -> "Context":
        """From a row of a coded file, which may lack any of the three."""
        left, match, right = (letters(row.get(side, "")).encode() for side in cls._fields)
        return cls(left[::-1], match, right)


class Surroundings:
    """Hits are given by their positions among `hits`, and documents by their numbers."""

    def __init__(self, streams: Streams, documents: Documents, hits: Hits) -> None:
        self._streams, self._ids, self._document = streams, documents.id, hits.document
        self._hits_of = pd.Series(hits.document).groupby(hits.document).indices
        self._letters_of = lru_cache(DOCUMENTS_HELD)(self._read)
        before = streams.window(hits.start - 1, CONTEXT_TOKENS, -1)[:, ::-1]
        sides = before, streams.matched(hits), streams.window(hits.start + hits.length, CONTEXT_TOKENS)
        texts = (letters_in(streams, types).cast("large_binary").to_pylist() for types in sides)
        self.contexts = [Context(left[::-1], match, right) for left, match, right in zip(*texts, strict=True)]

    def documents_named(self, name: str) -> list[int]:
        """The document with this id, or those of the file with this name, in whichever folder it now is."""
        return self._named.get(name) or self._named.get(name.rpartition("/")[2], [])

    def hits_in(self, documents: list[int]) -> list[int]:
        """The hits in these documents."""
        return [at for document in documents for at in self._hits_of.get(document, ())]

    def hits_touching(self, old: Context) -> list[int]:
        """The hits that have the same letters just before them, or just after."""
        before, after = self._touching
        return [*before.get(old.left[:TOUCH], ()), *after.get(old.right[:TOUCH], ())]

    def has(self, documents: list[int], old: Context) -> bool:
        """Whether this context stands whole in any of these documents."""
        return any(old.left[::-1] + old.match + old.right in self._letters_of(number) for number in documents)

    def belongs_elsewhere(self, old: Context, at: int) -> bool:
        """Whether a side that this hit lacks still stands in its document, and so was not just left out."""
        new, document = self.contexts[at], [self._document[at]]
        lacked = [Context(old.left, new.match, b"")] * (not new.left.startswith(old.left))
        lacked += [Context(b"", new.match, old.right)] * (not new.right.startswith(old.right))
        return any(self.has(document, side) for side in lacked)

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        named: dict[str, list[int]] = defaultdict(list)
        bare: dict[str, set[str]] = defaultdict(set)
        for number, id in enumerate(self._ids):
            for name in {id, id.partition("#")[0]}:
                named[name].append(number)
                bare[name.rpartition("/")[2]].add(name)
        return {name: named[min(full)] for name, full in bare.items() if len(full) == 1} | named

    @cached_property
    def _touching(self) -> tuple[dict[bytes, list[int]], dict[bytes, list[int]]]:
        before, after = defaultdict(list), defaultdict(list)
        for at, context in enumerate(self.contexts):
            before[context.left[:TOUCH]].append(at)
            after[context.right[:TOUCH]].append(at)
        return before, after

    @cached_property
    def _spans(self) -> np.ndarray:
        return document_spans(self._streams.parts(), len(self._ids))

    def _read(self, document: int) -> bytes:
        start, length = self._spans[:, document].tolist()
        return letters_in(self._streams, self._streams.window(np.array([start]), length))[0].as_py().encode()
