"""From rows, however a file holds them, to documents: one column is the text, and the others describe it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice
from typing import Any, NamedTuple

from wordtide.corpus.model import TEXT_FROM, DocumentColumns, Records, Skipped
from wordtide.corpus.read import Read, ReadOptions
from wordtide.errors import suggest
from wordtide.files.delimited import Row
from wordtide.files.grids import split_header
from wordtide.files.names import fold, match_name
from wordtide.phrasing import listing, quoted

ROWS_AT_ONCE = 100  # the first so many also show which column is the text
# AB is the abstract in the Web of Science and in RIS.
TEXT_NAMES = {
    "text",
    "texts",
    "body",
    "content",
    "contents",
    "fulltext",
    "selftext",
    "transcript",
    "speech",
    "abstract",
    "ab",
}

NamedCells = dict[str, str]
CellsByColumn = dict[str, list[str]]
Named = tuple[int, NamedCells | str]  # a row's number, and its cells by name or what is wrong with it


class RowBlock(NamedTuple):
    """Some rows of a table, a column at a time, and the damaged ones among them."""

    numbers: list[int]
    columns: CellsByColumn
    damaged: list[tuple[int, str]]


def under_header(rows: Iterable[Row], expect: Sequence[str]) -> Iterator[RowBlock]:
    """Rows of cells, below a header that `expect` helps to find."""
    names, body = split_header(rows, expect)
    names = [
        f"{name or 'column'} {place}" if not name or name in names[: place - 1] else name
        for place, name in enumerate(names, 1)
    ]

    def by_place(rows: list[list[str]]) -> CellsByColumn:
        columns = zip(*rows, strict=True)
        return {name: list(map(str.strip, cells)) for name, cells in zip(names, columns, strict=False)}

    return _in_parts(body, by_place)


def named_parts(rows: Iterable[Named]) -> Iterator[RowBlock]:
    """Rows whose cells have names."""
    return _in_parts(iter(rows), by_name)


def by_name(rows: list[NamedCells]) -> CellsByColumn:
    """Rows as columns."""
    return {name: [row.get(name, "") for row in rows] for name in dict.fromkeys(chain.from_iterable(rows))}


def _in_parts(
    rows: Iterator[tuple[int, Any]], as_columns: Callable[[list[Any]], CellsByColumn]
) -> Iterator[RowBlock]:
    while True:
        part: list[tuple[int, Any]] = []
        try:
            part.extend(islice(rows, ROWS_AT_ONCE))
        finally:  # the rows before any damage to the file are sound
            if part:
                sound = [row for row in part if not isinstance(row[1], str)]
                damaged = [row for row in part if isinstance(row[1], str)] if len(sound) < len(part) else []
                yield RowBlock(
                    [number for number, _ in sound], as_columns([cells for _, cells in sound]), damaged
                )
        if not part:
            return


def documents(parts: Iterator[RowBlock], place: str, file: str, encoding: str, options: ReadOptions) -> Read:
    """A document for each row. It is called after `place` and its number, unless a table gives it an id."""
    sample = next(parts, RowBlock([], {}, []))
    if not sample.numbers:
        why = "damaged table: in row {}, {}".format(*sample.damaged[0]) if sample.damaged else "no rows"
        yield Skipped(place, why)
        return
    names = list(sample.columns)
    texts = [match_name(name, names) for name in options.text] or [_likely_text(sample.columns)]
    if None in texts:
        wanted = options.text[texts.index(None)] if options.text else ""
        advice = (
            f"there is no '{wanted}'. {suggest(wanted, names)}"
            if wanted
            else f"the columns are {listing(names, 20)}. Name one with corpus.text"
        )
        yield Skipped(place, f"no text column: {advice}")
        return
    id = next((name for name in names if name.lower() == "id" and options.format == "table"), "")
    if 2 * sum("; " in cell for cell in sample.columns.get(id, ())) > len(sample.numbers):
        id = ""  # lists of keywords, which the Web of Science calls ID
    for numbers, columns, damaged in chain([sample], parts):
        yield from (Skipped(f"{place}#{number}", f"damaged row: {why}") for number, why in damaged)
        count = len(numbers)
        blank = [""] * count
        contents = list(
            map("\n\n".join, zip(*[columns.pop(str(name), blank) for name in texts], strict=True))
        )
        if options.text and list(options.text) != ["text"]:
            columns.pop(TEXT_FROM, None)
        elif not options.text:
            columns[TEXT_FROM] = [f"the column {quoted(str(texts[0]))}"] * count
        ids = [
            own or f"{place}#{number}" for own, number in zip(columns.get(id, blank), numbers, strict=True)
        ]
        yield DocumentColumns(
            Records(ids, [file] * count, blank, [encoding] * count, columns), contents, [b""] * count
        )


def is_structure(cell: str) -> bool:
    """Whether a cell is a list of objects or of lists, written out as JSON."""
    return cell.startswith(("[{", "[["))


def _likely_text(columns: CellsByColumn) -> str | None:
    """The longest column that is named as text, or else the longest that reads like sentences."""
    size = {name: sum(map(len, filterfalse(is_structure, cells))) for name, cells in columns.items()}
    named = [name for name in columns if fold(name) in TEXT_NAMES and size[name]]
    longest = max(size, key=size.__getitem__, default="")
    # A column of references or addresses may be longer than the text, but a summary called `body` is far shorter.
    if named and 5 * max(size[name] for name in named) > size[longest]:
        return max(named, key=size.__getitem__)
    cells = columns.get(longest, [""])
    letters = "".join(cell[:500] for cell in cells)
    wordy = letters.count(" ") >= 2 * len(cells) or len(letters.encode(errors="replace")) > 2 * len(letters)
    return longest if wordy else max(named, key=size.__getitem__, default=None)
