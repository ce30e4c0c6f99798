"""What readers yield, and the dated documents that are made from it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np

TEXT_FROM = "text_from"  # the metadata column in which a reader that had to choose a text says what it chose
DOCUMENT_ID = "newdoc id"  # the metadata column with the name that a CoNLL-U file gives a document
# The layers: what can be known of the token at each position.
FORM, LEMMA, TAG, SENTENCE = "form", "lemma", "tag", "sentence"
HEAD, RELATION, FEATURES = "head", "relation", "features"  # of a dependency tree
TAG_JOINER = "/"  # between the two tags that a tagger gives a token, as in VERB/VBG
TOKEN_MARK = "\x01"  # in Penn brackets, stands before each leaf that is a token


class Source(NamedTuple):
    """A file on disk that holds documents."""

    id: str
    path: str
    size: int
    stamp: str  # changes whenever the file does, or what is read from it
    prefix: str = ""  # an archive's: what goes before its members' names
    suffixes: str = ""  # an archive's: the extensions of the members to read, with | between them
    part: Sequence[int] = ()  # a large table's: from which byte to which it is read


@dataclass(slots=True)
class Tagged:
    """A corpus's own tokens, a column at a time. A missing lemma or tag is an empty string."""

    forms: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    # The token at which each sentence starts, and its id, if it has one.
    sentences: dict[int, str] = field(default_factory=dict, compare=False)
    # Dependencies, for every token or for none. A head is so many tokens ahead, and a root's is 0.
    heads: list[int] = field(default_factory=list, compare=False)
    relations: list[str] = field(default_factory=list, compare=False)
    features: list[str] = field(default_factory=list, compare=False)  # such as `Case=Acc|Number=Sing`
    trees: list[str] = field(default_factory=list, compare=False)  # Penn brackets, with TOKEN_MARK

    def columns(self) -> tuple[list[str], list[str], list[str]]:
        """The forms, lemmas and tags."""
        return self.forms, self.lemmas, self.tags

    def add(self, form: str, lemma: str, tag: str) -> None:
        """Adds one token."""
        self.forms.append(form)
        self.lemmas.append(lemma)
        self.tags.append(tag)

    def start_sentence(self, id: str = "") -> None:
        """Says that the next token starts a sentence."""
        self.sentences[len(self.forms)] = id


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


Content = str | Tagged | Counted


class Document(NamedTuple):
    """One document, as a reader yields it."""

    record: Record
    content: Content
    utf8: bytes = b""  # the same text, where that is how its file holds it: encoding it again takes time


@dataclass(slots=True)
class Records:
    """Many records, a column at a time."""

    id: Sequence[str] = ()
    file: Sequence[str] = ()
    date: Sequence[str] = ()
    encoding: Sequence[str] = ()
    metadata: dict[str, Sequence[str]] = field(default_factory=dict)  # a missing value is an empty string

    def __len__(self) -> int:
        return len(self.id)

    @classmethod
    def joined(cls, parts: Sequence[Records]) -> Records:
        """These records, end to end."""
        from wordtide.files.cells import joined  # planning needs this module, and no Arrow

        id, file, date, encoding = (
            joined([getattr(part, name) for part in parts]) for name in ("id", "file", "date", "encoding")
        )
        names = dict.fromkeys(name for part in parts for name in part.metadata)
        metadata = {name: joined([p.metadata.get(name) or [""] * len(p) for p in parts]) for name in names}
        return cls(id, file, date, encoding, metadata)

    def take(self, rows: np.ndarray) -> Records:
        """A column that only the other rows filled goes with them."""
        from wordtide.files.arrow import take
        from wordtide.files.cells import sizes

        taken = {name: take(cells, rows) for name, cells in self.metadata.items()}
        kept = [name for name in taken if sizes(taken[name]).any() or not sizes(self.metadata[name]).any()]
        id, file, date, encoding = (
            take(cells, rows) for cells in (self.id, self.file, self.date, self.encoding)
        )
        return Records(id, file, date, encoding, {name: taken[name] for name in kept})


class DocumentColumns(NamedTuple):
    """Documents a column at a time, since a table may have millions, and an object for each is slow."""

    records: Records
    contents: Sequence[Content]
    utf8: Sequence[bytes] = ()  # as in `Document`, unless the contents are `Texts`

    @classmethod
    def of(cls, document: Document) -> DocumentColumns:
        """One document, in columns of one row."""
        record, content, utf8 = document
        metadata: dict[str, Sequence[str]] = {name: [value] for name, value in record.metadata.items()}
        records = Records([record.id], [record.file], [record.date], [record.encoding], metadata)
        return cls(records, [content], [utf8])


class Skipped(NamedTuple):
    """A file, row or item that is left out, and why."""

    id: str
    reason: str


def by_reason(skipped: Iterable[Skipped]) -> dict[str, list[Skipped]]:
    """What was skipped, by its reason's words before any colon. The commonest reason comes first."""
    groups: dict[str, list[Skipped]] = {}
    for skip in skipped:
        groups.setdefault(skip.reason.partition(":")[0], []).append(skip)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


@dataclass(frozen=True)
class Periods:
    """The periods that have text, in order."""

    label: list[str]
    time: np.ndarray  # years
    ordinal: np.ndarray  # consecutive periods differ by one, so a larger step is a gap

    def take(self, rows: np.ndarray) -> Periods:
        """The periods at these places."""
        return Periods([self.label[at] for at in rows], self.time[rows], self.ordinal[rows])


@dataclass(frozen=True)
class Documents:
    """The documents of a study, a column at a time."""

    id: Sequence[str]
    date: Sequence[str]
    period: np.ndarray  # index into `periods`
    tokens: np.ndarray
    metadata: Mapping[str, Sequence[str]]  # a missing value is an empty string
    periods: Periods
