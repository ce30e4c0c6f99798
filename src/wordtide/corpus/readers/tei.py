"""TEI: each work's text as its author wrote it or its speakers spoke it, without its header."""

import re
from collections.abc import Iterator

from lxml import etree

from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record, Skipped, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.markup import (
    XML,
    Element,
    any_namespace,
    drop,
    local_name,
    parse_xml,
    running_text,
)
from wordtide.corpus.readers.tei_header import date_of, metadata_of
from wordtide.corpus.tokens.hyphens import BREAK_SIGNS, HYPHENS
from wordtide.errors import UserError

# Running heads, and the encoder's descriptions and registers.
NOT_THE_AUTHORS = any_namespace("fw figDesc gap desc listPlace listOrg listEvent listRelation")
WITHIN_WORDS = any_namespace(
    "hi emph g c seg choice orig reg sic corr abbr expan ex am supplied unclear damage add del subst app lem "
    "rdg rdgGrp name persName placeName rs foreign term title ref anchor ptr w"
)
PREFERRED = any_namespace("orig corr expan ex lem")
INCLUDE = "{http://www.w3.org/2001/XInclude}include"
# Two of Unicode's non-characters mark the printer's breaks until the space around them is gone.
JOIN, LINE_END = "\ufdd0", "\ufdd1"  # inside a word; and where the encoder does not say
_SIGNS = HYPHENS + BREAK_SIGNS
_AFTER_HYPHEN = re.compile(rf"([{_SIGNS}])\s*{LINE_END}[\s{LINE_END}]*")


def read(entry: Entry, options: ReadOptions) -> Read:
    """A document for each <TEI> in the file, and a notice of each file that one would include."""
    root = parse_xml(entry.read(MARKUP_BYTES))
    works = [work for work in root.iter(*any_namespace("TEI TEI.2")) if work.find("{*}text") is not None]
    if not works:
        raise UserError(
            "not a TEI text: there is no <text> in a <TEI>. `corpus.format: text` reads other XML, a file "
            "as one document. Download a database's records as text, HTML, RIS or CSV instead"
        )
    for number, work in enumerate(works, 1):
        id = entry.id if len(works) == 1 else f"{entry.id}#{work.get(f'{XML}id', number)}"
        record, text = Record(id, entry.id, date_of(work), metadata_of(work)), work.find("{*}text")
        for include in text.iter(INCLUDE):
            reason = "text included from another file: <xi:include> is not followed. `xmllint --xinclude` merges it"
            yield Skipped(f"{id}#{include.get('href', '')}", reason)
        yield Document(record, _content(text, options.sieve))


def _content(text: Element, sieve: Sieve) -> str | Tagged:
    drop(text.iter(*NOT_THE_AUTHORS, "{*}del"))
    drop(_alternatives(text))
    drop(note for note in text.iter("{*}note") if note.get("type") == "editorial")
    for kind, element in list(_unspoken(text)):
        is_still_there = text in element.iterancestors()  # it may have gone with one around it
        if sieve.removes(kind) and is_still_there and (words := "".join(element.itertext()).strip()):
            sieve.tally(kind, words)
            drop([element])
    for mark in text.iter(*any_namespace("g lb pb cb gb milestone")):
        if mark.get("break") == "no" or mark.get("ref", "").startswith("char:EOL"):
            mark.text = JOIN
        elif local_name(mark) in ("lb", "pb", "cb"):
            mark.text = "\n\n" if mark.get("break") == "yes" else LINE_END
    if text.find(".//{*}w") is not None:
        tagged = _tagged(text)
        if 2 * sum(1 for _ in text.iter("{*}w", "{*}pc")) > len(tagged.forms):  # not just a few marked words
            return tagged
    for segment in text.iterfind(".//{*}u/{*}seg"):  # in a transcript, these are paragraphs
        segment.tail = " " + (segment.tail or "")
    # A hyphen at the end of a printed line is then one at the end of a line of text, for the tokeniser to judge.
    return _AFTER_HYPHEN.sub("\\1\n", _joined(running_text(text, WITHIN_WORDS))).replace(LINE_END, "")


def _alternatives(text: Element) -> Iterator[Element]:
    """All but one reading of each choice. Original spellings, corrections and expansions are kept."""
    for choice in list(text.iter(*any_namespace("choice app rdgGrp subst"))):
        choice.text = None
        for reading in choice:
            reading.tail = None
        if len(choice) > 1 and local_name(choice) != "subst":
            groups = [group for group in choice.iterfind("{*}rdgGrp") if group.find(".//{*}lem") is not None]
            kept = [
                *choice.iterchildren(*PREFERRED),
                *groups,
                *choice.iterchildren("{*}rdg", "{*}rdgGrp"),
                *choice,
            ]
            yield from (reading for reading in choice if reading is not kept[0])
    for letters in text.iter("{*}ex"):  # they take the place of the mark of abbreviation beside them
        yield from letters.getparent().iterfind("{*}am")


def _unspoken(text: Element) -> Iterator[tuple[str, Element]]:
    """What a play or a transcript has besides speech, by kind. A transcript's notes say what went on."""
    with_utterances = {utterance.getparent() for utterance in text.iter("{*}u")}
    for element in text.iter(*any_namespace("speaker castList listPerson stage note label")):
        name = local_name(element)
        if name in ("speaker", "castList", "listPerson") or element.get("type") == "speaker":
            yield "speakers", element
        elif name == "stage" or (name == "note" and not with_utterances.isdisjoint(element.iterancestors())):
            yield "stage_directions", element


def _joined(text: str) -> str:
    *broken, last = text.split(JOIN)
    if not broken:
        return text
    space = " \t\r\n" + LINE_END
    starts = [broken[0].rstrip(space), *(piece.strip(space) for piece in broken[1:])]
    return "".join(piece.rstrip(_SIGNS) for piece in starts) + last.lstrip(space)


def _tagged(text: Element) -> Tagged:
    """The <w> and <pc> tokens, and any words that stand between them unmarked."""
    tagged, namespace = Tagged(), str(text.tag).removesuffix("text")
    tokens, sentence = {namespace + name for name in ("w", "pc", "c")}, namespace + "s"
    walk = etree.iterwalk(text, events=("start", "end"))
    for event, element in walk:
        loose = None
        if event == "end":
            loose = element.tail if element is not text else None
        elif element.tag in tokens and not len(element):
            _add(tagged, element, element.text or element.get("norm"))
        elif element.tag in tokens:
            walk.skip_subtree()
            # The parts of a contraction, as in <w>del<w norm="de"/><w norm="el"/></w>, are the words.
            parts = [part for part in element.iterfind("{*}w") if {"norm", "lemma"} & {*part.attrib}]
            for word in parts or [element]:
                written = _AFTER_HYPHEN.sub(JOIN, "".join(word.itertext())).replace(LINE_END, JOIN)
                _add(tagged, word, _joined(written) or word.get("norm") or word.get("lemma"))
        else:
            loose = element.text
            if element.tag == sentence:
                tagged.start_sentence(element.get(f"{XML}id", ""))
        if loose and not loose.isspace():
            for form in re.findall(rf"\w+|[^\s{LINE_END}]", loose.replace(JOIN, "")):
                tagged.add(form, "", "")
    return tagged


def _add(tagged: Tagged, token: Element, form: str | None) -> None:
    if form and (form := form.strip()):
        tagged.add(form, token.get("lemma") or token.get("hw") or "", token.get("pos") or _other_tag(token))


def _other_tag(token: Element) -> str:
    universal = re.search(r"UPosTag=(\w+)", token.get("msd", ""))
    return universal[1] if universal else (token.get("type") or token.get("ana", "")).lstrip("#")
