"""From sources to documents, a file at a time. Each format's reader is imported when it is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from typing import NamedTuple

from wordtide.config.corpus import CorpusSettings
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.finding.archives import DAMAGE, Entry, damaged, entries
from wordtide.corpus.finding.filenames import ARCHIVES, suffix, why_not_read
from wordtide.corpus.model import Document, DocumentColumns, Skipped, Source
from wordtide.phrasing import plural

Read = Iterator[Document | DocumentColumns | Skipped]


class ReadOptions(NamedTuple):
    """The settings that change what is read, and no others."""

    format: str
    encoding: str | None = None
    text: Sequence[str] = ()
    columns: Sequence[str] = ()
    tags: str = "upos"
    split: str | None = None
    sieve: Sieve = Sieve()  # what to leave out. The step that reads gives its own, and saves the tally

    @classmethod
    def of(cls, settings: CorpusSettings, format: str) -> ReadOptions:
        """Those of these settings, for files of this format."""
        return cls(format, **settings.model_dump(include={"encoding", "text", "columns", "tags", "split"}))

    def key(self) -> dict[str, object]:
        """The settings as JSON values, for the names of cache entries."""
        return {name: value for name, value in self._asdict().items() if name != "sieve"}


def read_sources(sources: list[Source], options: ReadOptions) -> Iterator[DocumentColumns | Skipped]:
    """A reader has `read(entry, options)`, or `read_together` where files refer to one another."""
    reader = import_module(f"wordtide.corpus.readers.{options.format}")
    if hasattr(reader, "read_together"):
        yield from map(in_columns, reader.read_together(sources, options))
    else:
        yield from read_each(files_in(sources, options.format), lambda entry: reader.read(entry, options))


def read_each(
    files: Iterable[Entry | Skipped], read: Callable[[Entry], Iterable]
) -> Iterator[DocumentColumns | Skipped]:
    """What `read` yields of each file. Damage ends that file only, with a reason."""
    for entry in files:
        if isinstance(entry, Skipped):
            yield entry
            continue
        count = 0
        try:
            for found in map(in_columns, read(entry)):
                count += len(found.contents) if isinstance(found, DocumentColumns) else 0
                yield found
        except DAMAGE as error:
            yield cut_short(damaged(entry.id, error), count)


def cut_short(damage: Skipped, count: int) -> Skipped:
    """Adds to the reason that a file ended early how many documents came before."""
    rest = f". It was read as far as {plural(count, 'document')}, and any later ones are left out"
    return damage._replace(reason=damage.reason + rest) if count else damage


def in_columns(found: Document | DocumentColumns | Skipped) -> DocumentColumns | Skipped:
    """Whatever a reader yields, with a lone document made like the rest."""
    return DocumentColumns.of(found) if isinstance(found, Document) else found


def files_in(sources: list[Source], format: str) -> Iterator[Entry | Skipped]:
    """The files to read, with archives opened, and what is left out of those."""
    for source in sources:
        suffixes = source.suffixes.split("|") if suffix(source.id) in ARCHIVES else None
        for entry in entries(source.id, source.path, source.size, source.prefix):
            reason = suffixes and isinstance(entry, Entry) and why_not_read(entry.id, format, suffixes)
            yield Skipped(entry.id, reason) if reason else entry
