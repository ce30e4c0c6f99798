"""Tags and entities in what should be plain text.

An HTML parser would take `a<b and c>d`, or an editor's `<supplied>` word, for a tag. So a tag must show that it
is one: it is closed, has attributes with values, or is one of HTML's that need no closing.
"""

import html
import re
from html.entities import html5

from wordtide.corpus.cleaning.sieve import Sieve

# Words run on across these elements, and across no other.
INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del"),
    *("dfn", "em", "font", "hi", "i", "inf", "ins", "kbd", "mark", "nobr"),
    *("q", "ruby", "s", "small", "span", "strike", "strong", "sub", "sup", "time"),
    *("tt", "u", "var", "wbr"),
}
UNCLOSED = {
    *("p", "br", "hr", "li", "dd", "dt", "td", "th", "tr", "div"),
    *("img", "wbr", "html", "body", "pb", "lb"),
}
PROSE = (
    INLINE
    | UNCLOSED
    | {
        *("text", "content", "headline", "head", "l", "h", "h1", "h2", "h3", "h4"),
        *("h5", "h6", "blockquote", "speech"),
    }
)
HEADER_FIELDS = {"id", "file", "filename", "docno", "year", "date", "title", "author", "source", "url"}
MOST_ESCAPINGS = 3  # as in `&amp;amp;lt;`, from passing through several programs

_NAME = r"[A-Za-z][\w:.-]{0,40}+"
_ATTRIBUTE = rf"""({_NAME})\s*=\s*("[^"<]{{0,5000}}"|'[^'<]{{0,5000}}'|[^\s<>"']++|"+[^"<>]*+"+)"""
_TAG = re.compile(
    rf"<(?:(?P<closing>/)?(?P<name>{_NAME})"
    rf"""(?P<attributes>(?:\s+{_NAME})*?\s*=(?:"[^"<]*+"|[^<>]){{0,5000}}+)?\s*+(?P<empty>/)?>"""
    r"|!--(?:(?!<!--).){0,20000}?-->|!\[CDATA\[|[!?](?:doctype|xml)[^<>]{0,500}>"
    r"|(?-i:(?<![^\n]<)[A-Z] [^a-z<>\n]{1,80}>(?=\s*$)))",  # a line in COCOA's style, as in the Helsinki Corpus
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_CLOSING = re.compile(rf"</({_NAME})\s*>")
_UNSEEN = re.compile(r"<(script|style)\b[^<>]*>(?:(?!<\1).)*?</\1\s*>", re.DOTALL | re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,30};|(?:amp|nbsp|quot)\b)")
_HEADER_PART = re.compile(
    rf"[\s\ufeff]*+(?:<(?P<field>{_NAME})>(?P<value>[^<]{{0,2000}})</(?P=field)>"
    rf"|<[/?]?(?P<name>{_NAME})(?P<attributes>[^<>]{{0,2000}})>(?=[ \t\r]*[\n<]))"
)


def without_markup(text: str, sieve: Sieve) -> str:
    """The text without any header of tags, its other tags, scripts and styles, and with its entities spelt out."""

    def spelt(entity: re.Match[str]) -> str:
        if entity[0].endswith(";") and entity[0][1] != "#" and entity[0][1:] not in html5:
            return entity[0]
        sieve.tally("markup", entity[0])
        return html.unescape(entity[0])

    if "<" in text:
        text = _without_tags(sieve.cut("markup", text, [(0, header(text)[1])]), sieve)
    for _ in range(MOST_ESCAPINGS):
        before, text = text, _ENTITY.sub(spelt, text) if "&" in text else text
        if text == before:
            return before
        if text.count("<") > before.count("<"):
            text = _without_tags(text, sieve)
    return text


def header(text: str) -> tuple[dict[str, str], int]:
    """The fields of tags that open a text, as in `<year>1712</year>` or `<doc year="1712">`, and where they end."""
    fields: dict[str, str] = {}
    at = end = 0
    while part := _HEADER_PART.match(text, at):
        name = (part["field"] or part["name"]).lower()
        if name in ("doc", "document", "text") and part["attributes"]:
            pairs = re.findall(_ATTRIBUTE, part["attributes"])
            fields |= {key.lower(): html.unescape(value.strip("\"'")) for key, value in pairs}
        if name in fields or (name in PROSE and (part["field"] or name not in ("html", "head"))):
            break
        if part["field"]:
            fields[name], end = html.unescape(" ".join(part["value"].split())), part.end()
        at = part.end()
    # With nothing after them, the fields are the text.
    is_header = (
        HEADER_FIELDS.intersection(fields) and re.sub(r"<[^<>]*>", "", text[end : end + 20_000]).strip()
    )
    return (fields, end) if is_header else ({}, 0)


def _without_tags(text: str, sieve: Sieve) -> str:
    closed = {name.lower() for name in _CLOSING.findall(text)}
    if closed & {"script", "style"}:
        text = sieve.cut("markup", text, [unseen.span() for unseen in _UNSEEN.finditer(text)])

    def gap(tag: re.Match[str]) -> str:
        name = (tag["name"] or "").lower()
        valued = tag["attributes"] and re.search(r"""\w=[^\s=]|=\s*["']""", tag["attributes"])
        if name and not (
            valued or tag["empty"] or (not tag["attributes"] and (name in closed or name in UNCLOSED))
        ):
            return tag[0]
        sieve.tally("markup", tag[0])
        return "" if name in INLINE else "\n"

    return _TAG.sub(gap, text)
