"""The many ways in which people type one value in a column: its case, its spaces, a last dot."""

import re
from collections.abc import Collection, Iterable, Sequence

from wordtide.errors import UserError, suggest
from wordtide.files.names import normal
from wordtide.phrasing import listing, quoted

_ENDING = re.compile(r"(?<=\d)\.0$| ?\.$")  # a spreadsheet's .0, or a full stop


def shared(value: str) -> str:
    """What spellings of one value share. One-letter codes, such as T and t, often differ by case alone."""
    value = " ".join(normal(value).replace("’", "'").split())
    value = _ENDING.sub("", value) or value
    return value if len(value) == 1 else value.casefold()


def respellings(cells: Sequence[str], named: Collection[str] = ()) -> dict[str, str]:
    """Maps each value that has a more usual spelling to that: the one in `named`, or else the commonest."""
    from wordtide.files.cells import coded  # a config's settings need this module, and no Arrow

    keys = {value: shared(value) for value in coded(cells).commonest_first()}
    usual = {key: value for value, key in reversed(keys.items())}
    usual |= {shared(value): value for value in reversed([*named])}
    return {value: usual[key] for value, key in keys.items() if value != usual[key] and value not in named}


def merged(column: str, cells: Sequence[str], named: Collection[str], notes: list[str]) -> Sequence[str]:
    """The cells with one spelling for each value. Adds to `notes` what was merged."""
    from wordtide.files.cells import Coded, coded

    if not (changes := respellings(values := coded(cells), named)):
        return values
    shown = listing(f"{quoted(old)} as {quoted(new)}" for old, new in changes.items())
    notes.append(f"In column '{column}', spellings were merged: {shown}.")
    return Coded.of([changes.get(value, value) for value in values.values], values.codes)


def unified(column: str, cells: list[str], named: Collection[str], notes: list[str]) -> list[str]:
    """As `merged`, for a column that `recode` can change: it also notes the codes that were kept apart."""
    cells = list(merged(column, cells, named, notes))
    letters = {value for value in cells if len(value) == 1}
    if pairs := sorted(f"{v} and {v.lower()}" for v in letters if v != v.lower() and v.lower() in letters):
        notes.append(
            f"In column '{column}', codes that differ only in case were kept apart "
            f"({'; '.join(pairs)}). `recode` merges them."
        )
    return cells


def recoding(column: str, changes: dict[str, str], cells: Iterable[str], path: str = "") -> dict[str, str]:
    """What `recode` makes of each of a column's values. One that it names but never meets is a slip."""
    keys = {value: shared(value) for value in dict.fromkeys(cells)}
    known = set(keys.values())
    for old in changes:
        if shared(old) not in known:
            raise UserError(
                f"recode: '{column}'{path and f' in {path}'} is never '{old}'. {suggest(old, keys)}"
            )
    by_key = {shared(old): new for old, new in changes.items()}
    return {value: changes.get(value, by_key.get(key, value)) for value, key in keys.items()}
