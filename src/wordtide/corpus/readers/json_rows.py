"""The rows of JSON Lines, or of a JSON file that is one list or one object."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wordtide.corpus.limits import MARKUP_BYTES, check_size
from wordtide.files.grids import as_text
from wordtide.files.lines import Lines

Named = tuple[int, dict[str, str] | str]  # a row's number, and its cells by name or what is wrong with it

_DECODER = json.JSONDecoder(strict=False)


def json_rows(lines: Lines) -> Iterator[Named]:
    if re.match(r"\s*(?:\[|\{\s*[\r\n])", lines.head):  # not an object a line, so it cannot be streamed
        whole = lines.text.read(MARKUP_BYTES + 1)
        check_size(len(whole), MARKUP_BYTES)
        yield from enumerate(_rows_in(whole), 1)
        return
    for number, line in enumerate(lines.text, 1):
        if not line.isspace():
            for row in _rows_in(line):
                yield number, row


def _rows_in(text: str) -> list[dict[str, str] | str]:
    try:
        value = _DECODER.decode(text.strip("\ufeff,\n "))
        rows = value if isinstance(value, list) else [value]
        return [_flat(row) if isinstance(row, dict) else "it is not a JSON object" for row in rows]
    except (ValueError, RecursionError) as error:
        return [f"it is not valid JSON ({error})"]


def _flat(row: dict[str, Any]) -> dict[str, str]:
    """{"meta": {"year": 1850}} has the column meta.year."""
    cells = {}
    for name, value in row.items():
        if isinstance(value, dict):
            cells.update({f"{name}.{inner}": cell for inner, cell in _flat(value).items()})
        else:
            cell = as_text(value).strip()
            # Half of an emoji, as in a tweet that was cut short, cannot be saved as UTF-8.
            cells[name.strip()] = cell if cell.isascii() else cell.encode(errors="replace").decode()
    return cells
