"""The user's terms and concepts, counted by document beside the vocabulary."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from wordtide.corpus.counts.store import Counts
from wordtide.files.output import read_json

ByDocument = Callable[[Counts, np.ndarray], sparse.csc_array]  # documents x the tokens with these numbers


def word_label(token: str) -> str:
    """What a word is called where a term or a concept has taken its name."""
    return f"{token} (the word)"


@dataclass
class Terms:
    """A label is a term, a concept, a concept's member, or a token of the vocabulary."""

    vocabulary: Counts
    terms: list[str] = field(default_factory=list)
    concepts: dict[str, list[str]] = field(default_factory=dict)
    # For what is not a token: its documents, its counts, and how many of those are in repeated text.
    own: dict[str, dict[str, list[int]]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path, vocabulary: Counts) -> "Terms":
        """From the file that `as_json` was saved in."""
        return cls(vocabulary, **read_json(path))

    @property
    def names(self) -> list[str]:
        """The terms, and then the concepts."""
        return [*self.terms, *self.concepts]

    def add(self, name: str, by_document: np.ndarray, repeated: np.ndarray) -> None:
        """Keeps a label's hits in each document: all of them, and those in text that repeats an earlier one."""
        rows = np.flatnonzero(by_document)
        cells = {"documents": rows, "counts": by_document[rows], "repeated": repeated[rows]}
        self.own[name] = {column: values.tolist() for column, values in cells.items()}

    def as_json(self) -> dict[str, Any]:
        """What to save, for `load`."""
        return {"terms": self.terms, "concepts": self.concepts, "own": self.own}

    def label(self, token: str) -> str:
        """A concept may be named after a word, as in `epidemic: [cholera, plague]`. The word then gives way."""
        return word_label(token) if token in self.own else token

    @cached_property
    def token_number(self) -> dict[str, int]:
        """Each token's number in the vocabulary, by its label."""
        return {self.label(token): number for token, number in self.vocabulary.number.items()}

    def by_document(self, labels: list[str]) -> sparse.csc_array:
        """Documents x these labels."""
        documents = np.arange(len(self.vocabulary.documents.id))
        return self._columns(labels, self.vocabulary.by_document, documents)

    def repeated(self, labels: list[str], of_tokens: ByDocument) -> sparse.csc_array:
        """The part of `by_document` that lies in repeated text, which `of_tokens` gives for the vocabulary."""
        documents = np.arange(len(self.vocabulary.documents.id))
        return self._columns(labels, partial(of_tokens, self.vocabulary), documents, "repeated")

    def by_period(self, labels: list[str]) -> sparse.csc_array:
        """Periods x these labels."""
        by_period = self.vocabulary.by_period()
        return self._columns(labels, lambda numbers: by_period[:, numbers], self.vocabulary.documents.period)

    def _columns(
        self,
        labels: list[str],
        of_tokens: Callable[[np.ndarray], sparse.csc_array],
        row_of_document: np.ndarray,
        cells: str = "counts",
    ) -> sparse.csc_array:
        tokens = [label for label in dict.fromkeys(labels) if label not in self.own]
        own = [label for label in dict.fromkeys(labels) if label in self.own]
        columns = [of_tokens(np.array([self.token_number[label] for label in tokens], int))]
        for label in own:
            # In the words' own types where they fit, or joining would widen all their counts.
            rows = row_of_document[self.own[label]["documents"]].astype(np.int32)
            counts = np.array(self.own[label].get(cells, 0 * rows), int)  # 0.2.0 saved no repeats
            counts = counts.astype(np.int32) if counts.sum() < 2**31 else counts
            columns.append(sparse.csc_array((counts, (rows, 0 * rows)), shape=(columns[0].shape[0], 1)))
        order = [*tokens, *own]
        joined = sparse.hstack(columns, format="csc") if own else columns[0]
        place = {label: at for at, label in enumerate(order)}
        return joined if order == labels else joined[:, [place[label] for label in labels]]
