"""The visible text of a web page, without its navigation."""

from lxml import etree

from wordtide.corpus.cleaning.markup import INLINE
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.readers.markup import drop, refusal, running_text
from wordtide.files.text import decode

UNSEEN = "head script style noscript template nav svg iframe select button rt rp"
DATES = ("article:published_time", "citation_date", "citation_publication_date", "dc.date", "date")


def read_document(entry: Entry, options: ReadOptions) -> Document:
    """A page's text, with the date that it gives for itself as `page_date`."""
    markup, encoding = decode(entry.read(MARKUP_BYTES), options.encoding)
    record = Record(entry.id, entry.id, encoding=encoding)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode(), parser)
    for error in parser.error_log.filter_from_fatals():  # the parser stopped there
        raise refusal(error.message)
    if root is None:
        return Document(record, "")
    metas = {(meta.get("name") or meta.get("property", "")).lower(): meta for meta in root.iter("meta")}
    # Not a default date, since a page that holds an old text gives the page's own.
    if name := next((name for name in DATES if name in metas), None):
        record.metadata["page_date"] = metas[name].get("content", "").strip()
    drop(root.iter(*UNSEEN.split()))
    etree.strip_tags(root, "rt", "rp")
    return Document(record, running_text(root, sorted(INLINE)))
