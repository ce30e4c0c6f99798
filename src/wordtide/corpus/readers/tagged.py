"""What the readers of one token a line share."""

from collections.abc import Iterator
from contextlib import contextmanager

from wordtide.corpus.archives import Entry
from wordtide.corpus.limits import DOCUMENT_TOKENS
from wordtide.corpus.model import Tagged
from wordtide.corpus.read import ReadOptions
from wordtide.errors import UserError
from wordtide.files.lines import open_lines


@contextmanager
def lines_of(entry: Entry, options: ReadOptions) -> Iterator[tuple[Iterator[str], str]]:
    """A file's lines, and their encoding."""
    with entry.open() as stream:
        lines = open_lines(stream, options.encoding)
        yield iter(lines.text), lines.encoding


def check_tokens(document: Tagged) -> None:
    if len(document.forms) > DOCUMENT_TOKENS:
        raise UserError(f"too large: the limit for one annotated document is {DOCUMENT_TOKENS:,} tokens")
