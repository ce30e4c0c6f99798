"""The many ways in which people type one value: its case, its spaces, the width of its letters."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from wordtide.errors import UserError, suggest
from wordtide.files.names import normal
from wordtide.phrasing import listing, quoted


def shared(value: str) -> str:
    """What spellings of one value share. One-letter codes, such as T and t, often differ by case alone."""
    value = " ".join(normal(value).replace("’", "'").split())
    return value if len(value) == 1 else re.sub(r"(?<=\d)\.0$|\.$", "", value.casefold())


def unified(column: str, cells: list[str], named: Collection[str], notes: list[str]) -> list[str]:
    """Gives each value the spelling that the config names, or else its commonest."""
    values = [value for value, _ in Counter(cells).most_common()]
    usual = {shared(value): value for value in reversed([*named, *values])}
    changes = {value: usual[shared(value)] for value in values if value not in (*named, usual[shared(value)])}
    if changes:
        merged = listing(f"{quoted(old)} as {quoted(new)}" for old, new in changes.items())
        notes.append(f"In column '{column}', spellings were merged: {merged}.")
    letters = {value for value in values if len(value) == 1}
    if pairs := sorted(f"{v} and {v.lower()}" for v in letters if v != v.lower() and v.lower() in letters):
        notes.append(
            f"In column '{column}', codes that differ only in case were kept apart "
            f"({'; '.join(pairs)}). `recode` merges them."
        )
    return [changes.get(cell, cell) for cell in cells]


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
