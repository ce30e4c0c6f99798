"""The text of a Word document, with its tables and notes, as it reads with tracked changes accepted."""

from lxml import etree

from wordtide.corpus import limits
from wordtide.corpus.finding.archives import Entry, open_zip
from wordtide.corpus.model import Document, Record
from wordtide.corpus.read import ReadOptions
from wordtide.corpus.readers.markup import any_namespace, local_name, parse_xml
from wordtide.errors import UserError

SIGNS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}


def read_document(entry: Entry, options: ReadOptions) -> Document:
    pieces = []
    with entry.open_seekable() as stream, open_zip(stream, limits.Allowance(entry.size)) as package:
        bodies = [name for name in package.namelist() if name.startswith("word/document")]
        if not bodies:
            raise UserError("damaged or unreadable file: it is not a Word document")
        for name in [bodies[0], *sorted({"word/footnotes.xml", "word/endnotes.xml"} & {*package.namelist()})]:
            limits.check_size(package.getinfo(name).file_size, limits.MARKUP_BYTES)
            root = parse_xml(package.read(name))
            # A text box is stored twice, and so is text that was moved.
            etree.strip_elements(root, *any_namespace("Fallback moveFrom"))
            for element in root.iter(*any_namespace(" ".join(["t", *SIGNS]))):
                pieces.append(SIGNS.get(local_name(element)) or element.text or "")
    return Document(Record(entry.id, entry.id), "".join(pieces))
