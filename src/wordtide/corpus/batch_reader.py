"""From a batch of sources to shards: reading, gathering, cleaning and writing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.cleaning.texts import Cleaner
from wordtide.corpus.finding.archives import DAMAGE
from wordtide.corpus.model import DocumentColumns, Skipped, Source
from wordtide.corpus.read import ReadOptions, read_sources
from wordtide.corpus.readers.long_text import read_in_pieces
from wordtide.corpus.readers.table import PartReader
from wordtide.corpus.streams.batches import is_long_text
from wordtide.corpus.streams.gathering import gathered
from wordtide.corpus.streams.listing import Listing
from wordtide.corpus.streams.writer import ShardWriter
from wordtide.corpus.tokens.tokenizers import Tokenizer

Found = Iterable[DocumentColumns | Skipped]


class BatchReader:
    """Writes shards to `folder`. `version` is that of the code, and `tagger` the key of any model."""

    def __init__(
        self, folder: Path, options: ReadOptions, tokens: TokenSettings, version: str, tagger: str
    ) -> None:
        self._options, self._tokens, self._tagger = options, tokens, tagger
        self._writer, self._parts = (
            ShardWriter(folder, Tokenizer.of(tokens), version, tagger),
            PartReader(options),
        )

    def read(self, batch: list[Source], progress: Callable[[int], None]) -> Listing:
        """The batch's listing. `progress` is told now and then how many documents have been read."""
        first = batch[0]
        if is_long_text(first, self._options.format) and not self._tagger:
            with suppress(*DAMAGE):  # then it is read whole, which deals with anything unusual
                return self._read_long_text(first)
        sieve = Sieve(self._tokens.keep)
        found = (
            self._parts.read(first)
            if first.part
            else read_sources(batch, self._options._replace(sieve=sieve))
        )
        listing = self._writer.write(_counted(self._cleaned(found, sieve), progress))
        return listing._replace(left_out=sieve.amounts(), part_of=first.id if first.part else "")

    def _read_long_text(self, source: Source) -> Listing:
        sieve = Sieve(self._tokens.keep)
        pieces = (
            block
            for piece in read_in_pieces(source, self._options)
            for block in self._cleaned([piece], sieve)
            if isinstance(block, DocumentColumns)
        )
        return self._writer.write_as_one(pieces, source.size)._replace(left_out=sieve.amounts())

    def _cleaned(self, found: Found, sieve: Sieve) -> Iterator[DocumentColumns | Skipped]:
        # The other tokenisers take text as it is, so that they match NLTK and Python.
        cleaner = Cleaner(sieve) if self._tokens.tokenizer == "words" else None
        for block in gathered(found):
            yield cleaner.clean(block) if cleaner and isinstance(block, DocumentColumns) else block


def _counted(found: Found, progress: Callable[[int], None]) -> Iterator[DocumentColumns | Skipped]:
    count = 0
    for block in found:
        yield block
        if isinstance(block, DocumentColumns):
            progress(count := count + len(block.records))
