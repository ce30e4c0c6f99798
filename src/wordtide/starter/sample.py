"""Enough of a corpus to describe it, read in a few seconds."""

from typing import NamedTuple

import numpy as np

from wordtide.config.corpus import CorpusSettings
from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.finding.filenames import ARCHIVES, suffix
from wordtide.corpus.finding.sources import Inventory
from wordtide.corpus.model import Records, Skipped, Source
from wordtide.corpus.read import ReadOptions, read_sources

# Either takes a few seconds to read.
MOST_DOCUMENTS = 200_000
MOST_LETTERS = 300_000_000
LETTERS_A_TOKEN = 60  # an annotated token takes as long to read as this much text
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
        return _read(sources, [], options, inventory.skipped)
    # The largest files are the likeliest to hold many documents.
    opened = {*plain[:TEXTS_OPENED], *sorted(plain, key=lambda source: source.size)[-LARGEST_OPENED:]}
    unopened = {source.id for source in plain if source not in opened}
    sample = _read([s for s in sources if s.id not in unopened], sorted(unopened), options, inventory.skipped)
    names_say_all = sample.records.id == sample.records.file and not date_columns(
        list(sample.records.metadata)
    )
    return sample if names_say_all else _read(sources, [], options, inventory.skipped)


def _read(
    sources: list[Source], unopened: list[str], options: ReadOptions, left_out: list[Skipped]
) -> CorpusSample:
    parts: list[Records] = []
    passages: list[str] = []
    skipped, count, letters, whole = list(left_out), 0, 0, True
    for found in read_sources(sources, options):
        if count >= MOST_DOCUMENTS or (letters > MOST_LETTERS and options.format != "ngrams"):
            whole = False
            break
        if isinstance(found, Skipped):
            skipped.append(found)
            continue
        parts.append(found.records)
        count += len(found.records)
        for content in found.contents:
            words = content if isinstance(content, str) else content.forms
            letters += len(words) * (1 if isinstance(words, str) else LETTERS_A_TOKEN)
            if len(passages) < 200:
                middle = words[max(0, len(words) // 2 - 200) :][:400]
                passages.append(middle if isinstance(middle, str) else " ".join(middle[:80]))
    records = Records.joined([*parts, Records(unopened, unopened, [""] * len(unopened))])
    records.encoding = [""] * len(records)  # a tally of the few files opened would mislead
    records = records.take(np.array(sorted(range(len(records)), key=records.file.__getitem__), int))
    return CorpusSample(records, skipped, "\n".join(passages), whole)


def _spread(sources: list[Source]) -> list[Source]:
    """An order whose every beginning is spread evenly over the corpus."""
    return [sources[n] for n in sorted(range(len(sources)), key=lambda n: f"{n:032b}"[::-1])]
