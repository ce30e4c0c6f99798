"""Turns documents into shards in the cache."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import xxhash

from wordtide.corpus.model import Counted, DocumentColumns, Records, Skipped
from wordtide.corpus.streams.batches import COST_OF_A_DOCUMENT, MEGABYTE, cut
from wordtide.corpus.streams.encoder import Encoder
from wordtide.corpus.streams.layers import as_columns, encode_columns
from wordtide.corpus.streams.listing import Listing
from wordtide.corpus.streams.shard import Shard
from wordtide.corpus.tokens.tokenizers import Tokenizer, has_word
from wordtide.errors import UserError
from wordtide.files import arrow, cells
from wordtide.files.output import write_json

SHARD_BYTES = 24 * MEGABYTE
TAGGED_SHARD_BYTES = MEGABYTE // 8  # a few seconds of tagging
TAGGED = ".tagged"  # the suffix of a shard that took a tagger its time
UNTAGGED = ".untagged"  # the suffix of a shard's texts, while they wait for the tagger
LONGEST_TOKEN = 10_000  # bytes
LONGEST_RUN = 4 * MEGABYTE  # a run of twice this length is always caught
NO_TEXT = "no text"
OVERLONG = f"a token is over the limit of {LONGEST_TOKEN:,} bytes"
IS_ALPHANUMERIC = np.array([bytes([byte]).isalnum() for byte in range(256)])
SHORT_TOGETHER = 64  # so many short documents, on average, go to a shard together


class Pending(NamedTuple):
    """Documents of one kind, on their way to a shard."""

    rows: np.ndarray  # among the batch's records
    texts: pa.Array
    kind: type  # of their contents
    counted: list[Counted]

    def take(self, places: np.ndarray) -> "Pending":
        """Some of them."""
        counted = [self.counted[at] for at in places.tolist()] if self.counted else []
        return Pending(self.rows[places], self.texts.take(arrow.column(places)), self.kind, counted)


class Handful(NamedTuple):
    """Some of a block's documents, between which no shard ends."""

    identity: bytes
    size: int
    block: Pending
    start: int
    end: int


class ShardWriter:
    """Shards are named by their content, so an unchanged part of a changed file is not tokenised again.

    With `tagger`, the key of a model, plain texts are set aside under their shard's name for `tag_shards`.
    """

    def __init__(self, folder: Path, tokenizer: Tokenizer, version: str, tagger: str = "") -> None:
        self._folder, self._tokenizer, self._version = folder, tokenizer, version + tagger
        self._will_tag, self._shard_bytes = bool(tagger), TAGGED_SHARD_BYTES if tagger else SHARD_BYTES
        self._plain = Encoder(tokenizer.split)

    def write(self, found: Iterable[DocumentColumns | Skipped]) -> Listing:
        """Saves the shards of what a reader found, as `gathered` gives it, and returns their listing."""
        parts: list[Records] = []
        skipped: list[Skipped] = []
        reasons: dict[int, str] = {}  # by row, why no shard can hold a document

        def handfuls() -> Iterator[Handful]:
            count = 0
            for block in found:
                if isinstance(block, Skipped):
                    skipped.append(block)
                else:
                    parts.append(block.records)
                    yield from _handfuls(_prepared(block, count, reasons), self._shard_bytes)
                    count += len(block.records)

        shards = []
        for group in cut(handfuls(), lambda handful: handful[:2], self._shard_bytes):
            for _, alike in groupby(group, lambda handful: handful.block.kind):
                shards += self._write_shard(_together(alike), reasons)
            group.clear()  # or its text would be held beside the next group's
        records = every = Records.joined(parts)
        if reasons:
            skipped += map(Skipped, arrow.take(every.id, np.array(list(reasons))), reasons.values())
            records = every.take(np.delete(np.arange(len(every)), list(reasons)))
        return Listing(shards, records, skipped, len(every))

    def write_as_one(self, pieces: Iterable[DocumentColumns], size: int) -> Listing:
        """Likewise for the pieces of one text of so many bytes. Raises a UserError if any could not be held."""
        digest = xxhash.xxh3_128(repr((self._version, self._tokenizer, "in pieces")).encode())
        records, reasons = [], dict[int, str]()

        def texts() -> Iterator[arrow.Texts]:
            for piece in pieces:
                records.append(piece.records)
                text = arrow.Texts(_prepared(piece, len(records), reasons).texts)
                digest.update(cells.utf8(text)[1].data)
                yield from [text] if text else []

        # No token is shorter than a byte, and memory that is never written costs nothing.
        shard = self._plain.encode_as_one(texts(), size)
        if (
            len(reasons) == len(records)
            or {*reasons.values()} - {NO_TEXT}
            or _documents_with_overlong_tokens(shard)
        ):
            raise UserError("a shard cannot hold it")
        shard.save(path := self._folder / f"{digest.hexdigest()}.shard")
        return Listing([path.name], records[0], [], 1)

    def _write_shard(self, pending: Pending, reasons: dict[int, str]) -> list[str]:
        """The shard's name, unless no document is left for it."""
        rows, array, kind, counted = pending
        if not len(rows):
            return []
        texts = arrow.Texts(array)
        kind_of_shard = self._version, self._tokenizer, kind, len(rows), [each[1:] for each in counted]
        digest = xxhash.xxh3_128(repr(kind_of_shard).encode())
        for held in cells.utf8(texts):
            digest.update(held.data)
        path = self._folder / (digest.hexdigest() + (TAGGED if self._will_tag else ".shard"))
        if not path.exists():
            if kind is str:
                shard = self._plain.encode(texts)
            else:
                shard = encode_columns(
                    array.view(pa.large_binary()).to_pylist(), self._tokenizer.clean, counted
                )
            if overlong := sorted(_documents_with_overlong_tokens(shard)):
                reasons.update(dict.fromkeys(rows[overlong].tolist(), OVERLONG))
                return self._write_shard(pending.take(np.delete(np.arange(len(rows)), overlong)), reasons)
            if self._will_tag and kind is str:
                write_json(path.with_suffix(UNTAGGED), list(texts))
            else:
                shard.save(path)
        return [path.name]


def _prepared(block: DocumentColumns, first_row: int, reasons: dict[int, str]) -> Pending:
    """Without the documents that no shard can hold, whose rows are added to `reasons`."""
    if isinstance(block.contents, arrow.Texts):
        kind, texts, counted = str, block.contents, []
        doubtful = np.flatnonzero(~IS_ALPHANUMERIC[cells.first_bytes(texts)])
        doubtful = doubtful[~cells.matches(texts.take(doubtful), "[0-9A-Za-z]")]
        words = dict(zip(doubtful.tolist(), texts.cells_at(doubtful), strict=True))
    else:
        kind, columns = type(block.contents[0]), [as_columns(each) for each in block.contents]  # type: ignore
        texts, counted = (
            arrow.Texts(arrow.column(columns)),
            [c for c in block.contents if isinstance(c, Counted)],
        )
        words = {} if counted else {at: text.partition("\t")[0] for at, text in enumerate(columns)}
    unfit = {at: NO_TEXT for at, text in words.items() if not has_word(text)}
    starts, data = cells.utf8(texts)
    for at in np.flatnonzero(np.diff(starts) > LONGEST_RUN).tolist():
        if _has_endless_run(data[starts[at] : starts[at + 1]]):
            unfit.setdefault(at, f"over {LONGEST_RUN // MEGABYTE} MB without a space or line end")
    reasons.update((first_row + at, unfit[at]) for at in sorted(unfit))
    pending = Pending(first_row + np.arange(len(texts)), texts.array, kind, counted)
    return pending.take(np.delete(np.arange(len(texts)), list(unfit))) if unfit else pending


def _handfuls(block: Pending, shard_bytes: int) -> Iterator[Handful]:
    """Each ends at a long document, or at a short one that is picked by its own content, as a shard's end is."""
    starts, data = cells.utf8(arrow.Texts(block.texts))
    sizes = np.diff(starts)
    is_picked = (sizes + data[starts[:-1]]) % SHORT_TOGETHER == 0
    is_last = is_picked | (4 * SHORT_TOGETHER * (sizes + COST_OF_A_DOCUMENT) > shard_bytes)
    is_last[-1:] = True
    for start, end in pairwise([0, *(np.flatnonzero(is_last) + 1).tolist()]):
        size = int(starts[end] - starts[start]) + COST_OF_A_DOCUMENT * (end - start - 1)
        yield Handful(data[starts[end - 1] : starts[end]][:200].tobytes(), size, block, start, end)


def _together(handfuls: Iterable[Handful]) -> Pending:
    spans = []
    for _, alike in groupby(handfuls, lambda handful: id(handful.block)):
        first, *_ = every = list(alike)
        spans.append((first.block, slice(first.start, every[-1].end)))
    texts = [block.texts[span] for block, span in spans]
    return Pending(
        np.concatenate([block.rows[span] for block, span in spans]),
        pa.concat_arrays(texts) if texts[1:] else texts[0],
        first.block.kind,
        [each for block, span in spans for each in block.counted[span]],
    )


def _has_endless_run(data: np.ndarray) -> bool:
    windows = (data[at : at + LONGEST_RUN].tobytes() for at in range(0, len(data) - LONGEST_RUN, LONGEST_RUN))
    return any(b" " not in window and b"\n" not in window for window in windows)


def _documents_with_overlong_tokens(shard: Shard) -> set[int]:
    overlong = np.diff(np.flatnonzero(shard.packed_types == ord("\n")), prepend=0) > LONGEST_TOKEN + 1
    return set(shard.document_at(np.flatnonzero(overlong[shard.stream])).tolist() if overlong.any() else ())
