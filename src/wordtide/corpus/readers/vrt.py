"""VRT, the vertical format of the Corpus Workbench and Sketch Engine: a token a line, with or without tags around."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import chain

from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.finding.annotation import TokenColumns, guessed_columns, named_columns
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.model import Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.token_lines import SAMPLE_LETTERS, blocks, check_tokens, lines_of, numbered
from wordtide.errors import UserError

DOCUMENTS = ("text", "doc", "document", "article")
_TAG = re.compile(r"\n<(/?)([^\s<>/]+)((?:[ \t][^\n]*?)?)(/?)>[ \t]*(?![^\n])")
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SENTENCE = re.compile(r"\n<(?:s|sentence)((?:[ \t][^\n]*)?)>[ \t]*(?![^\n])")
_OTHER_TAG = re.compile(r"\n<(?!(?:s|sentence)[ \t>])/?[^\s<>/]+(?:[ \t][^\n]*|/)?>[ \t]*(?![^\n])")
_BLANK_LINE = re.compile(r"\n[ \t]*(?![^\n])")
_KORP_SET = re.compile(r"(?<=\t)\|(?:([^|\t\n]*)\|(?:[^\t\n]*\|)?)?(?![^\t\n])")  # |first|second|
# In COHA, COCA and their kin, a row such as @@8554 starts each text, and a row of <p> each paragraph.
_TEXT_ROW = re.compile(r"\n(?:\d+\t)*(?:@@|##)(\d+)(?![^\t\n])[^\n]*")
_PARAGRAPH_ROW = re.compile(r"\n(?:\d+\t)*</?[ph]>\t[^\n]*", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")

Open = dict[str, dict[str, str]]  # the open elements' attributes, the outermost first


def read(entry: Entry, options: ReadOptions) -> Read:
    """The file's documents. The attributes of the elements around each are its metadata."""
    with lines_of(entry, options) as lines:
        sample = [line for line in lines.head[:SAMPLE_LETTERS].splitlines() if line.strip()]
        if len(lines.head) > SAMPLE_LETTERS:
            sample = sample[:-1]
        if (
            sample
            and (header := "\t" in sample[0] and named_columns(sample[0].split("\t")))
            and max(header[1:]) >= 0
        ):
            sample[0] = (
                f"<!-- #vrt positional-attributes: {lines.text.readline().replace(' ', '_').strip()} -->"
            )
        columns, element = _columns(sample, options.columns), _document_element(sample)
        if element:
            for number, (metadata, tagged) in enumerate(_documents(blocks(lines), element, columns), 1):
                name = metadata.get("id") or metadata.get("text_id") or f"{entry.id}#{number}"
                record = Record(
                    name if metadata else entry.id, entry.id, _date(metadata), metadata, lines.encoding
                )
                yield Document(record, tagged)
            return
        words = [line.split("\t")[0].strip() for line in sample if line[0] != "<"]
        if 2 * sum(" " in word for word in words) > len(words):
            raise UserError("not a token a line: most of its lines start with several words")
        for number, (metadata, tagged) in numbered(_bare_documents(blocks(lines), columns)):
            name = f"{entry.id}#{metadata.get('text_id', number)}" if number else entry.id
            yield Document(Record(name, entry.id, "", metadata, lines.encoding), tagged)


def _date(attributes: dict[str, str]) -> str:
    """Korp's: the first and last day on which a text may have been written."""
    ends = [attributes.get(name) or attributes.get(f"text_{name}") for name in ("datefrom", "dateto")]
    return " to ".join(dict.fromkeys(filter(None, ends)))


def _attributes(text: str) -> dict[str, str]:
    return {name: _unescaped("".join(value)).strip() for name, *value in _ATTRIBUTE.findall(text)}


def _follow(tag: re.Match[str], opened: Open) -> None:
    closing, name, attributes, empty = tag.groups()
    if closing or empty:
        opened.pop(name, None)
    elif name != "corpus" and name[0] not in "!?":
        opened[name] = _attributes(attributes)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: unescape(found[0]).strip("\t\n") or " ", text)


def _document_element(sample: list[str]) -> str:
    """The innermost element with a date around the first token, or else the likeliest by its name."""
    opened: Open = {}
    for line in sample:
        if not (tag := _TAG.match(f"\n{line}")):
            break
        _follow(tag, opened)
    likely = chain(
        (name for name in reversed(opened) if date_columns(opened[name]) or _date(opened[name])),
        (name for name in opened if name in DOCUMENTS),
        (name for name in opened if opened[name] and name not in ("s", "sentence", "p")),
    )
    return next(likely, "")


def _columns(sample: list[str], given: Sequence[str]) -> TokenColumns:
    declared = (re.match(r"<!-- #vrt positional-attributes:(.*)-->", line) for line in sample)
    names = given or next((found[1].split() for found in declared if found), [])
    rows = [line.split("\t") for line in sample if line[0] != "<"]
    return named_columns(names) or guessed_columns([row for row in rows if len(row) > 1] or rows)


def _documents(
    blocks: Iterator[str], element: str, columns: TokenColumns
) -> Iterator[tuple[dict[str, str], Tagged]]:
    edge = re.compile(rf"(\n</?{re.escape(element)}(?:[ \t][^\n]*)?>[ \t]*)(?![^\n])")
    around: Open = {}
    tagged = Tagged()

    def metadata() -> dict[str, str]:
        return {name: value for attributes in around.values() for name, value in attributes.items()}

    for block in blocks:
        for place, piece in enumerate(edge.split(block)):
            if place % 2 and (tagged.forms or (element in around and piece[2] == "/")):
                yield metadata(), tagged
                tagged = Tagged()
            if place % 2 or element not in around:
                for tag in _TAG.finditer(piece):
                    _follow(tag, around)
            _add_sentences(tagged, _BLANK_LINE.sub("", piece), columns)
    if element in around:
        raise UserError(f"damaged VRT: the file ends inside a <{element}>, which is left out")
    if tagged.forms:
        yield metadata(), tagged


def _bare_documents(blocks: Iterator[str], columns: TokenColumns) -> Iterator[tuple[dict[str, str], Tagged]]:
    """Those of a file with no element around them. A blank line ends a sentence there."""
    metadata, tagged = dict[str, str](), Tagged()
    for block in blocks:
        for place, piece in enumerate(_TEXT_ROW.split(_PARAGRAPH_ROW.sub("", block))):
            if place % 2:
                if tagged.forms:
                    yield metadata, tagged
                metadata, tagged = {"text_id": piece}, Tagged()
            else:
                _add_sentences(tagged, _BLANK_LINE.sub("\n<s>", piece), columns)
    yield metadata, tagged


def _add_sentences(tagged: Tagged, block: str, columns: TokenColumns) -> None:
    pieces = _SENTENCE.split(_OTHER_TAG.sub("", block))  # by turns lines, and a sentence's attributes
    texts, start = pieces[::2], len(tagged.forms)
    for attributes, before in zip(pieces[1::2], texts, strict=False):
        start += before.count("\n")
        tagged.sentences[start] = _attributes(attributes).get("id", "") if attributes else ""
    if lines := "".join(texts)[1:]:
        _add_tokens(tagged, lines, columns)
    check_tokens(tagged)


def _add_tokens(tagged: Tagged, lines: str, columns: TokenColumns) -> None:
    lines = _unescaped(lines).replace("\t<unknown>", "\t")  # TreeTagger's missing lemma
    if "\t|" in lines:
        lines = _KORP_SET.sub(r"\1", lines)
    count, width = lines.count("\n") + 1, lines.partition("\n")[0].count("\t") + 1
    cells = lines.replace("\n", "\t\n\t").split("\t")
    even = len(cells) + 1 == count * (width + 1) and cells[width :: width + 1].count("\n") == count - 1
    if even and width > max(columns):  # one split is far quicker than one a line
        for values, column in zip(tagged.columns(), columns, strict=True):
            values += cells[column :: width + 1] if column >= 0 else [""] * count
        return
    rows = [line.split("\t") for line in lines.split("\n")]
    for values, column in zip(tagged.columns(), columns, strict=True):
        values += [row[column] if 0 <= column < len(row) else "" for row in rows]
