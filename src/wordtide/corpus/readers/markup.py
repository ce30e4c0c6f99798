"""What the readers of XML and HTML share: safe parsing, and running text from a tree."""

import re
from collections.abc import Iterable
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from wordtide.errors import UserError

Element: TypeAlias = etree._Element
XML = "{http://www.w3.org/XML/1998/namespace}"


def parse_xml(data: bytes) -> Element:
    """No entity, DTD or schema is fetched, and libxml2's limits on depth and expansion stay on."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        root = etree.fromstring(data.lstrip(b" \r\n\t") if data[1:2] != b"\0" else data, parser)
    except etree.XMLSyntaxError as error:
        raise refusal(error.msg) from None
    if root.getroottree().docinfo.doctype:
        _spell_out_entities(root)
    return root


def refusal(message: str) -> UserError:
    """The parser's message in a user's terms."""
    if "depth" in message.lower():
        return UserError("nested too deep: the limit is 256 elements within one another")
    if "XML_PARSE_HUGE" in message:
        return UserError("too large: the limit for text with no markup in it is 10 MB")
    return UserError(f"damaged markup: {message.strip()}")


def _spell_out_entities(root: Element) -> None:
    """Entities that stand for plain text in the file's own DTD, and those that HTML also has."""
    dtd = root.getroottree().docinfo.internalDTD
    declared = {entity.name: entity.content for entity in dtd.iterentities()} if dtd is not None else {}
    for entity in root.iter(etree.Entity):
        text = declared.get(entity.name, html5.get(f"{entity.name};"))
        if text is None or len(text) > 1000 or re.search(r"&\w+;|<\w", text):
            raise UserError(f"an entity that is not plain text in the file itself: &{entity.name};")
        entity.tail = text + (entity.tail or "")
    etree.strip_elements(root, etree.Entity, with_tail=False)


def any_namespace(names: str) -> list[str]:
    """Patterns for these tags, which have spaces between them, in any namespace or none."""
    return [f"{{*}}{name}" for name in names.split()]


def local_name(element: Element) -> str:
    """The element's tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def drop(elements: Iterable[Element]) -> None:
    """Empties elements. The text after each one stays."""
    for element in list(elements):
        element.clear(keep_tail=True)


def running_text(element: Element, inline: list[str]) -> str:
    """The text under an element, which is changed. Words run on across `inline` tags, and across no other."""
    etree.strip_tags(element, *inline)
    return "\n".join(element.itertext())


def one_line(element: Element | None) -> str:
    """All the text under an element, with single spaces."""
    return "" if element is None else " ".join("".join(element.itertext()).split())
