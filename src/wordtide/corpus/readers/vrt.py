"""VRT, the vertical format of the Corpus Workbench and Sketch Engine: a token a line, between tags."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import chain, islice

from wordtide.corpus.archives import Entry
from wordtide.corpus.date_columns import date_columns
from wordtide.corpus.model import Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.tagged import check_tokens, lines_of
from wordtide.errors import UserError

SAMPLE_LINES = 2000
DOCUMENTS = ("text", "doc", "document", "article")
_TAG = re.compile(r"<(/?)([^\s<>/]+)((?:\s[^\n]*?)?)(/?)>\s*\Z")
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&#?\w+;")

Open = dict[str, dict[str, str]]  # the open elements' attributes, the outermost first


def read(entry: Entry, options: ReadOptions) -> Read:
    with lines_of(entry, options) as (lines, encoding):
        sample = list(islice(lines, SAMPLE_LINES))
        columns = _columns(sample, options.columns)
        documents = _documents(chain(sample, lines), _document_element(sample), columns)
        for number, (metadata, tagged) in enumerate(documents, 1):
            name = metadata.get("id") or metadata.get("text_id") or f"{entry.id}#{number}"
            yield Document(Record(name if metadata else entry.id, entry.id, "", metadata, encoding), tagged)


def _attributes(text: str) -> dict[str, str]:
    return {name: _unescaped("".join(value)).strip() for name, *value in _ATTRIBUTE.findall(text)}


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: unescape(found[0]), text)


def _document_element(sample: list[str]) -> str:
    """The innermost element with a date around the first token, or else the likeliest by its name."""
    opened: Open = {}
    for line in sample:
        if tag := _TAG.match(line):
            if tag[1] or tag[4]:
                opened.pop(tag[2], None)
            elif tag[2][0] not in "!?":
                opened[tag[2]] = _attributes(tag[3])
        elif line.strip():
            break
    likely = chain(
        (name for name in reversed(opened) if name != "corpus" and date_columns(opened[name])),
        (name for name in opened if name in DOCUMENTS),
        (name for name in opened if name != "corpus" and opened[name]),
    )
    return next(likely, "")


def _columns(sample: list[str], given: Sequence[str]) -> tuple[int, int, int]:
    """Where the form, the lemma and the tag are. -1 is nowhere."""
    declared = (re.match(r"<!-- #vrt positional-attributes:(.*)-->", line) for line in sample)
    names = [name.lower() for name in given] or next((found[1].split() for found in declared if found), [])
    if "word" in names:
        lemma, tag = (
            next((names.index(name) for name in choices if name in names), -1)
            for choices in (("lemma",), ("tag", "pos", "upos"))
        )
        return names.index("word"), lemma, tag
    rows = [line.rstrip("\n").split("\t") for line in sample if line[0] != "<" and line[0].isalpha()]
    others = range(1, min(map(len, rows), default=0))
    # A lemma mostly begins as its word does, and a tag seldom. A lower-cased copy is not a lemma.
    alike = {n: sum(row[n][:2].lower() == row[0][:2].lower() for row in rows) / len(rows) for n in others}
    lemmas = [n for n in others if alike[n] > 0.35]
    lemmas.sort(key=lambda n: all(row[n].lower() == row[0].lower() for row in rows))
    tags = [n for n in others if n not in lemmas and any(row[n][:1].isalpha() for row in rows)]
    return 0, (lemmas or [-1])[0], (tags or [-1])[0]


def _documents(
    lines: Iterator[str], element: str, columns: tuple[int, int, int]
) -> Iterator[tuple[dict[str, str], Tagged]]:
    word, lemma, tag = columns
    width = max(columns) + 1
    around: Open = {}
    forms, lemmas, tags = tagged = Tagged([], [], [])

    def metadata() -> dict[str, str]:
        return {name: value for attributes in around.values() for name, value in attributes.items()}

    for number, line in enumerate(lines, 1):
        if line[0] == "<" and (found := _TAG.match(line)):
            closing, name, attributes, empty = found.groups()
            if name == element:
                if forms or (closing and element in around):
                    yield metadata(), tagged
                    forms, lemmas, tags = tagged = Tagged([], [], [])
            elif element in around or not element or name[0] in "!?":
                continue
            if closing or empty:
                around.pop(name, None)
            else:
                around[name] = _attributes(attributes) if name != "corpus" else {}
        elif line := line.rstrip():
            cells = (_unescaped(line) if "&" in line else line).split("\t")
            if len(cells) < width:
                cells += [""] * width
            forms.append(cells[word])
            lemmas.append(cells[lemma] if lemma >= 0 and cells[lemma] not in ("<unknown>", "_") else "")
            tags.append(cells[tag] if tag >= 0 else "")
            if not number & 0xFFFF:
                check_tokens(tagged)
    if element in around:
        raise UserError(f"damaged VRT: the file ends inside a <{element}>, which is left out")
    if forms or not element:
        yield metadata(), tagged
