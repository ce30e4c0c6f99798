"""What a batch of files gave: its shards, their documents in order, and what was skipped."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from wordtide.corpus.cleaning.sieve import Amount, summed
from wordtide.corpus.model import Records, Skipped
from wordtide.corpus.read import cut_short
from wordtide.files import arrow, cells
from wordtide.files.output import atomic


class Listing(NamedTuple):
    """The shards' names, a record for each of their documents in order, and what was left out."""

    shards: list[str]
    records: Records
    skipped: list[Skipped]
    found: int  # documents, with those that no shard could hold
    left_out: Sequence[Amount] = ()
    part_of: str = ""  # the id of a table, if the batch is one part of it

    def save(self, path: Path) -> None:
        """A column that is the same throughout, as most of a table's are, is saved as one cell."""
        records = self.records
        columns = [records.id, records.file, records.date, records.encoding, *records.metadata.values()]
        only = [_only_value(column) for column in columns]
        table = arrow.table({str(at): column for at, column in enumerate(columns) if only[at] is None})
        others = self.shards, len(records), self.skipped, self.found, self.left_out, self.part_of
        rest = json.dumps([others, list(records.metadata), only], ensure_ascii=False)
        with atomic(path) as scratch:
            arrow.save_table(scratch, table.replace_schema_metadata({"rest": rest.encode(errors="replace")}))

    @classmethod
    def load(cls, path: Path) -> Listing:
        """A saved listing."""
        table = arrow.load_table(path)
        (shards, count, skipped, found, left_out, part_of), names, only = json.loads(
            table.schema.metadata[b"rest"]
        )
        id, file, date, encoding, *others = (
            arrow.Texts(table[str(at)].chunk(0)) if value is None else cells.repeated(value, count)
            for at, value in enumerate(only)
        )
        records = Records(id, file, date, encoding, dict(zip(names, others, strict=True)))
        amounts = [Amount(*row) for row in left_out]
        return cls(shards, records, [Skipped(*row) for row in skipped], found, amounts, part_of)

    @classmethod
    def joined(cls, parts: Iterable[Listing]) -> Listing:
        """The listings of several batches, end to end. A table ends at its first damage, as if read in one go."""
        kept, ended, found = [], set(), Counter[str]()
        for part in parts:
            if part.part_of in ended:
                continue
            found[part.part_of] += part.found
            for at, skip in enumerate(part.skipped if part.part_of else ()):
                if skip.id == part.part_of:
                    part.skipped[at] = cut_short(skip, found[skip.id])
                    ended.add(skip.id)
            kept.append(part)
        return cls(
            [name for part in kept for name in part.shards],
            Records.joined([part.records for part in kept]),
            [skip for part in kept for skip in part.skipped],
            found.total(),
            summed(amount for part in kept for amount in part.left_out),
        )


def _only_value(column: Sequence[str]) -> str | None:
    if not column:
        return ""
    [first] = column[:1]
    return first if [first] == column[-1:] and len(cells.coded(column).values) == 1 else None
