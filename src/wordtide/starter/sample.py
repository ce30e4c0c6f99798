"""Enough of a corpus to describe it, read in a few seconds."""

from typing import NamedTuple

from wordtide.config.corpus import CorpusSettings
from wordtide.corpus.finding.filenames import ARCHIVES, suffix
from wordtide.corpus.finding.sources import Inventory
from wordtide.corpus.model import Records, Skipped, Source
from wordtide.corpus.read import ReadOptions, read_sources

MOST_DOCUMENTS = 200_000
MOST_LETTERS = 300_000_000
LETTERS_A_TOKEN = 60  # an annotated token takes as long to read as this much text
TEXTS_OPENED = 30


class Sample(NamedTuple):
    records: Records
    skipped: list[Skipped]
    text: str  # a passage from each of a few documents
    whole: bool


def take_sample(inventory: Inventory, settings: CorpusSettings) -> Sample:
    sources, unopened = _spread(inventory.sources), []
    if inventory.format == "text":  # a plain file's name says all that is needed
        plain = [source for source in sources if suffix(source.id) not in ARCHIVES]
        unopened = [source.id for source in plain[TEXTS_OPENED:]]
        sources = plain[:TEXTS_OPENED] + [source for source in sources if suffix(source.id) in ARCHIVES]
    records = Records()
    passages: list[str] = []
    skipped, letters, whole = list(inventory.skipped), 0, True
    for found in read_sources(sources, ReadOptions.of(settings, inventory.format)):
        if len(records) >= MOST_DOCUMENTS or (letters > MOST_LETTERS and inventory.format != "ngrams"):
            whole = False
            break
        if isinstance(found, Skipped):
            skipped.append(found)
            continue
        records.extend(found.records)
        for content in found.contents:
            words = content if isinstance(content, str) else content.forms
            letters += len(words) * (1 if isinstance(words, str) else LETTERS_A_TOKEN)
            if len(passages) < 200:
                middle = words[max(0, len(words) // 2 - 200) :][:400]
                passages.append(middle if isinstance(middle, str) else " ".join(middle[:80]))
    records.extend(Records(unopened, unopened, [""] * len(unopened)))
    records.encoding = [""] * len(records)  # a tally of the few files opened would mislead
    records = records.take(sorted(range(len(records)), key=records.file.__getitem__))
    return Sample(records, skipped, "\n".join(passages), whole)


def _spread(sources: list[Source]) -> list[Source]:
    """An order whose every beginning is spread evenly over the corpus."""
    return [sources[n] for n in sorted(range(len(sources)), key=lambda n: f"{n:032b}"[::-1])]
