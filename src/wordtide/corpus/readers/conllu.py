"""CoNLL-U, and CoNLL-U Plus. A document starts at each file, at `# newdoc`, and where a comment gives a new date."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.model import DOCUMENT_ID, Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.token_lines import check_tokens, lines_of, numbered
from wordtide.errors import UserError

COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_DECLARED = re.compile(r"(?m)^#\s*global\.columns\s*=(.*)")
_OF_A_SENTENCE = re.compile(r"(?:text|(?:source_)?sent_id|newpar|translit|global\.)(?!_(?:date|year))")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # a contraction, whose parts follow it, or an empty node


def read(entry: Entry, options: ReadOptions) -> Read:
    """The file's documents. Their comments are their metadata."""
    with lines_of(entry, options) as (lines, head, encoding):
        names = (declared[1] if (declared := _DECLARED.search(head, 0, 10_000)) else COLUMNS).upper().split()
        if "FORM" not in names:
            raise UserError("no words: `# global.columns` names no FORM")
        for number, (metadata, tagged) in numbered(_documents(lines, names, options.tags)):
            id = f"{entry.id}#{metadata.get(DOCUMENT_ID) or number}" if number else entry.id
            yield Document(Record(id, entry.id, "", metadata, encoding), tagged)


def _documents(lines: Iterable[str], names: list[str], tags: str) -> Iterator[tuple[dict[str, str], Tagged]]:
    wanted = ["ID", "FORM", "LEMMA", *(["UPOS", "XPOS"] if tags == "upos" else ["XPOS", "UPOS"])]
    id, form, lemma, tag, other_tag, head, relation, features = (
        names.index(name) if name in names else -1 for name in [*wanted, "HEAD", "DEPREL", "FEATS"]
    )
    start = 0  # the tokens before this sentence
    metadata: dict[str, str] = {}
    comments: dict[str, str] = {}  # since the last token
    sentence: str | None = ""  # its id, until its first token is read
    tagged, width = Tagged(), len(names)
    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\n").split("\t")
        cells.append("_")  # which stands in for any column that the file lacks
        if len(cells) > width and (cells[id].isdecimal() or (id < 0 and line.strip() and line[:2] != "# ")):
            if comments:
                if tagged.forms and _starts_a_document(comments, metadata):
                    yield metadata, tagged
                    tagged, start = Tagged(), 0
                metadata, comments = _updated(metadata, comments, not tagged.forms), {}
            if sentence is not None:
                tagged.start_sentence(sentence)
                sentence, start = None, len(tagged.forms)
            tagged.forms.append(cells[form])
            tagged.lemmas.append(cells[lemma] if cells[lemma] != "_" else "")
            tagged.tags.append(cells[tag] if cells[tag] != "_" else cells[other_tag].strip("_"))
            tagged.heads.append(_ahead(cells[head], cells[id] if id >= 0 else len(tagged.forms) - start))
            tagged.relations.append(cells[relation].strip("_"))
            tagged.features.append(cells[features].strip("_"))
        elif line[0] == "#":
            key, equals, value = line.lstrip("# ").removeprefix("meta::").partition("=")
            key = key.strip().replace("newdoc_id", DOCUMENT_ID)
            if key == "sent_id":
                sentence = value.strip()
            elif (equals or key == "newdoc") and not _OF_A_SENTENCE.match(key):
                comments[key] = value.strip()
        elif not line.strip():
            sentence = sentence or ""
        elif len(cells) <= id or not _NOT_A_WORD.fullmatch(cells[id]):
            raise UserError(
                f"damaged CoNLL-U: line {number} does not have {'ten' if width == 10 else width} columns"
            )
        if not number & 0xFFFF:
            check_tokens(tagged)
    yield metadata, tagged


@lru_cache(1 << 14)
def _ahead(head: str, own: str | int) -> int:
    """How many tokens ahead a head is, by its number and the token's own. It is 0 for a root, or if unknown."""
    is_known = head.isdecimal() and head != "0" and len(f"{head}{own}") < 18
    return int(head) - int(own) if is_known else 0


def _is_newdoc(comments: dict[str, str]) -> bool:
    return "newdoc" in comments or DOCUMENT_ID in comments


def _starts_a_document(comments: dict[str, str], metadata: dict[str, str]) -> bool:
    return _is_newdoc(comments) or any(
        comments[name] != metadata.get(name) for name in date_columns(comments)
    )


def _updated(metadata: dict[str, str], comments: dict[str, str], is_first: bool) -> dict[str, str]:
    """A document's metadata after one more sentence's comments. What its sentences differ in is not about it."""
    if is_first:
        return comments if _is_newdoc(comments) else metadata | comments
    return {name: value for name, value in metadata.items() if comments.get(name, value) == value}
