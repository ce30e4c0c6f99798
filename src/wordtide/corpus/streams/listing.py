"""What a batch of files gave: its shards, their documents in order, and what was skipped."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from wordtide.corpus.cleaning.sieve import Amount, summed
from wordtide.corpus.model import Records, Skipped
from wordtide.files.output import read_json, write_json


class Listing(NamedTuple):
    """The shards' names, a record for each of their documents in order, and what was left out."""

    shards: list[str]
    records: Records
    skipped: list[Skipped]
    left_out: Sequence[Amount] = ()

    def save(self, path: Path) -> None:
        """A column that is the same throughout, as most of a table's are, is saved as one cell."""
        brief = self.records.changed(lambda cells: cells if cells != cells[:1] * len(cells) else cells[:1])
        columns = brief.id, brief.file, brief.date, brief.encoding, brief.metadata
        write_json(path, [self.shards, len(self.records), columns, self.skipped, self.left_out])

    @classmethod
    def load(cls, path: Path) -> Listing:
        """A saved listing."""
        shards, count, columns, skipped, left_out = read_json(path)
        records = Records(*columns).changed(lambda cells: cells * count if len(cells) == 1 else cells)
        return cls(shards, records, [Skipped(*row) for row in skipped], [Amount(*row) for row in left_out])

    @classmethod
    def joined(cls, parts: Iterable[Listing]) -> Listing:
        """The listings of several batches, end to end."""
        whole = cls([], Records(), [])
        for part in parts:
            whole.shards.extend(part.shards)
            whole.records.extend(part.records)
            whole.skipped.extend(part.skipped)
            whole = whole._replace(left_out=summed([*whole.left_out, *part.left_out]))
        return whole
