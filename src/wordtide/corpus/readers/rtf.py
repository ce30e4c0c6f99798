"""The text of a Rich Text file, in which news databases often deliver their articles."""

import re

from striprtf.striprtf import rtf_to_text

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import ReadOptions
from wordtide.errors import UserError


def read_document(entry: Entry, options: ReadOptions) -> Document:
    """The file's paragraphs and tables."""
    source = entry.read(MARKUP_BYTES).decode("cp1252", "replace")  # RTF escapes all else
    if not source.lstrip().startswith("{\\rtf"):
        raise UserError("damaged or unreadable file: it is not Rich Text")
    text = rtf_to_text(source, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # The library ends each cell of a table with a bar.
    return Document(Record(entry.id, entry.id), re.sub(r"\|(?=\S)|\|$", "\t", text, flags=re.MULTILINE))
