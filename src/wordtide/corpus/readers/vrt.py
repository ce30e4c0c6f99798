"""VRT, the vertical format of the Corpus Workbench and Sketch Engine: a token a line, between tags."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import chain

from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.model import Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.tagged import blocks, check_tokens, lines_of
from wordtide.errors import UserError

SAMPLE_LETTERS = 20_000
DOCUMENTS = ("text", "doc", "document", "article")
_TAG = re.compile(r"\n<(/?)([^\s<>/]+)((?:[ \t][^\n]*?)?)(/?)>[ \t]*(?![^\n])")
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&#?\w+;")

Open = dict[str, dict[str, str]]  # the open elements' attributes, the outermost first


def read(entry: Entry, options: ReadOptions) -> Read:
    with lines_of(entry, options) as lines:
        sample = [line for line in lines.head[:SAMPLE_LETTERS].splitlines() if line.strip()]
        if len(lines.head) > SAMPLE_LETTERS:
            sample.pop()
        documents = _documents(blocks(lines), _document_element(sample), _columns(sample, options.columns))
        for number, (metadata, tagged) in enumerate(documents, 1):
            name = metadata.get("id") or metadata.get("text_id") or f"{entry.id}#{number}"
            yield Document(
                Record(name if metadata else entry.id, entry.id, "", metadata, lines.encoding), tagged
            )


def _attributes(text: str) -> dict[str, str]:
    return {name: _unescaped("".join(value)).strip() for name, *value in _ATTRIBUTE.findall(text)}


def _follow(tag: re.Match[str], opened: Open) -> None:
    closing, name, attributes, empty = tag.groups()
    if closing or empty:
        opened.pop(name, None)
    elif name != "corpus" and name[0] not in "!?":
        opened[name] = _attributes(attributes)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: unescape(found[0]), text)


def _document_element(sample: list[str]) -> str:
    """The innermost element with a date around the first token, or else the likeliest by its name."""
    opened: Open = {}
    for line in sample:
        if not (tag := _TAG.match(f"\n{line}")):
            break
        _follow(tag, opened)
    likely = chain(
        (name for name in reversed(opened) if date_columns(opened[name])),
        (name for name in opened if name in DOCUMENTS),
        (name for name in opened if opened[name]),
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
    rows = [line.split("\t") for line in sample if line[0].isalpha()][:300]
    others = range(1, min(map(len, rows), default=0))
    # A lemma mostly begins as its word does, and a tag seldom. A lower-cased copy is not a lemma.
    alike = {n: sum(row[n][:2].lower() == row[0][:2].lower() for row in rows) / len(rows) for n in others}
    lemmas = [n for n in others if alike[n] > 0.35]
    lemmas.sort(key=lambda n: all(row[n].lower() == row[0].lower() for row in rows))
    tags = [n for n in others if n not in lemmas and any(row[n][:1].isalpha() for row in rows)]
    return 0, (lemmas or [-1])[0], (tags or [-1])[0]


def _documents(
    blocks: Iterator[str], element: str, columns: tuple[int, int, int]
) -> Iterator[tuple[dict[str, str], Tagged]]:
    edge = re.compile(rf"(\n</?{re.escape(element)}(?:[ \t][^\n]*)?>[ \t]*)(?![^\n])")
    around: Open = {}
    tagged = Tagged()

    def metadata() -> dict[str, str]:
        return {name: value for attributes in around.values() for name, value in attributes.items()}

    for block in blocks:
        for place, piece in enumerate(edge.split(block) if element else [block]):
            if place % 2 and (tagged.forms or (element in around and piece[2] == "/")):
                yield metadata(), tagged
                tagged = Tagged()
            if place % 2 or (element and element not in around):
                for tag in _TAG.finditer(piece):
                    _follow(tag, around)
            _add_tokens(tagged, _TAG.sub("", piece), columns)
        check_tokens(tagged)
    if element in around:
        raise UserError(f"damaged VRT: the file ends inside a <{element}>, which is left out")
    if tagged.forms or not element:
        yield metadata(), tagged


def _add_tokens(tagged: Tagged, lines: str, columns: tuple[int, int, int]) -> None:
    lines = _unescaped(lines.strip("\n")).replace("\t<unknown>", "\t")  # TreeTagger's missing lemma
    if not lines:
        return
    count, width = lines.count("\n") + 1, lines.partition("\n")[0].count("\t") + 1
    cells = lines.replace("\n", "\t\n\t").split("\t")
    even = len(cells) + 1 == count * (width + 1) and cells[width :: width + 1].count("\n") == count - 1
    if even and width > max(columns) and "\n\n" not in lines:  # one split is far quicker than one a line
        for values, column in zip((tagged.forms, tagged.lemmas, tagged.tags), columns, strict=True):
            values += cells[column :: width + 1] if column >= 0 else [""] * count
        return
    rows = [line.split("\t") for line in lines.split("\n") if line.strip()]
    for values, column in zip((tagged.forms, tagged.lemmas, tagged.tags), columns, strict=True):
        values += [row[column] if 0 <= column < len(row) else "" for row in rows]
