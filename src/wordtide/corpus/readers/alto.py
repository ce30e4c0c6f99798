"""ALTO, in which libraries keep the recognised text of newspapers and books. A document is a file."""

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.markup import Element, any_namespace, local_name, parse_xml
from wordtide.corpus.tokens.hyphens import BREAK_SIGNS, HYPHENS
from wordtide.errors import UserError

MARGINS = any_namespace("TopMargin BottomMargin")  # for page numbers, running titles and catchwords


def read(entry: Entry, options: ReadOptions) -> Read:
    """The text of the file's pages, a line of print to a line."""
    root = parse_xml(entry.read(MARKUP_BYTES))
    if local_name(root).lower() != "alto":
        raise UserError(f"not an ALTO page: it starts with <{local_name(root)}>")
    for margin in list(root.iter(*MARGINS)) if options.sieve.removes("running_heads") else ():
        if text := _text(margin).strip():
            options.sieve.tally("running_heads", text)
            margin.clear()
    yield Document(Record(entry.id, entry.id), _text(root))


def _text(area: Element) -> str:
    pieces: list[str] = []
    for element in area.iter(*any_namespace("TextLine String HYP")):
        name, whole = local_name(element), element.get("SUBS_CONTENT")
        half = element.get("SUBS_TYPE", "") if whole else ""
        if name == "String" and half != "HypPart2":  # both halves of a broken word give the whole of it
            word = whole if half == "HypPart1" else element.get("CONTENT", "")
            is_hyphen = len(word) == 1 and word in HYPHENS + BREAK_SIGNS and element.getnext() is None
            pieces.append(word if is_hyphen or not pieces or pieces[-1][-1:] == "\n" else f" {word}")
        elif name == "HYP":
            before = next(element.itersiblings("{*}String", preceding=True), None)
            if pieces and before is not None and not before.get("SUBS_CONTENT"):
                pieces[-1] = pieces[-1].rstrip(HYPHENS + BREAK_SIGNS) + "\u00ad"
        elif name != "String" and pieces and pieces[-1][-1:] != "\n":
            pieces.append("\n")
    return "".join(pieces).replace("\u00ad\n", "")
