"""What a file's name says about it."""

import re
from functools import lru_cache

from wordtide.files.names import WORKBOOKS

COMPRESSED = (".gz", ".bz2", ".xz")
ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
SUFFIXES = {  # each format's own, the most faithful first
    "text": (".txt", ".text", ".md", ".docx", ".html", ".htm", ".xhtml", ".pdf"),
    "table": (".parquet", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".tab", *WORKBOOKS),
    "tei": (".xml", ".tei"),
    "conllu": (".conllu", ".conllup", ".cupt"),
    "vrt": (".vrt", ".vert"),
    "penn": (".psd", ".mrg", ".ptb"),
    "tagged": (),
    "alto": (".alto",),
    "page": (),
    "zotero": (".rdf",),
    "ngrams": (),
}
FORMAT_OF = {suffix: format for format, suffixes in SUFFIXES.items() for suffix in suffixes}

_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{0,3}")
_ABOUT_THE_CORPUS = re.compile(
    r"(?:read_?me|licen[cs]e|copying|citation|changelog|manifest|stop[-_ ]?(?:words|list)|cc-by|cc0(?!\d))"
    r"(?![a-z])(?!.*\d{4})"
)


@lru_cache(1)  # it is asked of each file several times over
def suffix(path: str) -> str:
    """The extension in lower case, under any .gz. `1150.saga.nar-rel` has none."""
    name = path.lower()
    if name.endswith(COMPRESSED):
        name = name[: name.rindex(".")]
    ending = name[name.rfind(".") :]
    return ending if ending in FORMAT_OF or _SUFFIX.fullmatch(ending) else ""


def stem(path: str) -> str:
    """A path without its extension, if that is one of a corpus's files."""
    ending = suffix(path)
    if path.lower().endswith(COMPRESSED):
        path = path[: path.rindex(".")]
    return path[: -len(ending)] if ending in FORMAT_OF or ending in ARCHIVES else path


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini", "Icon\r")


def is_about_the_corpus(path: str) -> bool:
    return bool(_ABOUT_THE_CORPUS.match(path.rpartition("/")[2].lower()))


def is_totals(path: str) -> bool:
    """Whether this is Google Books' file of tokens a year."""
    return bool(re.search("total_?counts", path.rpartition("/")[2].lower()))


def why_not_read(path: str, format: str, suffixes: list[str]) -> str:
    """Why a file is not one of a corpus's documents, or nothing if it is one."""
    if is_about_the_corpus(path):
        return "not a document: a read-me, licence or word list"
    if suffix(path) in suffixes or (format == "ngrams" and is_totals(path)):
        return ""
    return f"not in the corpus's format: corpus.format is {format}"
