"""What a file's name says about it."""

import re
from functools import lru_cache

from wordtide.files.names import WORKBOOKS

COMPRESSED = (".gz", ".bz2", ".xz")
ARCHIVES = (".zip", ".tar", ".tgz", ".tbz2", ".txz")
CITATIONS = (".ris", ".nbib", ".ciw", ".enw")
SUFFIXES = {  # each format's own, the most faithful first
    "text": (
        ".txt",
        ".text",
        ".md",
        ".markdown",
        ".srt",
        ".vtt",
        ".docx",
        ".html",
        ".htm",
        ".xhtml",
        ".pdf",
        ".rtf",
        *CITATIONS,
    ),
    "table": (".parquet", ".jsonl", ".ndjson", ".json", ".js", ".csv", ".tsv", ".tab", *WORKBOOKS),
    "tei": (".xml", ".tei"),
    "conllu": (".conllu", ".conllup", ".cupt"),
    "vrt": (".vrt", ".vert"),
    "penn": (".psd", ".mrg", ".ptb"),
    "tagged": (),
    "alto": (".alto",),
    "page": (),
    "zotero": (".rdf",),
    "ngrams": (),
    "archived": (),
}
FORMAT_OF = {suffix: format for format, suffixes in SUFFIXES.items() for suffix in suffixes}

_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{0,3}")
# "Manifest Destiny" and "License laws speech" are titles, so those words count only alone or with a usual tail.
_ABOUT_THE_CORPUS = re.compile(
    r"(?:read_?me|stop[-_ ]?(?:words|list)|cc-by|cc0(?!\d))(?![a-z])(?!.*\d{4})"
    r"|(?:licen[cs]e|copying|citation|changelog|manifest)"
    r"(?:[-_. ](?:mit|apache|l?gpl|cc|bsd|agreement|info|data|corpus|sha\d+|md5)(?![a-z]).*|[-_][a-z]{2})?(?:\.\w+)*\Z"
)
SCRIPT_START = re.compile(r"\s*(?:(?:var|let|const)\s+)?[\w.$]+\s*=\s*(?=\[\s*[\]{]|\{\s*\")")
JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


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


def path_ends(path: str) -> list[str]:
    """a/b/c, b/c and c."""
    parts = path.split("/")
    return ["/".join(parts[cut:]) for cut in range(len(parts))] if len(parts) > 1 else parts


def is_hidden(name: str) -> bool:
    """Whether a file or folder is the system's or an editor's own."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini", "Icon\r")


def is_about_the_corpus(path: str) -> bool:
    """Whether a file is a read-me, a licence or the like."""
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
