"""The text of a Word document, with its tables and notes, as it reads with tracked changes accepted."""

from lxml import etree

from wordtide.corpus import limits
from wordtide.corpus.cleaning.sieve import Sieve
from wordtide.corpus.finding.archives import Entry, open_zip
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.readers.markup import Element, any_namespace, local_name, parse_xml
from wordtide.errors import UserError

SIGNS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
NOTES = ("word/endnotes.xml", "word/footnotes.xml")
STYLES = "word/styles.xml"


def read_document(entry: Entry, options: ReadOptions) -> Document:
    """The body, with each text box after its paragraph, and then the notes."""
    with entry.open_seekable() as stream, open_zip(stream, limits.Allowance(entry.size)) as package:

        def part(name: str) -> Element:
            limits.check_size(package.getinfo(name).file_size, limits.MARKUP_BYTES)
            return parse_xml(package.read(name))

        names = package.namelist()
        if not (bodies := [name for name in names if name.startswith("word/document")]):
            raise UserError("damaged or unreadable file: it is not a Word document")
        styles = part(STYLES).iterfind("{*}style") if STYLES in names else ()
        hidden_styles = {_value(style, "styleId") for style in styles if _vanishes(style)}
        parts = (part(name) for name in (bodies[0], *NOTES) if name in names)
        text = "".join(_body(root, hidden_styles, options.sieve) for root in parts)
    return Document(Record(entry.id, entry.id), text)


def _body(root: Element, hidden_styles: set[str], sieve: Sieve) -> str:
    # A text box is stored twice, and so is text that was moved.
    etree.strip_elements(root, *any_namespace("Fallback moveFrom"))
    for box in reversed(list(root.iter("{*}txbxContent"))):
        if (paragraph := next(box.iterancestors("{*}p"), None)) is not None:
            paragraph.addnext(box)
    if sieve.removes("hidden_text"):
        may_hide = hidden_styles or root.find(".//{*}vanish") is not None
        runs = (run for run in root.iter("{*}r") if _is_hidden(run, hidden_styles)) if may_hide else ()
        for element in [*root.iter("{*}rt"), *runs]:
            if text := _text(element).strip():
                sieve.tally("hidden_text", text)
            element.clear()
    return _text(root)


def _text(within: Element) -> str:
    elements = within.iter(*any_namespace(" ".join(["t", *SIGNS])))
    return "".join(SIGNS.get(local_name(element)) or element.text or "" for element in elements)


def _is_hidden(run: Element, hidden_styles: set[str]) -> bool:
    """A run's own formatting overrules its style and its paragraph's."""
    if (own := _vanishes(run)) is not None:
        return own
    styles = [run.find("{*}rPr/{*}rStyle"), *(p.find("{*}pPr/{*}pStyle") for p in run.iterancestors("{*}p"))]
    return any(style is not None and _value(style) in hidden_styles for style in styles)


def _vanishes(formatted: Element) -> bool | None:
    switch = formatted.find("{*}rPr/{*}vanish")
    return None if switch is None else _value(switch) not in ("0", "false", "off")


def _value(element: Element, attribute: str = "val") -> str:
    return element.get(str(element.tag).removesuffix(local_name(element)) + attribute, "")
