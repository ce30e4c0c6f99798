"""What the readers of a corpus's own tokens share."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import DOCUMENT_TOKENS
from wordtide.corpus.model import Tagged
from wordtide.corpus.read import ReadOptions
from wordtide.errors import UserError
from wordtide.files.lines import TextStream, open_lines

T = TypeVar("T")
SAMPLE_LETTERS = 20_000  # some hundreds of tokens, which show a file's columns
# Punctuation as treebanks write it, where the sign itself has another use.
SIGNS = {
    **{"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"},
    **{"<paren>": "(", "<$$paren>": ")", "<bracket>": "[", "<$$bracket>": "]", "<slash>": "/"},
}


@contextmanager
def lines_of(entry: Entry, options: ReadOptions, newline: str | None = None) -> Iterator[TextStream]:
    """The file as a stream of text."""
    with entry.open() as stream:
        yield open_lines(stream, options.encoding, newline)


def blocks(lines: TextStream) -> Iterator[str]:
    """Whole lines, about a megabyte at a time, each with its line end before it and not after."""
    while block := lines.text.read(1 << 20):
        yield "\n" + (block + lines.text.readline()).removesuffix("\n")


def numbered(documents: Iterator[T]) -> Iterator[tuple[int, T]]:
    """A file's documents with their numbers from 1, or with 0 if there is only the one."""
    first = list(islice(documents, 2))
    return enumerate(chain(first, documents), len(first) - 1)


def check_tokens(document: Tagged) -> None:
    """Raises a UserError once a document is past the limit."""
    if len(document.forms) > DOCUMENT_TOKENS:
        raise UserError(f"too large: the limit for one annotated document is {DOCUMENT_TOKENS:,} tokens")
