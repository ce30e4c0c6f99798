"""One plain text that is too long to hold, a piece at a time."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

from wordtide.corpus import limits
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.model import Document, DocumentColumns, Source
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.readers import text
from wordtide.errors import UserError
from wordtide.files.lines import open_lines

PIECE_LETTERS = 1 << 21  # a long book: enough for every rule that judges by the text around
ENDS = (
    "\n\n",
    "\r\n\r\n",
    ".\n",
    ".\r\n",
    ". ",
    " ",
    "\n",
)  # of a piece, the least likely to part anything first
ENDING_BYTES = 1 << 16  # which, with its beginning, tell a text from a file of records


def read_in_pieces(source: Source, options: ReadOptions) -> Iterator[DocumentColumns]:
    """Each piece as if it were the document. Raises a UserError if the file cannot be read this way."""
    limits.check_size(source.size)
    with open(source.path, "rb") as stream:
        stream.seek(-min(ENDING_BYTES, source.size), io.SEEK_END)
        ending = stream.read()
        stream.seek(0)
        opened, head, encoding = open_lines(stream, options.encoding, "", longest_line=source.size)
        outline = (head[:PIECE_LETTERS] + ending.decode(encoding, "replace")).encode()
        del head
        entry = Entry(source.id, len(outline), lambda: io.BytesIO(outline))
        first = next(text.read(entry, options._replace(encoding=None)))
        if options.split or not isinstance(first, Document):
            raise UserError("it holds many documents")
        record = replace(first.record, encoding=encoding)
        yield from (DocumentColumns.of(Document(record, piece)) for piece in _pieces(opened))


def _pieces(opened: TextIO) -> Iterator[str]:
    held = opened.read(PIECE_LETTERS)
    while more := opened.read(PIECE_LETTERS):
        cuts = (at + len(end) for end in ENDS if (at := held.rfind(end, len(held) // 2)) >= 0)
        if not (cut := next(cuts, 0)):
            raise UserError("it has nowhere to be cut")
        yield held[:cut]
        held = held[cut:] + more
    yield held
