"""The records, while `fields`, `metadata` and `where` add to them and rule some out."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from wordtide.config.corpus import CorpusSettings
from wordtide.corpus.describing import metadata
from wordtide.corpus.describing.fields import Fields
from wordtide.corpus.model import Records, Skipped
from wordtide.errors import UserError
from wordtide.files.names import find_name, fold
from wordtide.files.where import matching


class Draft:
    """Records with all their columns, and in `reasons` why some of them, by position, are left out."""

    def __init__(self, records: Records, skipped: list[Skipped]) -> None:
        self.records, self.skipped, self.ids = records, list(skipped), records.id
        self.columns: dict[str, Sequence[str]] = {}
        self.reasons: dict[int, str] = {}
        self.table_encoding = ""
        self.rowless: set[int] = set()
        for name, cells in records.metadata.items():
            self._add(name, cells)

    def remaining(self) -> np.ndarray:
        """The positions of the records that nothing has ruled out."""
        return np.delete(np.arange(len(self.ids)), list(self.reasons))

    def describe(self, corpus: CorpusSettings) -> None:
        """Adds the columns of `fields` and of the metadata table."""
        if corpus.fields:
            self._add_fields(Fields(corpus.fields))
        if corpus.id and (not corpus.metadata or fold(corpus.id) in map(fold, self.columns)):
            own = self.columns[find_name(corpus.id, self.columns, "corpus.id")]
            self.ids = [name or id for name, id in zip(own, self.ids, strict=True)]
        if corpus.metadata:
            self._add_table(corpus)

    def select(self, corpus: CorpusSettings) -> None:
        """Rules out what `where` does not allow."""
        known = {"id": self.ids, **self.columns}
        for name, condition in corpus.where.items():
            name = find_name(name, known, "corpus.where")
            cells = list(known[name])
            keep = matching({name: condition}, {name: cells}.__getitem__, len(cells))
            for n in np.flatnonzero(~keep).tolist():
                self.reasons.setdefault(n, f"left out by corpus.where: {name} is '{cells[n]}'")

    def _add(self, name: str, cells: Sequence[str]) -> None:
        """A later column fills in and overrides an earlier one of the same name."""
        name = next((known for known in self.columns if known.casefold() == name.casefold()), name)
        if name in self.columns:
            cells = [new or old for new, old in zip(cells, self.columns[name], strict=True)]
        self.columns[name] = cells

    def _add_fields(self, fields: Fields) -> None:
        values = list(map(cache(fields.read), self.records.file))
        for n, found in enumerate(values):
            if found is None:
                self.reasons[n] = "the path does not fit corpus.fields"
        if len(self.reasons) == len(values):
            raise UserError(f"corpus.fields fits no file. One file's path is '{self.records.file[0]}'.")
        for place, name in enumerate(fields.names):
            self._add(name, [found[place] if found else "" for found in values])

    def _add_table(self, corpus: CorpusSettings) -> None:
        # Files that were skipped have rows too, which must not be reported as having no file.
        skipped = [skip.id for skip in self.skipped]
        table, (key, *_), called, rows = metadata.matched(corpus, list(self.ids), self.columns, skipped)
        self.table_encoding = table.encoding
        used, names = set(rows), table.text(key)
        rows = rows[: len(self.ids)]
        if max(rows) == metadata.NO_ROW:
            raise UserError(
                f"No row of {table.path} matches a document. Its column '{key}' has values such as "
                f"'{next(filter(None, names), '')}', and the documents have '{called[0]}'. "
                "corpus.id should be the column that names the files, or corpus.join a field that both share."
            )
        self.rowless = {n for n, row in enumerate(rows) if row == metadata.NO_ROW}
        matched = {names[row] for row in used - {metadata.NO_ROW}}
        self.skipped += [
            Skipped(name or f"row {line}", f"no file for this metadata row: row {line} of the table")
            for name, line in zip(names, table.lines, strict=True)
            if name not in matched and not corpus.join
        ]
        for name in filter(None, dict.fromkeys(table.names)):
            cells = [*table.text(name), ""]  # NO_ROW finds the empty cell at the end
            self._add(name, [cells[row] for row in rows])
