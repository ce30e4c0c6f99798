"""What a study needs of a user's table of choices."""

from collections.abc import Sequence
from dataclasses import replace

from wordtide.config.choices import ChoiceTableSettings
from wordtide.files.names import match_name
from wordtide.files.tables import Table, read_table
from wordtide.files.where import matching


def needed_choices(settings: ChoiceTableSettings, columns: Sequence[str | None]) -> Table:
    """The table with only the settings' columns and those of `columns` that it has.

    A row that `where` leaves out keeps only the cells that the settings are checked against.
    """
    assert settings.table
    checked = [name for name in (*settings.where, *settings.recode, settings.outcome) if name]
    named = [
        name for name in (*settings.time, *settings.counts, *checked, settings.cluster, *columns) if name
    ]
    table = read_table(settings.table, expect=named)
    table = table.only(match_name(name, table.names) for name in named)
    kept, whole = matching(settings.where, table.text, len(table)).tolist(), set(map(table.name, checked))
    cells = [
        column if name in whole else [cell * is_kept for cell, is_kept in zip(column, kept, strict=True)]
        for name, column in zip(table.names, table.columns, strict=True)
    ]
    return replace(table, columns=cells)
