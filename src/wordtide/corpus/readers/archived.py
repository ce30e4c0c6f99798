"""The documents that an archive holds in place of files that it could not hold whole: JSON Lines, as first read."""

import io
import json
from dataclasses import asdict
from typing import Any

from wordtide.corpus.finding.archives import Entry
from wordtide.corpus.model import Content, Counted, Document, Record, Tagged
from wordtide.corpus.read import Read, ReadOptions
from wordtide.errors import UserError


def as_line(record: Record, content: Content) -> bytes:
    """One document, as `read` takes it."""
    if isinstance(content, str):
        held: dict[str, object] = {"text": content}
    else:
        held = {"counted": content._asdict()} if isinstance(content, Counted) else {"tagged": asdict(content)}
    return json.dumps(asdict(record) | held, ensure_ascii=False).encode(errors="replace") + b"\n"


def read(entry: Entry, options: ReadOptions) -> Read:
    """Each line's document."""
    with entry.open() as stream:
        for number, line in enumerate(io.BufferedReader(stream), 1):  # type: ignore[type-var]
            try:
                yield _document(json.loads(line))
            except (ValueError, TypeError, KeyError, AttributeError):
                raise UserError(f"damaged file: line {number} is not an archived document") from None


def _document(fields: dict[str, Any]) -> Document:
    content: Content
    if "tagged" in fields:
        content = Tagged(**fields.pop("tagged"))
        content.sentences = {int(start): id for start, id in content.sentences.items()}
    else:
        content = Counted(**fields.pop("counted")) if "counted" in fields else fields.pop("text")
    return Document(Record(**fields), content)
