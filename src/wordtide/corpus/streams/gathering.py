"""Gathers documents into blocks, since each later step has a cost for a call as well as for a word."""

from collections.abc import Iterable, Iterator
from itertools import chain

from wordtide.corpus.model import DocumentColumns, Records, Skipped
from wordtide.files import arrow, cells

BLOCK_BYTES = 1 << 20
BYTES_A_TOKEN = 100  # with its annotation, as Python holds it


def gathered(found: Iterable[DocumentColumns | Skipped]) -> Iterator[DocumentColumns | Skipped]:
    """The same documents in order, in blocks of one kind. A block of plain texts has them as `Texts`."""
    group: list[DocumentColumns] = []
    total = 0
    for item in found:
        if isinstance(item, Skipped):
            yield item
        elif item.contents:
            if group and _kind(item) is not _kind(group[0]):
                yield _joined(group)
                group, total = [], 0
            group.append(item)
            if (total := total + _size(item)) >= BLOCK_BYTES:
                yield _joined(group)
                group, total = [], 0
    if group:
        yield _joined(group)


def _kind(documents: DocumentColumns) -> type:
    return arrow.Texts if isinstance(documents.contents, arrow.Texts) else type(documents.contents[0])


def _size(documents: DocumentColumns) -> int:
    if isinstance(documents.contents, arrow.Texts):
        return len(cells.utf8(documents.contents)[1])
    return sum(len(c) if isinstance(c, str) else BYTES_A_TOKEN * len(c.forms) for c in documents.contents)


def _joined(group: list[DocumentColumns]) -> DocumentColumns:
    records = Records.joined([each.records for each in group])
    contents = cells.joined([each.contents for each in group])  # type: ignore[misc]
    if _kind(group[0]) is str:
        known = chain.from_iterable(each.utf8 for each in group)
        utf8 = [data or text.encode(errors="replace") for data, text in zip(known, contents, strict=True)]
        contents = arrow.Texts(arrow.of_utf8(utf8), list(contents))
    return DocumentColumns(records, contents)
