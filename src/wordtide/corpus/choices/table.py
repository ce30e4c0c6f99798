"""A user's table of choices between forms, of counts or of one row a token, as one long frame."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd

from wordtide.config.choices import ChoiceTableSettings
from wordtide.config.corpus import TimeSettings
from wordtide.corpus.choices.times import holds_years, read_times, strays_to_drop
from wordtide.errors import UserError, suggest
from wordtide.files.names import match_name, normal
from wordtide.files.numbers import MISSING, read_number
from wordtide.files.tables import Table, read_table
from wordtide.files.values import recoding, shared, unified
from wordtide.phrasing import listing, plural, quoted

LEAST_CLASS = 10  # fewer rows share some value by chance
LOST_CLASS = "among them every row whose"


@dataclass(frozen=True)
class ChoiceTable:
    """`frame` has a row for each table row and form; a token's row has its own form only.

    Its columns are row (a position in `table`), form (a Categorical), count, cluster ("" if none is set)
    and, if set, time. `columns` has the same rows, and the asked-for columns as text under the names asked.
    """

    frame: pd.DataFrame
    columns: pd.DataFrame
    table: Table  # the rows kept, recoded: `table.numbers(column)[frame.row]` reads a column as numbers
    forms: list[str]
    notes: list[str]
    whole: bool  # False if some counts are not whole numbers, as with bare proportions
    in_years: bool  # False if `time` is some other number, such as an age or a frequency


def read_choices(
    settings: ChoiceTableSettings, forms: list[str], columns: list[str], time: TimeSettings | None = None
) -> ChoiceTable:
    """`forms` orders the outcome's values (default: alphabetical), or orders or renames the count columns.

    `time` says what becomes of stray years.
    """
    assert settings.table
    labels = list(dict.fromkeys(filter(None, [settings.outcome, settings.cluster, *columns])))
    everything = read_table(settings.table, expect=[*labels, *settings.counts, *settings.time])
    everything = _normal(everything, {*forms, *(old for olds in settings.recode.values() for old in olds)})
    table, notes = everything.where(settings.where), []
    if len(table) < len(everything):
        notes.append(f"`where` kept {len(table):,} of the table's {plural(len(everything), 'row')}.")
    for column, changes in settings.recode.items():
        new = recoding(column, changes, everything.text(column), table.path)
        table = _rewrite(table, column, [new[cell] for cell in table.text(column)])
    for column in labels:
        named = [*settings.recode.get(column, {}).values(), *(forms if column == settings.outcome else [])]
        table = _rewrite(table, column, unified(table.name(column), table.text(column), named, notes))
    for column in [*labels, *settings.time]:
        missing = _missing(table.text(column), words=column in labels)
        reason = f"no value of '{table.name(column)}'{_lost_class(table, missing, column)}"
        table = _leave_out(table, missing, reason, notes)
    if settings.counts:
        blank = np.logical_and.reduce([np.isnan(table.numbers(c, whole=True)) for c in settings.counts])
        table = _leave_out(table, blank, "no counts", notes)
    if not len(table):
        raise UserError(" ".join([f"{table.path} has no rows to analyse.", *notes]))

    in_years = bool(settings.time) and all(holds_years(table, column) for column in settings.time)
    for column in settings.time * in_years:
        outside = strays_to_drop(table, column, time or TimeSettings(), notes)
        table = _leave_out(table, outside, "a stray year outside time.from and time.to", notes)
    if settings.outcome:
        forms = forms or _attested(table, settings.outcome, everything.text(settings.outcome))
        table = _keep_forms(table, settings.outcome, forms, everything.text(settings.outcome), notes)
        rows, counts = np.arange(len(table)), np.ones(len(table))
        form = pd.Categorical(table.text(settings.outcome), categories=forms)
    else:
        forms = forms or settings.counts
        sources = _sources(forms, settings.counts)
        counts = np.column_stack([_counts(table, column) for column in sources]).ravel()
        rows, codes = np.divmod(np.arange(len(counts)), len(forms))
        form = pd.Categorical.from_codes(codes, categories=forms)

    def cells(column: str) -> np.ndarray:
        return np.array(table.text(column), dtype=object)[rows]

    frame = pd.DataFrame({"row": rows, "form": form, "count": counts})
    frame["cluster"] = cells(settings.cluster) if settings.cluster else ""
    if settings.time:
        frame["time"] = np.mean([read_times(table, column)[0] for column in settings.time], axis=0)[rows]
    asked = pd.DataFrame({column: cells(column) for column in columns}, index=frame.index)
    return ChoiceTable(
        frame,
        asked,
        table,
        list(forms),
        notes,
        whole=bool((counts == counts.round()).all()),
        in_years=in_years,
    )


def _normal(table: Table, named: set[str]) -> Table:
    """A value that the config spells out stays as it is, since its very spelling may be what varies."""
    columns = [
        cells if "".join(cells).isascii() else [cell if cell in named else normal(cell) for cell in cells]
        for cells in table.columns
    ]
    return replace(table, names=list(map(normal, table.names)), columns=columns)


def _rewrite(table: Table, column: str, cells: list[str]) -> Table:
    columns = list(table.columns)
    columns[table.names.index(table.name(column))] = cells
    return replace(table, columns=columns)


def _missing(cells: list[str], words: bool) -> np.ndarray:
    """Empty cells. NA is missing too among numbers and dates, but among words it is a word."""
    values = set(cells)
    marks = {value for value in values if value.lower() in MISSING}
    numeric = all(read_number(v, ".") is not None or read_number(v, ",") is not None for v in values - marks)
    missing = marks if numeric or not words else {""}
    return np.array([cell in missing for cell in cells], dtype=bool)


def _lost_class(table: Table, missing: np.ndarray, column: str) -> str:
    """Names a kind of row that goes wholly with the `missing` ones, as written tokens have no speaker."""
    if missing.sum() < LEAST_CLASS or missing.all():
        return ""
    for name, cells in zip(table.names, table.columns, strict=True):
        [(value, count)] = Counter(compress(cells, missing)).most_common(1)
        is_most = value and name != table.name(column) and count > missing.sum() / 2
        if is_most and value not in compress(cells, ~missing):
            return f", {LOST_CLASS} '{name}' is {quoted(value)}"
    return ""


def _leave_out(table: Table, unwanted: np.ndarray, reason: str, notes: list[str]) -> Table:
    if not unwanted.any():
        return table
    lines = list(compress(table.lines, unwanted))
    where = f"{'row' if len(lines) == 1 else 'rows'} {listing(map(str, lines), most=5)}"
    notes.append(f"Left out {plural(len(lines), 'row')} with {reason} ({where}).")
    return table.take(np.flatnonzero(~unwanted).tolist())


def _attested(table: Table, outcome: str, original: list[str]) -> list[str]:
    forms = sorted(set(table.text(outcome)), key=lambda form: (form.casefold(), form))
    if len(forms) < 2:
        hint = " in the rows kept" if len(set(original)) > 1 else ""
        raise UserError(
            f"{table.path}: column '{table.name(outcome)}' is always '{forms[0]}'{hint}, so there is no "
            "choice to model. Check `outcome` and `where`, or list the competing forms under `forms`."
        )
    return forms


def _keep_forms(table: Table, outcome: str, forms: list[str], original: list[str], notes: list[str]) -> Table:
    cells = table.text(outcome)
    others = sorted(set(cells) - set(forms))
    known = set(map(shared, {*cells, *original}))
    for form in forms:
        if others and shared(form) not in known:
            raise UserError(f"forms: '{outcome}' in {table.path} is never '{form}'. {suggest(form, others)}")
    unlisted = pd.Series(cells).isin(others).to_numpy()
    return _leave_out(table, unlisted, f"a form not under `forms`: {listing(map(quoted, others))}", notes)


def _sources(forms: list[str], columns: list[str]) -> list[str]:
    """Each form's column of counts: the one with its name, or else the next of those left."""
    named = [match_name(form, columns) for form in forms]
    # An exact name wins a column that two forms could mean.
    named = [
        name if name == form or named.count(name) == 1 else None
        for name, form in zip(named, forms, strict=True)
    ]
    left = (column for column in columns if column not in named)
    return [name or next(left) for name in named]


def _counts(table: Table, column: str) -> np.ndarray:
    counts = table.numbers(column, whole=True)
    for row in np.flatnonzero(~(counts >= 0))[:1]:
        fault = "is negative" if counts[row] < 0 else "is missing. Write 0, or remove the row"
        raise UserError(f"{table.path}, row {table.lines[row]}: the count in '{table.name(column)}' {fault}.")
    return counts
