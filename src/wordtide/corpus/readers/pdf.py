"""The text layer of a PDF."""

import pypdfium2

from wordtide.corpus.cleaning.running_heads import pages_without_heads
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import ReadOptions
from wordtide.errors import UserError


def read_document(entry: Entry, options: ReadOptions) -> Document:
    """The text of all pages, without their running heads."""
    pages = []
    try:
        with pypdfium2.PdfDocument(entry.read()) as pdf:
            for page in pdf:
                pages.append(page.get_textpage().get_text_range())
                page.close()
    except pypdfium2.PdfiumError as error:
        raise UserError(f"damaged or unreadable file: {error}") from None
    if options.sieve.removes("running_heads"):
        pages = pages_without_heads(pages, options.sieve)
    # PDFium puts one of these two marks for a hyphen at a line's end.
    text = "\n".join(pages).replace("\ufffe", "-\n").replace("\x02", "-\n")
    if not text.strip():
        raise UserError("a PDF with no text layer: it needs optical character recognition (OCR) first")
    return Document(Record(entry.id, entry.id), text)
