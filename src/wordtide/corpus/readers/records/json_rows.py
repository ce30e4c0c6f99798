"""The records of a JSON file, wherever in it they lie, as rows."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from wordtide.corpus.dating.columns import columns_of_dates, date_columns
from wordtide.corpus.finding.filenames import SCRIPT_START
from wordtide.corpus.limits import MARKUP_BYTES, check_size
from wordtide.corpus.readers.records.rows import TEXT_NAMES, Named, NamedCells, by_name, is_structure
from wordtide.errors import UserError
from wordtide.files.lines import TextStream
from wordtide.files.names import fold, match_name
from wordtide.files.typed import as_text

Keys = tuple[str, ...]  # the keys that lead from the top to the records. Lists need none
Object = dict[str, Any]

SAMPLED = 100  # objects at each place, and lines of JSON Lines
MOST_PLACES = 500  # past these, the keys are data rather than structure
LONGEST_INHERITED = 100  # letters: a chat's name goes to each of its messages, but not its description
DATED_WORTH = 3  # times its letters: a record has a date, and its parts have none
ALIKE = 0.9  # of a record's keys are a reply's too: some, such as `edited`, come and go
_ANY_KEY = "\0"
_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,;\ufeff]*")


def json_rows(lines: TextStream, wanted: Sequence[str] = ()) -> Iterator[Named]:
    """Rows, numbered by line in JSON Lines and otherwise in order. `wanted` are the columns of text, if known."""
    if is_json_lines(lines.head):
        values = line_values(lines.text)
    else:
        whole = lines.text.read(MARKUP_BYTES + 1)
        check_size(len(whole), MARKUP_BYTES)
        values = ((0, value) for value in _values(whole))
    sample = list(islice(values, SAMPLED))
    yield from rows_at(best_path([value for _, value in sample], wanted), chain(sample, values))


def is_json_lines(head: str) -> bool:
    """In JSON Lines each line opens an object, and the first opens no list."""
    return bool(re.match(r"\s*\{[^\n]*[^\s\[{]\s*\n\{", head))


def line_values(lines: Iterable[str], first: int = 1) -> Iterator[tuple[int, Any]]:
    """The values on each line, with its number."""
    return ((n, value) for n, line in enumerate(lines, first) for value in _values(line))


def rows_at(path: Keys, values: Iterable[tuple[int, Any]]) -> Iterator[Named]:
    """The records at a path. Each value comes with the number of its line, or with 0."""
    count = 0
    with _not_too_deep():
        for line, value in values:
            if isinstance(value, ValueError):
                yield line or count + 1, f"it is not valid JSON ({value})"
            elif not path and not isinstance(value, dict | list):
                yield line or count + 1, "it is not a JSON object"
            for row in _rows(value, path, {}):
                count += 1
                yield line or count, row


@contextmanager
def _not_too_deep() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise UserError("nested too deep: it is not JSON that holds records") from None


def _values(text: str) -> Iterator[Any]:
    """The values that follow one another in a text, and an error in place of the rest. JavaScript may assign them."""
    at = 0
    while (at := _GAP.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if text[at] != "{" and (assignment := SCRIPT_START.match(text, at)):
            at = assignment.end()
        try:
            value, at = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            yield ValueError(error)
            return
        yield _untransposed(value)


def _untransposed(value: Any) -> Any:
    """A table that pandas or R saved a column at a time, as rows."""
    if not isinstance(value, dict) or len(value) < 2:
        return value
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [
            dict(zip(map(str, value["columns"]), row, strict=False)) if isinstance(row, list) else row
            for row in value["data"]
        ]
    if all(isinstance(cells, dict | list) for cells in value.values()) and TEXT_NAMES & {*map(fold, value)}:
        columns = [cells if isinstance(cells, dict) else dict(enumerate(cells)) for cells in value.values()]
        if all(cells.keys() == columns[0].keys() for cells in columns):
            return [
                {name: cells[key] for name, cells in zip(value, columns, strict=True)} for key in columns[0]
            ]
    return value


def _objects(value: Any) -> Iterator[Object]:
    if isinstance(value, dict):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _objects(item)


def _is_index(value: Object) -> bool:
    """Whether an object's keys are the ids or dates of the records under them."""
    return bool(value) and all(
        isinstance(inner, dict | list) and (len(value) > 20 or re.search(r"\d", key))
        for key, inner in value.items()
    )


def _children(value: Object) -> Iterator[tuple[str, Any]]:
    return ((_ANY_KEY, inner) for inner in value.values()) if _is_index(value) else iter(value.items())


@_not_too_deep()
def best_path(values: list[Any], wanted: Sequence[str]) -> Keys:
    """The nearest place that has the wanted columns, or else the place with the most text, dated if possible."""
    scores: dict[Keys, float] = {(): 0}
    waiting: deque[tuple[Keys, list[Object]]] = deque([((), list(_objects(values)))])
    while waiting and len(scores) < MOST_PLACES:
        path, objects = waiting.popleft()
        sample = [value for value in objects[:: len(objects) // SAMPLED + 1] if not _is_index(value)]
        columns = by_name([_flat(value) for value in sample])
        columns = {name: cells for name, cells in columns.items() if not all(map(is_structure, cells))}
        if wanted and sample and all(match_name(name, columns) for name in wanted):
            return path
        dated = _is_dated(columns)
        if not dated:  # then its pieces are as likely to be records, and will be weighed as such
            columns = by_name([_flat(value, pieces=False) for value in sample])
        letters = max(map(_letters, columns.values()), default=0) * len(objects) / max(len(sample), 1)
        # A row of a plain table is a record, whatever is listed under it.
        has_text = any(_letters(cells) for name, cells in columns.items() if fold(name) in TEXT_NAMES)
        if not path and has_text and (dated or len(objects) > 1):
            return path
        scores[path] = 0 if all(map(_is_wrapper, sample)) else letters * (DATED_WORTH if dated else 1)
        # Replies are read with the records that they answer, so they are no rival to them.
        threads = {name for value in sample for name, _ in _replies(value)} if scores[path] else ()
        below: dict[str, list[Object]] = {}
        for value in objects:
            for key, inner in _children(value):
                if isinstance(inner, dict | list) and key not in threads:
                    below.setdefault(key, []).extend(_objects(inner))
        waiting += [((*path, key), inner) for key, inner in below.items() if inner]
    return max(scores, key=scores.__getitem__)


def _is_wrapper(value: Object) -> bool:
    """Whether an object only holds a record, as {"tweet": {...}} and {"kind": "comment", "data": {...}} do."""
    return [type(inner) for name, inner in value.items() if name not in ("kind", "type")] == [dict]


def _letters(cells: Iterable[str]) -> int:
    """The length of what could be running text. A description that recurs, as of a badge on each post, counts once."""
    return sum(
        len(cell) for cell in {*cells} if (" " in cell or not cell.isascii()) and not is_structure(cell)
    )


def _is_dated(columns: Mapping[str, Sequence[str]]) -> bool:
    return bool(date_columns(columns) or columns_of_dates(columns, bare_numbers=False))


def _rows(value: Any, path: Keys, above: NamedCells) -> Iterator[NamedCells]:
    """The records at a path, with what the objects above them say, such as the name of their chat."""
    for found in _objects(value):
        if not path:
            row = _flat(found)
            yield _with_inherited(row, above) if above else row
            for _, reply in _replies(found):
                yield from _rows(reply, (), above)
        elif path[0] == _ANY_KEY:
            for key, inner in found.items():
                yield from _rows(inner, path[1:], above | {"key": key})
        elif path[0] in found:
            own = _flat(
                {
                    name: inner
                    for name, inner in found.items()
                    if not isinstance(inner, list) and name != path[0]
                }
            )
            short = {name: cell for name, cell in own.items() if len(cell) <= LONGEST_INHERITED}
            yield from _rows(found[path[0]], path[1:], above | short)


def _replies(record: Object) -> Iterator[tuple[str, Object]]:
    """The records of the same kind that are listed somewhere within one, each with the key that it lies under."""
    for name, inner in record.items() if len(record) > 2 else ():
        if inner and isinstance(inner, dict | list):
            yield from ((name, reply) for reply in _alike(inner, record, name, False))


def _alike(value: Object | list[Any], record: Object, name: str, listed: bool) -> Iterator[Object]:
    """A post that is only quoted, or passed on, is in no list."""
    if isinstance(value, list):
        for item in _objects(value):
            yield from _alike(item, record, name, True)
    elif listed and len((keys := value.keys() | {name}) & record.keys()) >= ALIKE * len(keys | record.keys()):
        yield value
    else:
        for inner in value.values():
            if inner and isinstance(inner, dict | list):
                yield from _alike(inner, record, name, listed)


def _with_inherited(row: NamedCells, above: NamedCells) -> NamedCells:
    """A record that has a date keeps it: the date above it is that of its thread, or of the export."""
    dates = _date_names(tuple(above.items()))
    undated = dates and not _has_date(row)
    inherited = {
        name if name in dates else f"parent.{name}": cell
        for name, cell in above.items()
        if undated or name not in dates
    }
    return row | inherited


def _has_date(value: Object) -> bool:
    """Only a cell with a year's worth of digits is looked at, as this is asked of every record."""
    cells = ((name, str(cell)) for name, cell in value.items() if isinstance(cell, str | int | float))
    columns = {name: [cell] for name, cell in cells if len(cell) < 50 and re.search(r"\d{4}|\d/\d", cell)}
    return bool(columns) and _is_dated(columns)


@lru_cache(1)
def _date_names(cells: tuple[tuple[str, str], ...]) -> set[str]:
    columns = {name: [cell] for name, cell in cells}
    return {*date_columns(columns), *columns_of_dates(columns)}


def _flat(value: Object, pieces: bool = True) -> NamedCells:
    """{"meta": {"year": 1850}} has the column meta.year."""
    cells = {}
    for name, inner in value.items():
        if isinstance(inner, dict):
            if not _is_index(inner) or len(inner) <= 20:
                cells.update({f"{name}.{key}": cell for key, cell in _flat(inner, pieces).items()})
            continue
        joined = _joined(inner) if pieces and isinstance(inner, list) else None
        cell = (as_text(inner) if joined is None else joined).strip()
        # Half of an emoji, as in a tweet that was cut short, cannot be saved as UTF-8.
        cells[name.strip()] = cell if cell.isascii() else cell.encode(errors="replace").decode()
    return cells


def _joined(pieces: list[Any]) -> str | None:
    """A text that is kept in pieces, such as runs of bold and plain, or paragraphs. None for any other list."""
    first = next((piece for piece in pieces if isinstance(piece, dict)), None)
    if first is None or not any(_piece(piece) for piece in pieces if isinstance(piece, dict)):
        return None
    if _has_date(first):
        return None
    texts = list(map(_piece, pieces))
    inline = any(isinstance(piece, str) for piece in pieces) or any(text != text.strip() for text in texts)
    return ("" if inline else "\n").join(texts)


def _piece(piece: Any) -> str:
    if isinstance(piece, list):
        return _joined(piece) or "\n".join(map(_piece, piece))
    if isinstance(piece, dict):
        texts = (
            inner
            for name, inner in piece.items()
            if fold(name) in TEXT_NAMES or name in ("children", "parts")
        )
        return next(filter(None, map(_piece, texts)), "")
    return piece if isinstance(piece, str) else ""
