"""The visible text of a web page, without its navigation."""

import re
from contextlib import suppress

from lxml import etree

from wordtide.corpus.cleaning.markup import INLINE
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.readers.markup import Element, drop, one_line, refusal, running_text
from wordtide.corpus.readers.records.articles import is_date_line
from wordtide.corpus.tokens.hyphens import BREAK_SIGNS, HYPHENS
from wordtide.files.text import decode

UNSEEN = "head script style noscript template nav svg iframe select button rt rp"
DATES = ("article:published_time", "citation_date", "citation_publication_date", "dc.date", "date")
_SOURCE_LINE_END = re.compile(rf"(?<![{HYPHENS}{BREAK_SIGNS}\r])\r?\n")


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
    _unwrap_paragraphs(root)
    return Document(record, _as_download(root) or _text(root))


def _text(element: Element) -> str:
    return running_text(element, sorted(INLINE))


def _unwrap_paragraphs(root: Element) -> None:
    """A line end in a paragraph's source is a space, as in a browser. One after a hyphen may still part a word."""
    for element in root.xpath("//p/descendant-or-self::*"):
        for part in ("text", "tail"):
            if "\n" in (text := getattr(element, part) or ""):
                with suppress(ValueError):  # lxml reads control characters, but will not write them
                    setattr(element, part, _SOURCE_LINE_END.sub(" ", text))


def _as_download(root: Element) -> str:
    """A page of several <article>s, each dated in its <header>, in the form that `records.articles` divides."""
    found = root.xpath("//article[not(ancestor::article)]")
    dates = [_date_in(article.find("header")) for article in found]
    if len(found) < 2 or not all(dates):
        return ""
    pieces = []
    for number, (article, date) in enumerate(zip(found, dates, strict=True), 1):
        title = one_line(next(article.find("header").iter("h1", "h2", "h3"), None))
        drop(article.iterchildren("header", "footer", "aside"))
        pieces += [
            f"{number} of {len(found)} DOCUMENTS",
            f"Title: {title}",
            f"Date: {date}",
            "Body",
            _text(article),
        ]
    return "\n\n".join(pieces)


def _date_in(header: Element | None) -> str:
    if header is None:
        return ""
    # Commas part the date from the section and the page, but may also stand within it.
    lines = [" ".join(line.split()) for line in header.itertext()]
    written = [
        *header.xpath(".//time/@datetime"),
        *(part for line in lines for part in (*line.split(", "), line)),
    ]
    return next((str(text) for text in written if is_date_line(text)), "")
