"""A document a file: plain text, HTML, DOCX or PDF."""

from importlib import import_module

from wordtide.corpus.archives import Entry
from wordtide.corpus.filenames import suffix
from wordtide.corpus.limits import DOCUMENT_BYTES
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import Read, ReadOptions
from wordtide.errors import UserError
from wordtide.files.text import decode

_READERS = {".pdf": "pdf", ".docx": "docx", **dict.fromkeys((".html", ".htm", ".xhtml", ".xml"), "html")}


def read(entry: Entry, options: ReadOptions) -> Read:
    yield read_document(entry, options)


def read_document(entry: Entry, options: ReadOptions) -> Document:
    if reader := _READERS.get(suffix(entry.id)):
        document: Document = import_module(f"wordtide.corpus.readers.{reader}").read_document(entry, options)
        return document
    text, encoding = read_text(entry, options)
    return Document(Record(entry.id, entry.id, encoding=encoding), text)


def read_text(entry: Entry, options: ReadOptions, limit: int = DOCUMENT_BYTES) -> tuple[str, str]:
    data = entry.read(limit)
    text, encoding = decode(data, options.encoding)
    if text.count("\0", 0, 1000) > 1 or data.startswith((b"%PDF-", b"PK\3\4", b"{\\rtf")):
        raise UserError(
            "not plain text: if it is UTF-16 with no byte-order mark, set corpus.encoding: utf-16-le"
        )
    return text, encoding
