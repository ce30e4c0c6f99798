"""CoNLL-U. A document starts at each file, at `# newdoc`, and where a comment gives a new date."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from wordtide.corpus.dating.columns import date_columns
from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.model import Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.corpus.readers.tagged import check_tokens, lines_of
from wordtide.errors import UserError

_OF_A_SENTENCE = re.compile(r"(?:text|sent_id|newpar|translit|global\.)(?!_(?:date|year))")


def read(entry: Entry, options: ReadOptions) -> Read:
    with lines_of(entry, options) as (lines, _, encoding):
        documents = _documents(lines, 3 if options.tags == "upos" else 4)
        first = list(islice(documents, 2))
        for number, (metadata, tagged) in enumerate(chain(first, documents), 1):
            name = metadata.get("newdoc id") or number
            id = entry.id if len(first) == 1 else f"{entry.id}#{name}"
            yield Document(Record(id, entry.id, "", metadata, encoding), tagged)


def _documents(lines: Iterable[str], tag: int) -> Iterator[tuple[dict[str, str], Tagged]]:
    metadata: dict[str, str] = {}
    comments: dict[str, str] = {}  # since the last token
    tagged = Tagged()
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if len(cells) >= 10 and cells[0].isdigit():
            if comments:
                new = "newdoc" in comments or "newdoc id" in comments
                if (
                    not tagged.forms
                    or new
                    or any(comments[name] != metadata.get(name) for name in date_columns(comments))
                ):
                    if tagged.forms:
                        yield metadata, tagged
                        tagged = Tagged()
                    metadata = comments if new else metadata | comments
                else:  # what sentences repeat is not about the document
                    metadata = {
                        name: value for name, value in metadata.items() if comments.get(name, value) == value
                    }
                comments = {}
            tagged.forms.append(cells[1])
            tagged.lemmas.append(cells[2] if cells[2] != "_" else "")
            tagged.tags.append(cells[tag] if cells[tag] != "_" else cells[7 - tag].strip("_"))
        elif line[0] == "#":
            key, equals, value = line.lstrip("# ").removeprefix("meta::").partition("=")
            key = key.strip().replace("newdoc_id", "newdoc id")
            if (equals or key == "newdoc") and not _OF_A_SENTENCE.match(key):
                comments[key] = value.strip()
        elif line.strip() and not re.match(r"\d+[-.]\d+\t", line):  # a contraction's parts follow it
            raise UserError(f"damaged CoNLL-U: line {number} does not have ten columns")
        if not number & 0xFFFF:
            check_tokens(tagged)
    yield metadata, tagged
