"""Matches the rows of a metadata table to documents, by file name or by shared fields."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Mapping, Sequence

from wordtide.config.corpus import CorpusSettings
from wordtide.corpus.describing.prose import stand_in
from wordtide.corpus.finding.filenames import path_ends, stem
from wordtide.corpus.model import DOCUMENT_ID
from wordtide.errors import UserError
from wordtide.files.names import find_name
from wordtide.files.tables import Table, read_table
from wordtide.files.where import plain

NO_ROW = -1


def _folded(name: str) -> str:
    return stem(unicodedata.normalize("NFC", name).casefold().replace("\\", "/"))


# From strict to forgiving. A spreadsheet turns the name 007 into 7, and an archive a long name into a stand-in.
_SPELLINGS: list[Callable[[str], str]] = [
    str,
    stem,
    _folded,
    lambda name: re.sub(r"(?<![^/])0*(\d+)(?:\.0)?$", r"\1", _folded(name)),
    lambda name: _folded(stand_in(name)),
]


def matched(
    corpus: CorpusSettings, ids: list[str], columns: Mapping[str, Sequence[str]], skipped: list[str]
) -> tuple[Table, list[str], list[str], list[int]]:
    """The metadata table, the columns that match its rows, what it calls each document, and their rows.

    `columns` is what is known of the documents. Unless `join` matches them, skipped files follow the documents.
    """
    table = _read_tables(corpus.metadata_files(), [*filter(None, [corpus.id, corpus.date, *corpus.join])])
    if corpus.join:
        shared = {name: columns[find_name(name, columns, "corpus.join")] for name in corpus.join}
        return table, corpus.join, list(shared[corpus.join[0]]), _rows_by_fields(table, shared)
    if own := list(columns.get(DOCUMENT_ID, ())):  # CoNLL-U files give their documents names too
        ids = max(ids, own, key=lambda names: max(_files_named(table, names).values()))
    key = corpus.id or naming_column(table, ids) or table.names[0]
    return table, [key], ids + skipped, rows_by_name(table, key, ids + skipped)


def _read_tables(paths: list[str], expect: list[str]) -> Table:
    """One table, or the rows of several under all of their columns."""
    first, *others = tables = [read_table(path, expect=expect) for path in paths]
    if not others:
        return first
    names = list(dict.fromkeys(name for table in tables for name in table.names if name))
    columns = [
        [
            cell
            for table in tables
            for cell in (table.text(name) if name in table.names else [""] * len(table))
        ]
        for name in names
    ]
    lines = [line for table in tables for line in table.lines]
    return Table(f"{first.path} with the tables like it", names, columns, lines, encoding=first.encoding)


def rows_by_name(table: Table, column: str, ids: list[str]) -> list[int]:
    """Each document's row. A row may give more or less of a file's path than its id does."""
    names, rows = table.text(column), [NO_ROW] * len(ids)
    free = [row for row, name in enumerate(names) if name]
    for spell in _SPELLINGS:
        waiting = [n for n, row in enumerate(rows) if row == NO_ROW]
        if not waiting or not free:
            break
        whole = _index(table, free, [spell(names[row]) for row in free])
        ends: dict[str, set[int]] = {}
        for name, row in whole.items():
            for end in path_ends(str(name))[1:]:
                ends.setdefault(end, set()).add(row)
        claims: dict[int, list[tuple[int, int]]] = {}
        for n in waiting:
            own = path_ends(spell(ids[n]))
            fits = [(cut, whole[end]) for cut, end in enumerate(own) if end in whole]
            if not fits and len(longer := ends.get(own[0], set())) == 1:
                fits = [(0, min(longer))]
            if fits:
                claims.setdefault(fits[0][1], []).append((fits[0][0], n))
        for row, claimants in claims.items():
            owners = [n for cut, n in claimants if cut == 0] or [n for _, n in claimants]
            if rival := next((n for n in owners if ids[n] != ids[owners[0]]), None):
                raise UserError(
                    f"{table.path}, row {table.lines[row]}: '{names[row]}' could be {ids[owners[0]]} or "
                    f"{ids[rival]}. Give its folder too, or match by a field with corpus.join."
                )
            for n in owners:
                rows[n] = row
        taken = {names[row] for row in claims}
        free = [row for row in free if names[row] not in taken]
    return rows


def _rows_by_fields(table: Table, fields: dict[str, Sequence[str]]) -> list[int]:
    """Each document's row, where `fields` holds the documents' values of the shared columns."""

    def keys(columns: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
        spelt = {
            value: re.sub(r"^0+(?=\d+$)", "", plain(stand_in(value)))
            for column in columns
            for value in set(column)
        }
        return list(zip(*([spelt[value] for value in column] for column in columns), strict=True))

    own = keys([table.text(name) for name in fields])
    filled = [row for row, key in enumerate(own) if any(key)]
    index = _index(table, filled, [own[row] for row in filled])
    return [index.get(key, NO_ROW) for key in keys(list(fields.values()))]


def naming_column(table: Table, ids: list[str]) -> str | None:
    """The column that names the most files, if any names one."""
    hits = _files_named(table, ids)
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] else None


def _files_named(table: Table, ids: list[str]) -> dict[str, int]:
    files = {_folded(id).rpartition("/")[2] for id in ids if id}
    return {
        name: len(files.intersection(_folded(cell).rpartition("/")[2] for cell in set(cells)))
        for name, cells in zip(table.names, table.columns, strict=True)
    }


def _index(table: Table, rows: list[int], keys: Sequence[Hashable]) -> dict[Hashable, int]:
    index: dict[Hashable, int] = {}
    for row, key in zip(rows, keys, strict=True):
        first = index.setdefault(key, row)
        if first != row and any(column[first] != column[row] for column in table.columns):
            name = ", ".join(key) if isinstance(key, tuple) else key
            raise UserError(
                f"{table.path}: rows {table.lines[first]} and {table.lines[row]} both describe '{name}', "
                "and differ. Keep one of them."
            )
    return index
