"""Telling metadata that groups documents from metadata that is running text, such as titles and abstracts."""

import re
from collections.abc import Collection
from dataclasses import replace

import pyarrow as pa

from wordtide.corpus.model import Documents
from wordtide.files import arrow

FIVE_WORDS = re.compile(r"\S(?:\s+\S+){4}|[\u0e00-\u0eff\u3040-\u9fff]{10}")
ABSOLUTE_PATH = re.compile(r"(?:/|[A-Za-z]:\\)[^/\\]+[/\\]")
LONGEST_LABEL, MOST_LABELS = 50, 50


def is_prose(cells: Collection[str]) -> bool:
    """A few short values that repeat are labels, however many words they have. Paths count as prose."""
    values = set(filter(None, cells))
    are_labels = len(values) <= min(MOST_LABELS, len(cells) / 3) and all(
        len(value) <= LONGEST_LABEL and value[-1] not in ".?!。" for value in values
    )
    return any(map(ABSOLUTE_PATH.match, values)) or (not are_labels and any(map(FIVE_WORDS.search, values)))


def without_prose(documents: Documents, keep: Collection[str | None]) -> Documents:
    """Archives leave prose out, so no statistic may depend on it unless the config names its column."""
    metadata = {
        name: cells for name, cells in documents.metadata.items() if name in keep or not is_prose(cells)
    }
    return replace(documents, metadata=metadata)


def bare_reasons(skipped: pa.Table) -> pa.Table:
    """A reason may quote the document after its colon."""
    reasons = [reason.partition(":")[0] for reason in skipped["reason"].to_pylist()]
    return arrow.table({"id": skipped["id"].to_pylist(), "reason": reasons})
