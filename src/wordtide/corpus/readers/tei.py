"""TEI: each work's text without its header, and the date of the work itself."""

import re
from collections.abc import Iterable

from lxml import etree

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.markup import (
    Element,
    any_namespace,
    drop,
    local_name,
    one_line,
    parse_xml,
    running_text,
)
from wordtide.errors import UserError
from wordtide.files.dates import read_date

XML = "{http://www.w3.org/XML/1998/namespace}"
NOT_THE_AUTHORS = any_namespace("fw figDesc gap desc")  # running heads, and the encoder's descriptions
WITHIN_WORDS = any_namespace(
    "hi emph g c seg choice orig reg sic corr abbr expan ex am supplied unclear damage add del subst app lem "
    "rdg name persName placeName rs foreign term title ref anchor ptr"
)
JOIN = "\uf8f0"  # stands for a break inside a word until the space around it is gone

# Where the work's own date may be, the best first. The header's other dates are the digital edition's.
DATES = (
    "{*}teiHeader/{*}profileDesc/{*}creation//{*}date",
    "{*}teiHeader//{*}origDate",
    "{*}teiHeader//{*}correspAction[@type='sent']/{*}date",
    "{*}teiHeader//{*}sourceDesc//*[@type='firstEdition']//{*}date",
    "{*}teiHeader//{*}sourceDesc//{*}date[@type='firstPublication']",
    "{*}standOff//{*}event[@type]",
    "{*}teiHeader//{*}setting/{*}date",
    "{*}teiHeader//{*}sourceDesc//{*}date",
    "{*}teiHeader/{*}profileDesc/{*}creation",
    "{*}text/{*}front//{*}docDate",
)
_NOT_THE_WORKS = re.compile("digit|electr|online|access|download|birth|death", re.IGNORECASE)


def read(entry: Entry, options: ReadOptions) -> Read:
    root = parse_xml(entry.read(MARKUP_BYTES))
    works = [work for work in root.iter(*any_namespace("TEI TEI.2")) if work.find("{*}text") is not None]
    if not works:
        raise UserError("not a TEI text: there is no <text> in a <TEI>")
    for number, work in enumerate(works, 1):
        id = entry.id if len(works) == 1 else f"{entry.id}#{work.get(f'{XML}id', number)}"
        record = Record(id, entry.id, _date(work), _metadata(work))
        yield Document(record, _content(work.find("{*}text")))


def _metadata(work: Element) -> dict[str, str]:
    statement = "{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}"
    found = {name: one_line(work.find(statement + name)) for name in ("title", "author")}
    language = work.find("{*}teiHeader//{*}language[@ident]")
    found["language"] = work.get(f"{XML}lang", "") if language is None else language.get("ident")
    for element in work.iterfind("{*}teiHeader//{*}textDesc/*[@key]"):
        found[local_name(element)] = element.get("key")
    return {name: value for name, value in found.items() if value}


def _date(work: Element) -> str:
    """The earliest date in the best place that has any."""
    unreadable = ""
    for place in DATES:
        written = [_written(element) for element in work.iterfind(place) if _dates_the_work(element)]
        if dated := [(readings[0], text) for text in written if (readings := read_date(text))]:
            return min(dated)[1]
        unreadable = unreadable or next(filter(None, written), "")
    return unreadable


def _dates_the_work(element: Element) -> bool:
    return not any(
        local_name(around) in ("author", "editor", "person", "respStmt", "seriesStmt", "note")
        or _NOT_THE_WORKS.search(around.get("type", ""))
        for around in (element, *element.iterancestors())
    )


def _written(element: Element) -> str:
    ends = [element.get(a) or element.get(b) for a, b in (("from", "notBefore"), ("to", "notAfter"))]
    exact = element.get("when") or element.get("when-iso") or element.get("value")
    return exact or (" to ".join(ends) if all(ends) else one_line(element) or ends[0] or ends[1] or "")


def _content(text: Element) -> str | Tagged:
    drop(text.iter(*NOT_THE_AUTHORS, "{*}del"))
    drop(_alternatives(text))
    drop(note for note in text.iter("{*}note") if note.get("type") == "editorial")
    for mark in text.iter(*any_namespace("g lb pb cb")):
        if mark.get("break") == "no" or mark.get("ref", "").startswith("char:EOL"):
            mark.text = JOIN
    if text.find(".//{*}w") is not None:
        tagged = _tagged(text)
        if 2 * sum(1 for _ in text.iter("{*}w", "{*}pc")) > len(tagged.forms):  # not just a few marked words
            return tagged
    return _joined(running_text(text, [*WITHIN_WORDS, "{*}w"]))


def _alternatives(text: Element) -> Iterable[Element]:
    """All but one reading of each choice. Original spellings, corrections and expansions are kept."""
    for choice in list(text.iter(*any_namespace("choice app subst"))):
        choice.text = None
        for reading in choice:
            reading.tail = None
        if len(choice) > 1 and local_name(choice) != "subst":
            kept = next(choice.iterchildren(*any_namespace("orig corr expan lem")), choice[0])
            yield from (reading for reading in choice if reading is not kept)


def _joined(text: str) -> str:
    *broken, last = text.split(JOIN)
    if not broken:
        return text
    starts = [broken[0].rstrip(), *(piece.strip() for piece in broken[1:])]
    return "".join(piece.rstrip("-¬\xad") for piece in starts) + last.lstrip()


def _tagged(text: Element) -> Tagged:
    """The <w> and <pc> tokens, and any words that stand between them unmarked."""
    tagged = Tagged()
    forms, lemmas, tags = tagged.forms, tagged.lemmas, tagged.tags
    namespace = str(text.tag).removesuffix("text")
    tokens = {namespace + name for name in ("w", "pc", "c")}
    walk = etree.iterwalk(text, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            loose = element.tail if element is not text else None
        elif element.tag in tokens:
            loose, form = None, element.text
            if len(element):
                walk.skip_subtree()
                form = _joined("".join(element.itertext()))
            if form and (form := form.strip()):
                get = element.get
                forms.append(form)
                lemmas.append(get("lemma") or get("hw") or "")
                tags.append(get("pos") or _other_tag(element))
        else:
            loose = element.text
            if element.tag == namespace + "s":
                tagged.start_sentence(element.get(f"{XML}id", ""))
        if loose and not loose.isspace():
            for form in re.findall(r"\w+|\S", loose.replace(JOIN, "")):
                forms.append(form)
                lemmas.append("")
                tags.append("")
    return tagged


def _other_tag(token: Element) -> str:
    universal = re.search(r"UPosTag=(\w+)", token.get("msd", ""))
    return universal[1] if universal else (token.get("type") or token.get("ana", "")).lstrip("#")
