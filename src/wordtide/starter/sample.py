"""Enough of a corpus to describe it, read in a few seconds."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wordtide.config.corpus import CorpusSettings
from wordtide.corpus.batch_reader import Found
from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.finding.filenames import ARCHIVES, suffix
from wordtide.corpus.finding.sources import Inventory
from wordtide.corpus.model import DocumentColumns, Records, Skipped, Source
from wordtide.corpus.read import ReadOptions, read_sources
from wordtide.corpus.readers.table import PartReader
from wordtide.corpus.streams.batches import has_parts, parts

# Either takes a few seconds to read.
MOST_DOCUMENTS = 200_000
MOST_LETTERS = 300_000_000
LETTERS_A_TOKEN = 60  # an annotated token takes as long to read as this much text
PLACES, PART_BYTES = 12, 8 << 20  # at which a larger corpus of tables is looked at, and how much of each
TEXTS_OPENED, LARGEST_OPENED = 30, 3  # enough to tell the language, and whether files hold many documents


class CorpusSample(NamedTuple):
    """What was read of a corpus. `whole` is false if a limit was reached."""

    records: Records
    skipped: list[Skipped]
    text: str  # a passage from each of a few documents
    whole: bool


def take_sample(inventory: Inventory, settings: CorpusSettings) -> CorpusSample:
    """Reads a corpus up to the limits. Of many plain texts it opens a few, as their names say all that is needed."""
    sources, options = _spread(inventory.sources), ReadOptions.of(settings, inventory.format)
    plain = [source for source in sources if suffix(source.id) not in ARCHIVES]
    if inventory.format != "text" or len(plain) <= TEXTS_OPENED:
        return _read_evenly(sources, options, inventory.skipped)
    # The largest files are the likeliest to hold many documents.
    opened = {*plain[:TEXTS_OPENED], *sorted(plain, key=lambda source: source.size)[-LARGEST_OPENED:]}
    unopened = {source.id for source in plain if source not in opened}
    sample = _read(
        read_sources([s for s in sources if s.id not in unopened], options),
        options,
        inventory.skipped,
        sorted(unopened),
    )
    names_say_all = sample.records.id == sample.records.file and not date_columns(
        list(sample.records.metadata)
    )
    return sample if names_say_all else _read_evenly(sources, options, inventory.skipped)


def _read_evenly(sources: list[Source], options: ReadOptions, left_out: list[Skipped]) -> CorpusSample:
    """Tables are often in order of date or author, so the first rows of a large one say little of the rest."""
    sample = _read(read_sources(sources, options), options, left_out)
    if sample.whole or options.format != "table":
        return sample
    places, reader = [place for source in sorted(sources) for place in _places(source)], PartReader(options)
    chosen = [places[at] for at in np.unique(np.linspace(0, len(places) - 1, PLACES).round().astype(int))]
    if len(set(sample.records.file)) >= PLACES or len(chosen) < 2:
        return sample
    found = (list(reader.read(place)) if place.part else read_sources([place], options) for place in chosen)
    firsts = (_first(each, MOST_DOCUMENTS // len(chosen)) for each in found)
    return _read(chain.from_iterable(firsts), options, left_out)._replace(whole=False)


def _places(table: Source) -> list[Source]:
    """The table, or its parts. They are of one size, since a short last one might begin no row."""
    if not has_parts(table, "table", PART_BYTES):
        return [table]
    return list(parts(table, math.ceil(table.size / math.ceil(table.size / PART_BYTES))))


def _first(found: Found, most: int) -> Found:
    """Up to so many of the documents."""
    for block in found:
        if isinstance(block, DocumentColumns):
            rows = np.arange(min(most, len(block.records)))
            block, most = (
                DocumentColumns(block.records.take(rows), block.contents[: len(rows)]),
                most - len(rows),
            )
        yield block
        if not most:
            return


def _read(
    every: Found, options: ReadOptions, left_out: list[Skipped], unopened: Sequence[str] = ()
) -> CorpusSample:
    blocks: list[Records] = []
    passages: list[str] = []
    skipped, count, letters, whole = list(left_out), 0, 0, True
    for found in every:
        if count >= MOST_DOCUMENTS or (letters > MOST_LETTERS and options.format != "ngrams"):
            whole = False
            break
        if isinstance(found, Skipped):
            skipped.append(found)
            continue
        blocks.append(found.records)
        count += len(found.records)
        for content in found.contents:
            words = content if isinstance(content, str) else content.forms
            letters += len(words) * (1 if isinstance(words, str) else LETTERS_A_TOKEN)
            if len(passages) < 200:
                middle = words[max(0, len(words) // 2 - 200) :][:400]
                passages.append(middle if isinstance(middle, str) else " ".join(middle[:80]))
    records = Records.joined([*blocks, Records(unopened, unopened, [""] * len(unopened))])
    records.encoding = [""] * len(records)  # a tally of the few files opened would mislead
    records = records.take(np.array(sorted(range(len(records)), key=records.file.__getitem__), int))
    return CorpusSample(records, skipped, "\n".join(passages), whole)


def _spread(sources: list[Source]) -> list[Source]:
    """An order whose every beginning is spread evenly over the corpus."""
    return [sources[n] for n in sorted(range(len(sources)), key=lambda n: f"{n:032b}"[::-1])]
