"""What the readers of one token a line share."""

from collections.abc import Iterator
from contextlib import contextmanager

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import DOCUMENT_TOKENS
from wordtide.corpus.model import Tagged
from wordtide.corpus.read import ReadOptions
from wordtide.errors import UserError
from wordtide.files.lines import Lines, open_lines


@contextmanager
def lines_of(entry: Entry, options: ReadOptions) -> Iterator[Lines]:
    with entry.open() as stream:
        yield open_lines(stream, options.encoding)


def blocks(lines: Lines) -> Iterator[str]:
    """Whole lines, about a megabyte at a time, each with its line end before it and not after."""
    while block := lines.text.read(1 << 20):
        yield "\n" + (block + lines.text.readline()).removesuffix("\n")


def check_tokens(document: Tagged) -> None:
    if len(document.forms) > DOCUMENT_TOKENS:
        raise UserError(f"too large: the limit for one annotated document is {DOCUMENT_TOKENS:,} tokens")
