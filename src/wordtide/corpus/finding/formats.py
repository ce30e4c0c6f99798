"""Which format a set of files is in, from their names and a look at a few of them."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from wordtide.corpus.finding.annotation import is_token_columns, tag_separator
from wordtide.corpus.finding.archives import DAMAGE, Entry, entries
from wordtide.corpus.finding.filenames import (
    ARCHIVES,
    FORMAT_OF,
    SCRIPT_START,
    SUFFIXES,
    is_about_the_corpus,
    is_totals,
    suffix,
)
from wordtide.corpus.model import Source

# Finding runs before every command, so it looks at a few files only.
LOOK_BYTES = 8192
ARCHIVES_SAMPLED, MEMBERS_SAMPLED, TAR_BYTES_SAMPLED = 3, 2000, 16 << 20
KINDS_SAMPLED = 6
LATER_MEMBER = 10  # past the notes with which an archive may begin
_SURE = {*FORMAT_OF} - {".txt", ".xml", ".rdf", ".csv", ".tsv"}
_SIGNS = {
    "zotero": rb"zotero\.org/namespaces/export|(?i:^.{0,4}key\W+item type\W+publication year)",
    "tei": rb"<(?:\w+:)?(?:TEI|teiCorpus|teiHeader)\b",
    "alto": rb"<(?:\w+:)?alto[\s>]",
    "page": rb"<(?:\w+:)?PcGts\b",
    "conllu": rb"(?m)\A#\s*global\.columns|^1\t(?:[^\t\n]+\t){5}[\d_]+(?:\t[^\t\n]+){3}$",
    "ngrams": rb"\A(?:[^\t\n]+\t\d{4}(?:\t\d+\t\d+|,\d+,\d+(?:\t[\d,]*)*)\r?(?:\n|\Z)){1,2}",
    "vrt": rb"(?m)^<\w[^\n]*>\r?\n(?:[^<\t\n][^\t\n]*\t[^\n]+\n){2}",
    "penn": rb"\A\W{0,8}\(\s*(?:ROOT|TOP|S)?\s*\((?:[A-Z][-A-Z0-9=]*\s*\(|CODE )",
}


def choose_format(files: list[Source], given: str | None) -> tuple[str, list[str]]:
    """The corpus's format, and the extensions of the files to read.

    Each extension votes with the square roots of its files' sizes, so that neither a metadata table among short
    texts nor a few notes beside a large table can win.
    """
    weights, heads = _survey(files)
    formats = {ending: _format_of(ending, heads.get(ending, b"")) for ending in weights}
    votes: Counter[str] = Counter()
    for ending, format in formats.items():
        if format:
            votes[format] += weights[ending]
    chosen = given or ("zotero" if "zotero" in votes else max(votes, key=votes.__getitem__, default="text"))
    suffixes = [ending for ending, format in formats.items() if format == chosen]
    if not suffixes:  # the files have an unusual extension
        suffixes = [ending for ending, _ in weights.most_common() if given or _is_text(heads.get(ending))][:1]
    suffixes += [ending for ending in SUFFIXES[chosen] if ending not in formats or not formats[ending]]
    if chosen == "zotero":
        suffixes += SUFFIXES["text"]
    return chosen, sorted(set(suffixes))


def _survey(files: list[Source]) -> tuple[Counter[str], dict[str, bytes]]:
    """Each extension's weight, and the start of its largest file or of a middling one."""
    groups: dict[str, list[Source]] = {}
    for file in files:
        groups.setdefault(suffix(file.id), []).append(file)
    weights: Counter[str] = Counter()
    heads: dict[str, bytes] = {}
    archives = [file for ending in ARCHIVES for file in groups.pop(ending, [])]
    for file in archives[:ARCHIVES_SAMPLED]:
        for ending, weight in _sample_archive(file, heads).items():
            weights[ending] += weight * max(1, len(archives) // ARCHIVES_SAMPLED)
    if scripts := groups.get(".js"):
        groups[".js"] = [file for file in scripts[:MEMBERS_SAMPLED] if _holds_data(_entries(file))]
    telling = {}
    for ending, group in groups.items():
        # Only a small group can be all read-mes, and the test costs time in a large one.
        if voters := [file for file in group if len(group) > 100 or _votes(file.id)]:
            weights[ending] += sum(math.isqrt(file.size) + 1 for file in voters)
            # A METS file, which lists the pages of a book or an issue, may be larger than any of them.
            voters.sort(key=lambda file: ("mets" not in file.id.lower(), file.size))
            telling[ending] = voters[-1], voters[len(voters) // 2]
    unsure = sorted(
        set(telling) - _SURE, key=lambda ending: (ending not in FORMAT_OF, -weights[ending], ending)
    )
    for ending in unsure[:KINDS_SAMPLED]:
        heads[ending] = _telling(ending, *(_head(_entries(file)) for file in telling[ending]))
    return weights, heads


def _telling(ending: str, first: bytes, other: bytes) -> bytes:
    """The first start, unless it shows nothing that its extension does not, as a corpus's table of contents may."""
    plain = _format_of(ending, b"plain")
    return (
        other
        if _format_of(ending, first) == plain and _format_of(ending, other) not in (plain, "")
        else first
    )


def _sample_archive(file: Source, heads: dict[str, bytes]) -> Counter[str]:
    weights: Counter[str] = Counter()
    passed = 0
    for count, entry in enumerate(_entries(file)):
        if isinstance(entry, Entry):
            if _votes(entry.id) and (suffix(entry.id) != ".js" or _holds_data([entry])):
                ending = suffix(entry.id)
                weights[ending] += math.isqrt(entry.size) + 1
                if ending not in _SURE and not heads.get(ending):
                    heads[ending] = _head([entry])
                elif ending not in _SURE and count == LATER_MEMBER:
                    heads[ending] = _telling(ending, heads[ending], _head([entry]))
            passed += entry.size * (suffix(file.id) != ".zip")  # a tar has no index, and must be read through
        if weights and (count > MEMBERS_SAMPLED or passed > TAR_BYTES_SAMPLED):
            break
    return weights


def _votes(id: str) -> bool:
    return not (is_about_the_corpus(id) or is_totals(id) or id.lower().endswith("mets.xml"))


def _holds_data(script: Iterable[object]) -> bool:
    """A saved web page brings scripts too, which must not outvote it."""
    return bool(SCRIPT_START.match(_head(script).decode(errors="ignore")))


def _entries(file: Source) -> Iterable[object]:
    return entries(file.id, file.path, file.size)


def _head(found: Iterable[object]) -> bytes:
    try:
        for entry in found:
            if isinstance(entry, Entry):
                with entry.open() as stream:
                    head = stream.read(LOOK_BYTES)
                utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
                return (head[2:].replace(b"\0", b"") if utf16 else head).removeprefix(b"\xef\xbb\xbf")
    except DAMAGE:
        pass  # reading will name the damage
    return b""


def _is_text(head: bytes | None) -> bool:
    return bool(head) and b"\0" not in (head or b"")


def _format_of(ending: str, head: bytes) -> str:
    signed = next((format for format, sign in _SIGNS.items() if re.search(sign, head)), "")
    if signed or ending == ".rdf":
        return signed
    if is_token_columns(sample := head.decode(errors="replace")):
        return "vrt"
    if tag_separator(sample):
        return "tagged"
    return FORMAT_OF.get(ending, "text" if not ending and _is_text(head) else "")
