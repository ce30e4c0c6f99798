"""PAGE XML, which Transkribus, eScriptorium and OCR-D write. A document is a file."""

import re

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.markup import Element, any_namespace, local_name, parse_xml
from wordtide.errors import UserError

REGIONS = any_namespace("TextRegion TableCell")
# The types of region that belong to the page and not to the text. Transkribus gives them under `custom`.
_OF_THE_PAGE = re.compile(r"(?:^|\btype:)(?:header|footer|page-number|catch-word|signature-mark)\b")


def read(entry: Entry, options: ReadOptions) -> Read:
    """The text of the page's regions in their reading order, a line of print to a line."""
    root = parse_xml(entry.read(MARKUP_BYTES))
    if local_name(root) != "PcGts":
        raise UserError(f"not a page in PAGE XML: it starts with <{local_name(root)}>")
    order = [id for group in root.iter("{*}ReadingOrder") for id in _reading_order(group)]
    place, texts = {id: at for at, id in enumerate(order)}, []

    def place_of(region: Element) -> int:
        ids = (each.get("id") for each in (region, *region.iterancestors()))
        return next((place[id] for id in ids if id in place), len(order))

    for region in sorted(root.iter(*REGIONS), key=place_of):
        text = _text(region)
        is_of_the_page = _OF_THE_PAGE.search(f"{region.get('type', '')} {region.get('custom', '')}")
        if text and is_of_the_page and options.sieve.removes("running_heads"):
            options.sieve.tally("running_heads", text)
        elif text:
            texts.append(text)
    yield Document(Record(entry.id, entry.id), "\n".join(texts))


def _index(element: Element) -> int:
    return int(index) if (index := element.get("index", "")).isdecimal() else 0


def _reading_order(group: Element) -> list[str]:
    inner = [name for member in sorted(group, key=_index) for name in _reading_order(member)]
    return [own, *inner] if (own := group.get("regionRef")) else inner


def _text(region: Element) -> str:
    """Regions, lines and words may each give the same text. Lines are the ones that people correct."""
    lines = [
        _reading(line) or " ".join(map(_reading, line.iterfind("{*}Word")))
        for line in sorted(region.iterfind("{*}TextLine"), key=_index)
    ]
    has_regions = next(region.iterdescendants(*REGIONS), None) is not None
    return "\n".join(filter(None, lines)).strip() or ("" if has_regions else _reading(region))


def _reading(element: Element) -> str:
    """Of several readings, that with the lowest index is the main one."""
    main = min(element.iterfind("{*}TextEquiv"), key=_index, default=None)
    return (
        "" if main is None else (main.findtext("{*}Unicode") or main.findtext("{*}PlainText") or "").strip()
    )
