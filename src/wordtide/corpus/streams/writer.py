"""Turns documents into shards in the cache."""

from collections.abc import Iterable, Iterator
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path

import numpy as np
import xxhash

from wordtide.corpus.model import Counted, DocumentColumns, Records, Skipped
from wordtide.corpus.streams.batches import MEGABYTE, cut
from wordtide.corpus.streams.encoder import Encoder
from wordtide.corpus.streams.layers import as_columns, encode_columns
from wordtide.corpus.streams.listing import Listing
from wordtide.corpus.streams.shard import Shard
from wordtide.corpus.tokens.tokenizers import Tokenizer, has_word
from wordtide.files.output import write_json

SHARD_BYTES = 24 * MEGABYTE
TAGGED_SHARD_BYTES = MEGABYTE // 8  # a few seconds of tagging
TAGGED = ".tagged"  # the suffix of a shard that took a tagger its time
UNTAGGED = ".untagged"  # the suffix of a shard's texts, while they wait for the tagger
LONGEST_TOKEN = 10_000  # bytes
LONGEST_RUN = 4 * MEGABYTE  # a run of twice this length is always caught
OVERLONG = f"a token is over the limit of {LONGEST_TOKEN:,} bytes"


# A document on its way: its row among the batch's records, its text, the type of its content, and any counts.
Pending = tuple[int, bytes, type, Counted | None]


class ShardWriter:
    """Shards are named by their content, so an unchanged part of a changed file is not tokenised again.

    With `tagger`, the key of a model, plain texts are set aside under their shard's name for `tag_shards`.
    """

    def __init__(self, folder: Path, tokenizer: Tokenizer, version: str, tagger: str = "") -> None:
        self._folder, self._tokenizer, self._version = folder, tokenizer, version + tagger
        self._will_tag, self._shard_bytes = bool(tagger), TAGGED_SHARD_BYTES if tagger else SHARD_BYTES
        self._plain = Encoder(tokenizer.split)

    def write(self, found: Iterable[DocumentColumns | Skipped]) -> Listing:
        """Saves the shards of what a reader found, and returns their listing."""
        shards, records, skipped, _ = listing = Listing([], Records(), [])
        reasons: dict[int, str] = {}
        for group in cut(self._prepared(found, listing, reasons), _identity_and_size, self._shard_bytes):
            for _, alike in groupby(group, itemgetter(2)):
                shards += self._write_shard(list(alike), reasons)
            group.clear()  # or its text would be held beside the next group's
        if reasons:
            skipped += [Skipped(records.id[row], reason) for row, reason in reasons.items()]
            records = records.take([row for row in range(len(records)) if row not in reasons])
        return Listing(shards, records, skipped)

    def _prepared(
        self, found: Iterable[DocumentColumns | Skipped], listing: Listing, reasons: dict[int, str]
    ) -> Iterator[Pending]:
        """Adds every record to the listing, and to `reasons` the rows of those that no shard can hold."""
        rejoin = self._tokenizer.rejoin
        for columns in found:
            if isinstance(columns, Skipped):
                listing.skipped.append(columns)
                continue
            rows = count(len(listing.records))
            listing.records.extend(columns.records)
            for row, content, utf8 in zip(rows, columns.contents, columns.utf8, strict=False):
                counted = content if isinstance(content, Counted) else None
                text = rejoin(content) if isinstance(content, str) else as_columns(content)
                data = utf8 if utf8 and text is content else text.encode(errors="replace")
                if not (counted or has_word(text if isinstance(content, str) else text.partition("\t")[0])):
                    reasons[row] = "no text"
                elif len(data) > LONGEST_RUN and _has_endless_run(data):
                    reasons[row] = f"over {LONGEST_RUN // MEGABYTE} MB without a space or line end"
                else:
                    yield row, data, type(content), counted

    def _write_shard(self, group: list[Pending], reasons: dict[int, str]) -> list[str]:
        """The shard's name, unless no document is left for it."""
        if not group:
            return []
        rows, texts, (kind, *_), counts = (list(map(itemgetter(at), group)) for at in range(4))
        counted = list(filter(None, counts))
        kind_of_shard = self._version, self._tokenizer, kind, [each[1:] for each in counted]
        digest = xxhash.xxh3_128(repr(kind_of_shard).encode())
        digest.update(b"".join(map(xxhash.xxh3_128_digest, texts)))
        path = self._folder / (digest.hexdigest() + (TAGGED if self._will_tag else ".shard"))
        if not path.exists():
            clean = self._tokenizer.clean
            shard = self._plain.encode(texts) if kind is str else encode_columns(texts, clean, counted)
            if overlong := _documents_with_overlong_tokens(shard):
                reasons.update((rows[at], OVERLONG) for at in sorted(overlong))
                return self._write_shard([pending for pending in group if pending[0] not in reasons], reasons)
            if self._will_tag and kind is str:
                write_json(path.with_suffix(UNTAGGED), [text.decode() for text in texts])
            else:
                shard.save(path)
        return [path.name]


def _identity_and_size(pending: Pending) -> tuple[bytes, int]:
    return pending[1][:200], len(pending[1])


def _has_endless_run(data: bytes) -> bool:
    windows = [(start, start + LONGEST_RUN) for start in range(0, len(data) - LONGEST_RUN, LONGEST_RUN)]
    return any(data.find(b" ", *window) < 0 and data.find(b"\n", *window) < 0 for window in windows)


def _documents_with_overlong_tokens(shard: Shard) -> set[int]:
    overlong = np.diff(np.flatnonzero(shard.packed_types == ord("\n")), prepend=0) > LONGEST_TOKEN + 1
    return set(shard.document_at(np.flatnonzero(overlong[shard.stream])).tolist() if overlong.any() else ())
