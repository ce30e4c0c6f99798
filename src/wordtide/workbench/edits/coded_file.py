"""One decision written into a coded file, with every other row left as the user's spreadsheet saved it."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from wordtide.corpus.hits.coding import read_coding
from wordtide.errors import UserError
from wordtide.files.names import fold
from wordtide.files.output import as_spreadsheet_text
from wordtide.files.tables import Table, read_table
from wordtide.workbench.answers.subjects import is_writable
from wordtide.workbench.edits.saving import encoded_like, line_end, replace

EXPECTED = ["hit", "keep"]


def create(path: str, rows: Iterable[Iterable[str]]) -> None:
    """A new file, with the header first. Its byte-order mark lets Excel read its accents."""
    text = "".join(_row([*map(as_spreadsheet_text, row)], ",") + "\n" for row in rows)
    replace(path, None, text.encode("utf-8-sig"), lambda draft: read_coding(str(draft)))


class CodedFile:
    """A coded file as it was read."""

    def __init__(self, path: str) -> None:
        if not is_writable(path):
            raise UserError(f"The workbench does not change {path}. Go on coding in a CSV copy of it.")
        self._path, self._bytes = path, Path(path).read_bytes()
        self.table = read_table(path, expect=EXPECTED)

    def write(self, rows: list[int], listed: dict[str, str], changes: dict[str, str]) -> None:
        """Makes the changes in the rows with these numbers or, if there are none, in a new row with `listed` cells."""
        table, text = self.table, self._bytes.decode(self.table.encoding).removeprefix("\ufeff")
        records = dict(enumerate(_records(text, table.separator), 1))
        top = next(n for n, (_, cells) in records.items() if set(EXPECTED) <= set(map(fold, cells)))
        names, newline = [name.strip().lower() for name in records[top][1]], line_end(text)
        if "" in table.text("keep") and changes.get("keep", "yes") == "yes":
            changes = changes | {"keep": ""} if "keep" in changes else changes
            listed = listed | {
                "keep": ""
            }  # where only noes are written, a yes would make each blank a mistake
        for name in [name for name in changes if name.lower() not in names]:
            for number, (raw, cells) in records.items():
                if number == top or (number > top and len(cells) == len(names)):
                    added, body = name * (number == top), raw.rstrip("\r\n")
                    cell = _row([added], table.separator) if added else ""
                    records[number] = body + table.separator + cell + raw[len(body) :], [*cells, added]
            names.append(name.lower())
        if not rows:
            known = {name.lower(): as_spreadsheet_text(cell) for name, cell in listed.items()}
            if not table.encoding.startswith("utf"):  # as the spreadsheet did with its other rows
                known = {
                    k: v.encode(table.encoding, "replace").decode(table.encoding) for k, v in known.items()
                }
            rows = [len(records) + 1]
            records[rows[0]] = "", [known.get(name, "") for name in names]
        for number in rows:
            cells = records[number][1] + [""] * (len(names) - len(records[number][1]))
            for name, value in changes.items():
                cells[names.index(name.lower())] = value
            records[number] = _row(cells, table.separator) + newline, cells
        text = "".join(raw if raw.endswith(("\r", "\n")) else raw + newline for raw, _ in records.values())
        new = encoded_like(self._bytes, text, table.encoding)
        replace(self._path, self._bytes, new, lambda draft: self._check(draft, rows, changes))

    def _check(self, draft: Path, rows: list[int], changes: dict[str, str]) -> None:
        """The file must read back with the changes, and with no other."""
        wanted, found = _cells(self.table), _cells(read_table(draft, expect=EXPECTED))
        for number in rows:
            row = wanted.get(number, found.get(number, {})) | {k.lower(): v for k, v in changes.items()}
            wanted[number] = {name: cell for name, cell in row.items() if cell}
        if found != wanted:
            raise UserError(
                f"{self._path} is laid out in a way that the workbench cannot safely change, so it is as it was. "
                "Save it from your spreadsheet as “CSV UTF-8”, and try again."
            )


def _cells(table: Table) -> dict[int, dict[str, str]]:
    """Those that are not empty, by row and column."""
    names = [name.lower() for name in table.names]
    rows = zip(table.lines, zip(*table.columns, strict=True), strict=True)
    return {line: {name: cell for name, cell in zip(names, row, strict=True) if cell} for line, row in rows}


def _records(text: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    """Each row as it is written, and its cells."""
    lines = io.StringIO(text, newline="").readlines()
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        yield "".join(lines[done : reader.line_num]), cells
        done = reader.line_num


def _row(cells: list[str], separator: str) -> str:
    csv.writer(text := io.StringIO(), delimiter=separator).writerow(cells)
    return text.getvalue().removesuffix("\r\n")
