"""What readers yield, and the dated documents that are made from it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np

TEXT_FROM = "text_from"  # the metadata column in which a reader that had to choose a text says what it chose


class Source(NamedTuple):
    """A file on disk that holds documents."""

    id: str
    path: str
    size: int
    stamp: str  # changes whenever the file does, or what is read from it
    prefix: str = ""  # an archive's: what goes before its members' names
    suffixes: str = ""  # an archive's: the extensions of the members to read, with | between them


class Tagged(NamedTuple):
    """A corpus's own tokens. A missing lemma or tag is an empty string."""

    forms: list[str]
    lemmas: list[str]
    tags: list[str]


class Counted(NamedTuple):
    """Counts with no text behind them, and their own denominator."""

    forms: list[str]
    counts: list[int]
    total: int


@dataclass(slots=True)
class Record:
    """A document as its file describes it, before any metadata table or setting is applied."""

    id: str
    file: str  # the path under `corpus.path` that `fields` and path dates are read from
    date: str = ""  # the format's own date, as written
    metadata: dict[str, str] = field(default_factory=dict)
    encoding: str = ""


class Document(NamedTuple):
    record: Record
    content: str | Tagged | Counted


class Skipped(NamedTuple):
    id: str
    reason: str


@dataclass(frozen=True)
class Periods:
    """The periods that have text, in order."""

    label: list[str]
    time: np.ndarray  # years
    ordinal: np.ndarray  # consecutive periods differ by one, so a larger step is a gap


@dataclass(frozen=True)
class Documents:
    """The documents of a study, a column at a time."""

    id: list[str]
    date: list[str]
    period: np.ndarray  # index into `periods`
    tokens: np.ndarray
    metadata: dict[str, list[str]]  # a missing value is an empty string
    periods: Periods
