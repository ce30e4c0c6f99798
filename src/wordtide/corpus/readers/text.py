"""A document a file: plain text, HTML, DOCX or PDF."""

from codecs import BOM_UTF8
from importlib import import_module

from wordtide.corpus.cleaning.markdown import SUFFIXES as MARKDOWN
from wordtide.corpus.cleaning.markdown import front_matter
from wordtide.corpus.cleaning.markup import header
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.finding.filenames import suffix
from wordtide.corpus.limits import DOCUMENT_BYTES
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.records.divide import divided
from wordtide.files.text import decode, require_text

_READERS = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".rtf": "rtf",
    **dict.fromkeys((".html", ".htm", ".xhtml", ".xml"), "html"),
}


def read(entry: Entry, options: ReadOptions) -> Read:
    """A file's documents. One that opens with front matter or a header of tags has its fields as its metadata."""
    for found in divided(read_document(entry, options), options):
        if isinstance(found, Document) and isinstance(found.content, str):
            is_markdown = entry.id.lower().endswith(MARKDOWN)
            fields = front_matter(found.content) if is_markdown else {}
            found.record.metadata = (fields or header(found.content)[0]) | found.record.metadata
        yield found


def read_document(entry: Entry, options: ReadOptions) -> Document:
    """A file's whole text, by the reader that its extension calls for."""
    if reader := _READERS.get(suffix(entry.id)):
        document: Document = import_module(f"wordtide.corpus.readers.{reader}").read_document(entry, options)
        return document
    data = entry.read()
    text, encoding = decode(data, options.encoding)
    utf8 = data.removeprefix(BOM_UTF8) if encoding == "utf-8" and "\ufffd" not in text else b""
    return Document(Record(entry.id, entry.id, encoding=encoding), require_text(text), utf8)


def read_text(entry: Entry, options: ReadOptions, limit: int = DOCUMENT_BYTES) -> tuple[str, str]:
    """A plain file's text, and the encoding that it was read in."""
    text, encoding = decode(entry.read(limit), options.encoding)
    return require_text(text), encoding
