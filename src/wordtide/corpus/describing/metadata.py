"""Matches the rows of a metadata table to documents, by file name or by shared fields."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Mapping, Sequence

from wordtide.corpus.describing.prose import stand_in
from wordtide.corpus.finding.filenames import stem
from wordtide.corpus.model import DOCUMENT_ID
from wordtide.errors import UserError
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


def read_tables(paths: list[str], expect: list[str]) -> Table:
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


def names_used(table: Table, ids: list[str], columns: Mapping[str, list[str]]) -> list[str]:
    """What the table calls the documents: their ids, or the names that their CoNLL-U files give them."""
    if not (own := columns.get(DOCUMENT_ID)):
        return ids
    return max(ids, own, key=lambda names: max(_files_named(table, names).values()))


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
            for end in _ends(str(name))[1:]:
                ends.setdefault(end, set()).add(row)
        claims: dict[int, list[tuple[int, int]]] = {}
        for n in waiting:
            own = _ends(spell(ids[n]))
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


def rows_by_fields(table: Table, fields: dict[str, list[str]]) -> list[int]:
    """Each document's row, where `fields` holds the documents' values of the shared columns."""

    def keys(columns: list[list[str]]) -> list[tuple[str, ...]]:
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


def _ends(path: str) -> list[str]:
    """a/b/c, b/c and c."""
    parts = path.split("/")
    return ["/".join(parts[cut:]) for cut in range(len(parts))] if len(parts) > 1 else parts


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
