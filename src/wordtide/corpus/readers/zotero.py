"""Zotero's RDF and CSV exports. An item's text is its attached file, or failing that its abstract."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.finding.filenames import SUFFIXES, path_ends, suffix
from wordtide.corpus.limits import MARKUP_BYTES
from wordtide.corpus.model import TEXT_FROM, Document, Record, Skipped, Source
from wordtide.corpus.read import Read, ReadOptions, files_in, read_each
from wordtide.corpus.readers.markup import Element, one_line, parse_xml
from wordtide.corpus.readers.text import read_document
from wordtide.corpus.readers.token_lines import lines_of
from wordtide.errors import UserError
from wordtide.files.delimited import Delimited
from wordtide.files.grids import split_header
from wordtide.files.names import fold

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
BEST_FIRST = (".txt", ".text", ".md", ".pdf", ".docx", ".html", ".htm", ".xhtml")  # a snapshot has clutter
CSV_COLUMNS = {
    "item_type": "Item Type",
    "author": "Author",
    "title": "Title",
    "publication": "Publication Title",
    "language": "Language",
    "pages": "Pages",
    "tags": "Manual Tags",
}


class LibraryItem(NamedTuple):
    """An entry of a Zotero library."""

    key: str
    metadata: dict[str, str]
    abstract: str
    files: list[str]  # as the export gives them


def read_together(sources: list[Source], options: ReadOptions) -> Read:
    """Two passes, since an archive may hold the attachments before the export."""
    items: dict[str, LibraryItem] = {}
    present = []

    def list_items(entry: Entry) -> Read:
        if suffix(entry.id) in SUFFIXES["text"]:
            present.append(entry.id)
            return
        for item in _rdf_items(entry) if suffix(entry.id) != ".csv" else _csv_items(entry, options):
            if items.setdefault(item.key, item) is not item:
                yield Skipped(item.key, f"a copy of another item: it is repeated in {entry.id}")

    def read_attached(entry: Entry) -> Read:
        document = read_document(entry, options)
        document.record.metadata = {**owners[entry.id].metadata, TEXT_FROM: "an attached file"}
        yield document

    yield from read_each(files_in(sources, "zotero"), list_items)
    owners, spare = _attach(list(items.values()), present)
    yield from read_each((file for file in files_in(sources, "zotero") if file.id in owners), read_attached)
    for id in present:
        if id not in owners:
            yield Skipped(id, spare.get(id, "not attached to any Zotero item"))
    with_files = {item.key for item in owners.values()}
    for key, item in items.items():
        if key not in with_files:
            record = Record(key, key, metadata={**item.metadata, TEXT_FROM: "the abstract"})
            missing = Skipped(key, f"no attached file or abstract: {item.metadata.get('title', '')}")
            yield Document(record, item.abstract) if item.abstract else missing


def _attach(items: list[LibraryItem], present: list[str]) -> tuple[dict[str, LibraryItem], dict[str, str]]:
    """The item of each file that is read, and why other attached files are not."""
    by_end: dict[str, list[str]] = {}
    for id in present:
        for end in _ends(id):
            by_end.setdefault(end, []).append(id)

    def locate(path: str) -> str:
        """The one file whose path ends as this does. Under another folder, the same name is another file."""
        for end in (*_ends(path), *_ends(unquote(path))):
            if len(ids := by_end.get(end, [])) == 1 and (
                "/" in end or "/" not in ids[0] or end == _ends(path)[0]
            ):
                return ids[0]
        return ""

    owners: dict[str, LibraryItem] = {}
    spare = {}
    for item in items:
        files = [id for id in dict.fromkeys(map(locate, item.files)) if id and id not in owners]
        if files:
            best, *others = sorted(files, key=lambda id: (*BEST_FIRST, suffix(id)).index(suffix(id)))
            owners[best] = item
            spare.update(dict.fromkeys(others, f"a copy of other files: {best} is read instead"))
    return owners, spare


def _ends(path: str) -> list[str]:
    return path_ends(unicodedata.normalize("NFC", path).removeprefix("attachments:").replace("\\", "/"))


def _csv_items(entry: Entry, options: ReadOptions) -> Iterator[LibraryItem]:
    expect = ["Key", "Item Type"]
    with lines_of(entry, options, newline="") as lines:
        names, rows = split_header(Delimited(lines, expect), expect)
        for number, row in rows:
            if isinstance(row, str):
                raise UserError(f"damaged table: in row {number}, {row}")
            cells = {fold(name): cell.strip() for name, cell in zip(names, row, strict=True)}
            if not {"key", "itemtype"} <= cells.keys():
                raise UserError("not a Zotero export")
            metadata = {name: cells.get(fold(column), "") for name, column in CSV_COLUMNS.items()}
            metadata |= {"date": cells.get("date", ""), "year": cells.get("publicationyear", "")}
            files = [path.strip() for path in cells.get("fileattachments", "").split(";") if path.strip()]
            yield LibraryItem(
                cells["key"] or f"{entry.id}#{number}", metadata, cells.get("abstractnote", ""), files
            )


def _rdf_items(entry: Entry) -> Iterator[LibraryItem]:
    root = parse_xml(entry.read(MARKUP_BYTES))
    nodes = {node.get(f"{RDF}about"): node for node in root}
    keys = set()
    for number, node in enumerate(root, 1):
        kind = one_line(node.find("{*}itemType"))
        if kind in ("", "attachment", "note"):
            continue
        key = node.get(f"{RDF}about", "")
        if not key or key.startswith("#") or key in keys:  # such a name is unique in one export at most
            key = f"{entry.id}#{number}"
        keys.add(key)
        containers = (
            nodes.get(part.get(f"{RDF}resource", ""), part) for part in node.iterfind("{*}isPartOf")
        )
        metadata = {
            "item_type": kind,
            "author": "; ".join(map(_person, node.iterfind("{*}authors//{*}Person"))),
            "title": one_line(node.find("{*}title")),
            "publication": next(filter(None, (one_line(c.find(".//{*}title")) for c in containers)), ""),
            "language": one_line(node.find("{*}language")),
            "pages": one_line(node.find("{*}pages")),
            "tags": "; ".join(map(one_line, node.iterfind("{*}subject"))),
            "date": one_line(node.find("{*}date")),
        }
        attachments = (nodes.get(link.get(f"{RDF}resource", "")) for link in node.iterfind("{*}link"))
        files = [
            path
            for attachment in attachments
            for part in (attachment if attachment is not None else ())
            if (path := part.get(f"{RDF}resource"))
        ]
        yield LibraryItem(key, metadata, one_line(node.find("{*}abstract")), files)


def _person(person: Element) -> str:
    return ", ".join(filter(None, map(one_line, person)))
