"""Turns documents into shards in the cache."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import xxhash

from wordtide.corpus.model import Counted, Document, Record, Skipped, Tagged
from wordtide.files.output import atomic
from wordtide.streams.batches import MEGABYTE, cut
from wordtide.streams.encoder import Encoder
from wordtide.streams.shard import Shard
from wordtide.streams.tokenizers import Tokenizer, has_word

SHARD_BYTES = 24 * MEGABYTE
LONGEST_TOKEN = 10_000  # bytes
LONGEST_RUN = 4 * MEGABYTE  # a run of twice this length is always caught
OVERLONG = f"a token is over the limit of {LONGEST_TOKEN:,} bytes"
# The encoder breaks at spaces, so those inside a corpus's own tokens travel as another character.
INNER_SPACE = "\x1f"
WHOLE_LINES = re.compile(r"[^\n]+|\n")


class Pending(NamedTuple):
    record: Record
    text: bytes
    kind: type
    counted: Counted | None


class ShardWriter:
    """Shards are named by their content, so an unchanged part of a changed file is not tokenised again."""

    def __init__(self, folder: Path, tokenizer: Tokenizer, version: str) -> None:
        self._folder, self._tokenizer, self._version = folder, tokenizer, version
        self._plain = Encoder(tokenizer.split)
        self._pretokenised = Encoder(self._own_tokens)

    def write_batch(self, listing: Path, documents: Iterable[Document | Skipped]) -> None:
        """The listing has a JSON line for each shard, with its documents, and a last one for those skipped."""
        skipped: list[Skipped] = []
        with atomic(listing) as scratch, scratch.open("w") as lines:
            for group in cut(
                self._prepared(documents, skipped), lambda p: (p.text[:200], len(p.text)), SHARD_BYTES
            ):
                for _, alike in groupby(group, lambda pending: pending.kind):
                    if entry := self._write_shard(list(alike), skipped):
                        print(json.dumps(entry), file=lines)
            print(json.dumps({"skipped": skipped}), file=lines)

    def _prepared(self, documents: Iterable[Document | Skipped], skipped: list[Skipped]) -> Iterator[Pending]:
        for document in documents:
            if isinstance(document, Skipped):
                skipped.append(document)
                continue
            record, content = document
            counted = content if isinstance(content, Counted) else None
            text = self._tokenizer.rejoin(content) if isinstance(content, str) else _as_lines(content)
            data = text.encode(errors="replace")
            if not (counted or has_word(text)):
                skipped.append(Skipped(record.id, "no text"))
            elif len(data) > LONGEST_RUN and _has_endless_run(data):
                skipped.append(
                    Skipped(record.id, f"over {LONGEST_RUN // MEGABYTE} MB without a space or line end")
                )
            else:
                yield Pending(record, data, type(content), counted)

    def _write_shard(self, group: list[Pending], skipped: list[Skipped]) -> dict[str, Any] | None:
        if not group:
            return None
        digest = xxhash.xxh3_128(f"{self._version} {self._tokenizer} {group[0].kind}".encode())
        for pending in group:
            digest.update(pending.text)
            digest.update(b"\xff" + (repr(pending.counted[1:]).encode() if pending.counted else b""))
        path = self._folder / f"{digest.hexdigest()}.shard"
        if not path.exists():
            encoder = self._plain if group[0].kind is str else self._pretokenised
            shard = encoder.encode([pending.text for pending in group])
            if overlong := _documents_with_overlong_tokens(shard):
                skipped.extend(Skipped(group[index].record.id, OVERLONG) for index in sorted(overlong))
                return self._write_shard(
                    [p for index, p in enumerate(group) if index not in overlong], skipped
                )
            counted = [pending.counted for pending in group if pending.counted]
            (_weighted(shard, counted) if counted else shard).save(path)
        records = [pending.record for pending in group]
        return {
            "shard": path.name,
            "records": [(r.id, r.file, r.date, r.metadata, r.encoding) for r in records],
        }

    def _own_tokens(self, lines: str) -> list[str]:
        return WHOLE_LINES.findall(self._tokenizer.clean(lines).replace(INNER_SPACE, " "))


def _as_lines(content: Tagged | Counted) -> str:
    """A line for each token, never an empty one."""
    blank = [""] * len(content.forms)
    columns = content if isinstance(content, Tagged) else (content.forms, blank, blank)
    text = "\n".join(map("\t".join, zip(*columns, strict=True)))
    if text.count("\n") >= len(blank) or text.count("\t") > 2 * len(blank):
        text = "\n".join(
            "\t".join(" ".join(cell.split()) for cell in row) for row in zip(*columns, strict=True)
        )
    return text.replace(" ", INNER_SPACE)


def _has_endless_run(data: bytes) -> bool:
    windows = [(start, start + LONGEST_RUN) for start in range(0, len(data) - LONGEST_RUN, LONGEST_RUN)]
    return any(data.find(b" ", *window) < 0 and data.find(b"\n", *window) < 0 for window in windows)


def _documents_with_overlong_tokens(shard: Shard) -> set[int]:
    overlong = np.diff(np.flatnonzero(shard.packed_types == ord("\n")), prepend=0) > LONGEST_TOKEN + 1
    if not overlong.any():
        return set()
    return set(shard.document_at(np.flatnonzero(overlong[shard.stream])).tolist())


def _weighted(shard: Shard, documents: list[Counted]) -> Shard:
    """A shard of n-grams, where each entry stands for many tokens."""
    weights = np.concatenate([[0], *([*document.counts, 0] for document in documents)]).astype(np.int64)
    return replace(
        shard,
        cell_types=shard.stream[1:],
        cell_counts=weights[1:],
        cell_starts=shard.starts - 1,
        weights=weights,
        totals=np.array([document.total for document in documents], np.int64),
    )
