"""Tableaux files, in OTSoft's layout or maxent.ot's: input, candidate, frequency, then the constraints."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np
import pandas as pd

from wordtide.analyses.grammars.dataset import Dataset, check_size
from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.analyses.grammars.tableaux import Clusters, Tableaux
from wordtide.corpus.choices.tokens import percentage_note
from wordtide.errors import UserError, suggest
from wordtide.files.grids import HEADER_ROWS
from wordtide.files.names import normal
from wordtide.files.numbers import read_number
from wordtide.files.tables import Table, read_rows
from wordtide.phrasing import listing, plural

LEADING = {"input": "input", "candidate": "candidate|output", "frequency": "frequency|freq|count"}
STARS = re.compile(r"\*[*! ]*")
LARGEST = 1e12
NumberedRows = dict[int, list[str]]  # by their number in the file


def read_tableaux(settings: GrammarSettings) -> Dataset:
    """The dataset in the file that the settings name."""
    path = settings.tableaux
    assert path
    names, short_names, body = _split(path)
    leading, marks = _tables(path, names, body)
    remarks = [name for name in names if any(marks.text(name)) and not any(map(_is_mark, marks.text(name)))]
    notes = []
    if remarks:
        notes.append(f"Left out, as they hold words and no violations: the columns {listing(remarks)}.")
    roles = _roles(settings, names, short_names)
    if not (used := [name for name in names if name in roles and name not in remarks]):
        raise UserError(f"{path}: no column of violations was found. {' '.join(notes)}")
    if unused := [name for name in names if name not in roles]:
        notes.append(f"Left out, as neither baseline nor perturber: {listing(unused)}.")

    listed = _listing(leading, notes)
    violations = np.column_stack([_numbers(marks, name) for name in used])[listed.index]
    whole = Tableaux(violations, listed["count"].to_numpy(), np.bincount(listed.tableau)[1:])
    _check_choices(path, whole, listed, notes)
    tableaux, listed["row"] = whole.types()
    check_size(path, len(tableaux.counts), len(used), "Name fewer under `baseline` and `perturbers`.")

    perturbing = np.array([roles[name] == "perturber" for name in used])
    title, series = _series(
        [name for name in used if roles[name] == "perturber"], tableaux.gaps[:, perturbing]
    )
    inputs = listed.input.iloc[whole.starts].tolist()
    examples = listed.drop_duplicates("row").sort_values("row")
    return Dataset(
        tableaux=tableaux,
        constraints=pd.DataFrame({"constraint": used, "role": [roles[name] for name in used]}),
        candidates=pd.DataFrame(
            {"type": examples.input.to_numpy(), "form": examples.candidate.to_numpy(), "series": series}
        ),
        series_title=title,
        counted=bool((whole.counts == whole.counts.round()).all()),
        uncentring=np.eye(len(used)),
        notes=notes,
        rows=Clusters(listed.row.to_numpy(), whole.counts, whole.owner, inputs, "inputs"),
        listing=listed.reset_index(drop=True),
    )


def needed_tableaux(settings: GrammarSettings) -> Table:
    """The file with only the constraints that the grammar uses, and with no title or remarks."""
    path = settings.tableaux
    assert path
    names, short_names, body = _split(path)
    leading, marks = _tables(path, names, body)
    used, listed = read_tableaux(settings).constraints["constraint"].tolist(), _listing(leading, [])
    leading, marks = leading.take(listed.index), marks.only(used).take(listed.index)
    inputs = listed["input"].mask(listed["tableau"].duplicated(), "").tolist()
    columns = [inputs, *leading.columns[1:], *([cell or "0" for cell in cells] for cells in marks.columns)]
    if short_names[: len(names)] != names:
        short = dict(zip(names, short_names, strict=False))
        columns = [
            [short.get(name, ""), *cells] for name, cells in zip(["", "", "", *used], columns, strict=True)
        ]
    return Table(path, ["Input", "Candidate", "Frequency", *used], columns, list(range(len(columns[0]))))


def _is_mark(cell: str) -> bool:
    return bool(STARS.fullmatch(cell)) or any(read_number(cell, mark) is not None for mark in ".,")


def _is_header(cells: list[str]) -> bool:
    return any(cells[3:]) and (not any(cells[:3]) or not any(map(_is_mark, cells[2:])))


def _in_order(path: str, rows: NumberedRows) -> NumberedRows:
    """Without empty columns, and with input, candidate and frequency in front if a header names them."""
    order = [at for at, cells in enumerate(zip_longest(*rows.values())) if any(cells) or at == 2]
    for number, cells in islice(rows.items(), HEADER_ROWS):
        places = [
            next((at for at, cell in enumerate(cells) if re.fullmatch(pattern, cell, re.IGNORECASE)), None)
            for pattern in LEADING.values()
        ]
        found = [at for at in places if at is not None]
        if len(found) == len(LEADING):
            order = found + [at for at in order if at not in found and (at != 2 or cells[at])]
            break
        if places[0] == 0 and places[2] == 1:
            raise UserError(
                f"{path}, row {number}: the candidates' column, before the frequency, is missing."
            )
    return {number: [cells[at] for at in order if at < len(cells)] for number, cells in rows.items()}


def _split(path: str) -> tuple[list[str], list[str], NumberedRows]:
    """The constraints' names, their abbreviations, and the rows below them. Any title goes."""
    rows = {number: list(map(normal, cells)) for number, cells in read_rows(path, expect=["Input"]).items()}
    rows = _in_order(path, rows)
    numbers = list(rows)
    start = next((at for at, number in enumerate(numbers) if _is_header(rows[number])), len(numbers))
    end = next((at for at in range(start, len(numbers)) if not _is_header(rows[numbers[at]])), 0)
    if not end:
        raise UserError(
            f"{path} does not hold tableaux. They need a row that names the constraints, from the fourth "
            "column on, and then a row for each candidate: input, candidate, frequency, violations."
        )
    abbreviated = end - start > 1 and not any(rows[numbers[end - 1]][:3])
    line, short_names = numbers[end - 1 - abbreviated], rows[numbers[end - 1]][3:]
    names = rows[line][3:]
    while not names[-1]:
        names = names[:-1]
    if "" in names:
        raise UserError(f"{path}, row {line}: the constraint in column {names.index('') + 4} has no name.")
    headers = [rows[number] for number in numbers[start:end]]  # files joined end to end repeat them
    return names, short_names, {n: rows[n] for n in numbers[end:] if rows[n] not in headers}


def _tables(path: str, names: list[str], body: NumberedRows) -> tuple[Table, Table]:
    """The first three columns, and the violations."""
    width = len(LEADING) + len(names)
    # Some programs trim the blanks that end a row. A short row is then no fault, if no row kept its blanks.
    trimmed = all(cells[-1] and "0" not in cells[3:] for cells in body.values())
    for number, cells in body.items():
        if any(cells[width:]) or (len(cells) < width and not trimmed):
            found = max(0, len(cells) - len(LEADING))
            raise UserError(
                f"{path}, row {number}: the tableau is ragged. This row has {plural(found, 'cell')} of "
                f"violations, but there are {plural(len(names), 'constraint')}."
            )
    columns = [[cells[at] if at < len(cells) else "" for cells in body.values()] for at in range(width)]
    marks = [[str(c.count("*")) if STARS.fullmatch(c) else c for c in column] for column in columns[3:]]
    leading = Table(path, list(LEADING), columns[:3], list(body))
    return leading, replace(leading, names=names, columns=marks)


def _numbers(table: Table, column: str, counts: bool = False) -> np.ndarray:
    """A blank is zero."""
    cells, values = table.text(column), table.numbers(column, whole=counts)
    values[[not cell for cell in cells]] = 0
    for row in np.flatnonzero(~(np.abs(values) <= LARGEST) | (counts & (values < 0)))[:1]:
        fault = "negative" if values[row] < 0 and counts else "too large" if values[row] else ""
        raise UserError(
            f"{table.path}, row {table.lines[row]}: '{cells[row]}' in column '{column}' is "
            f"{'not a number' if np.isnan(values[row]) else fault}."
        )
    return values


def _listing(leading: Table, notes: list[str]) -> pd.DataFrame:
    """The candidates, tableau by tableau, indexed by their place in the file."""
    inputs, candidates = leading.text("input"), leading.text("candidate")
    if not inputs[0] or "" in candidates:
        row, lacking = (candidates.index(""), "candidate") if inputs[0] else (0, "input")
        raise UserError(f"{leading.path}, row {leading.lines[row]}: the {lacking} is missing.")
    filled = pd.Series(inputs).replace("", None).ffill()
    met, keys = Counter[tuple[str, str]](), list[tuple[str, int]]()
    in_blocks = "" in inputs
    for row, pair in enumerate(zip(inputs, candidates, strict=True)):
        if not in_blocks:  # every row names its input, and a repeated candidate belongs to a new tableau
            keys.append((pair[0], met[pair]))
        elif pair[0] and (not row or pair[0] != inputs[row - 1]):
            keys.append((pair[0], row))
        else:
            keys.append(keys[-1])
        met[pair] += 1
    tableau = pd.factorize(pd.Series(keys))[0] + 1
    if len(apart := np.flatnonzero(np.diff(tableau) < 0) + 1):
        notes.append(
            f"Rows with the same input were joined into one tableau though they stand apart, as in row "
            f"{leading.lines[apart[0]]} ('{inputs[apart[0]]}')."
        )
    for row in np.flatnonzero(np.bincount(tableau)[tableau] == 1)[:1]:
        raise UserError(
            f"{leading.path}, row {leading.lines[row]}: the input '{filled[row]}' has one candidate, so there is "
            "no choice to model. An input's other candidates need the same spelling of it, or a blank."
        )
    counts = _numbers(leading, "frequency", counts=True)
    listed = pd.DataFrame({"tableau": tableau, "input": filled, "candidate": candidates, "count": counts})
    return listed.sort_values("tableau", kind="stable")


def _check_choices(path: str, tableaux: Tableaux, listed: pd.DataFrame, notes: list[str]) -> None:
    if not tableaux.counts.any():
        raise UserError(f"{path}: the third column, which holds the frequencies, is all zeros or blanks.")
    if not tableaux.gaps[tableaux.totals > 0].any():
        raise UserError(f"{path}: no input with a frequency has candidates that differ in their violations.")
    inputs, totals = listed.input.to_numpy()[tableaux.starts], tableaux.totals[tableaux.starts]
    if len(unheard := inputs[totals == 0]):
        notes.append(f"Inputs with no frequencies are predicted, but not fitted: {listing(unheard, 5)}.")
    if (tableaux.counts == tableaux.counts.round()).all():
        notes += percentage_note(totals[totals > 0], "divide them by 100")


def _roles(settings: GrammarSettings, names: list[str], short_names: list[str]) -> dict[str, str]:
    """Where only one of the two lists is given, the other constraints have the other role."""
    given = {"baseline": settings.baseline, "perturber": settings.perturbers}
    spellings = dict(zip(short_names, names, strict=False)) | {name: name for name in names}
    roles: dict[str, str] = {}
    for role, patterns in given.items():
        for pattern in map(normal, patterns):
            # Many constraints have a star in their name, so an exact match comes before a wildcard.
            wildcard = re.compile(".*".join(map(re.escape, re.split(r"\*+", pattern))), re.IGNORECASE)
            exact = [name for spelt, name in spellings.items() if spelt.casefold() == pattern.casefold()]
            found = exact or list(filter(wildcard.fullmatch, names))
            if not found:
                raise UserError(
                    f"{settings.tableaux}: no constraint is '{pattern}'. {suggest(pattern, names)}"
                )
            for name in [spellings[pattern]] if pattern in spellings else found:
                if roles.setdefault(name, role) != role:
                    raise UserError(f"{settings.tableaux}: '{name}' is both baseline and perturber.")
    rest = [role for role, patterns in given.items() if not patterns]
    return dict.fromkeys(names, rest[0]) | roles if rest else roles


def _series(names: list[str], gaps: np.ndarray) -> tuple[str, list[str]]:
    """A title, and for each candidate the perturbers that its tableau's first violates more, or less."""
    if not names:
        return "", [""] * len(gaps)
    families = {re.sub(r"(?<=[/:]).*", "", name) for name in names}
    family = families.pop() if len(families) == 1 and not families & set(names) else ""
    labels = [
        " + ".join(
            name.removeprefix(family) + ("" if gap == -1 else f" ×{-gap:g}")
            for name, gap in zip(names, row, strict=True)
            if gap
        )
        for row in gaps.tolist()
    ]
    return family or "Perturber", [label or "none" for label in labels]
