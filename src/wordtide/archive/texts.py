"""The corpus for an archive: the study's documents, and nothing that lay beside them."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from wordtide import layout
from wordtide.archive.crate import CORPUS
from wordtide.archive.inputs import needed_columns
from wordtide.archive.screen import Screen
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.finding.filenames import ARCHIVES, suffix
from wordtide.corpus.model import DocumentColumns, Record, Records
from wordtide.corpus.read import ReadOptions, read_sources
from wordtide.corpus.readers.archived import as_line
from wordtide.corpus.streams.index import Index
from wordtide.corpus.streams.listing import Listing
from wordtide.files.output import fingerprint
from wordtide.pipeline.plan import Plan

AS_READ = "documents.jsonl"
HOLD_MORE = ("table", "zotero")  # formats whose files have columns, sheets or notes that are no documents


class PackedTexts(NamedTuple):
    """A corpus as it is packed."""

    files: dict[str, Path]  # by their names in the archive
    names: dict[str, str]  # those names, by the ids that reading the archive gives the files
    is_cut: bool  # whether it is other than the user's files, as they are


def packed_texts(plan: Plan, screen: Screen, settings: dict[str, Any], scratch: Path) -> PackedTexts:
    """The files themselves where each is wholly in the study or wholly out, and otherwise the documents as read.

    `settings`, the config's `corpus` as a dict, is changed to read them.
    """
    assert plan.files and plan.config.corpus
    inventory, paths = plan.files.inventory, plan.config.corpus.path
    records = Listing.joined(
        Listing.load(layout.batch_listing(plan.output, name)) for name in plan.files.order
    ).records
    kept = Index.load(plan.output / layout.INDEX).document_numbers >= 0
    inside = {file for file, is_kept in zip(records.file, kept, strict=True) if is_kept}
    outside = {file for file, is_kept in zip(records.file, kept, strict=True) if not is_kept}
    if outside:
        settings.pop("where", None)  # it has been applied, and would miss the values that it ruled out
    sources = [source for source in inventory.sources if source.id in inside]
    are_apart = not inside & outside and len(sources) == len(inside) and not (outside and len(paths) > 1)
    is_plain = inventory.format not in HOLD_MORE and all(
        suffix(source.id) not in ARCHIVES for source in sources
    )
    is_divided = inventory.format == "text" and records.id != records.file  # so its files are like tables
    if are_apart and not is_divided and is_plain and inventory.divisible:
        base = os.path.commonpath(
            [os.path.dirname(os.path.abspath(p)) for p in [*paths, *(s.path for s in sources)]]
        )
        settings["path"] = [f"{CORPUS}/{os.path.relpath(path, base)}" for path in paths]
        names = {source.id: f"{CORPUS}/{os.path.relpath(source.path, base)}" for source in sources}
        return PackedTexts({names[source.id]: Path(source.path) for source in sources}, names, bool(outside))

    options = ReadOptions.of(plan.config.corpus, inventory.format)._replace(
        sieve=Sieve(plan.config.tokens.keep)
    )
    wanted = {_signature(record) for record, is_kept in zip(_each(records), kept, strict=True) if is_kept}
    columns = set(needed_columns(records.metadata, screen))
    with open(scratch / AS_READ, "wb") as lines:
        for found in read_sources(inventory.sources, options):
            if isinstance(found, DocumentColumns):
                for record, content in zip(_each(found.records), found.contents, strict=True):
                    if _signature(record) in wanted:
                        record.metadata = {
                            name: cell for name, cell in record.metadata.items() if name in columns
                        }
                        lines.write(as_line(record, content))
    for key in [*options.key(), "totals"]:
        settings.pop(key, None)
    settings |= {"path": [f"{CORPUS}/{AS_READ}"], "format": "archived"}
    return PackedTexts({f"{CORPUS}/{AS_READ}": scratch / AS_READ}, {AS_READ: f"{CORPUS}/{AS_READ}"}, True)


def _each(records: Records) -> Iterator[Record]:
    for at, id in enumerate(records.id):
        metadata = {name: cells[at] for name, cells in records.metadata.items()}
        yield Record(id, records.file[at], records.date[at], metadata, records.encoding[at])


def _signature(record: Record) -> str:
    """All that decides whether a document is in the study. Ids alone may repeat."""
    return fingerprint(
        record.id, record.file, record.date, sorted(pair for pair in record.metadata.items() if pair[1])
    )
