"""The documents' metadata as the statistics see it: with no prose, and one spelling for each value."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from wordtide.corpus.describing.prose import is_prose, is_too_long
from wordtide.corpus.model import Documents
from wordtide.files.cells import coded, has_more_values
from wordtide.files.values import merged, shared

# A column with more values than this, and than half the documents, holds ids or times and groups nothing.
MANY_VALUES = 10_000


def for_statistics(
    documents: Documents, named: Collection[str | None], notes: list[str] | None = None
) -> Documents:
    """The documents, with `Smith`, `smith` and `Smith.` made one value in every column that may group them.

    `named` are the columns that the config names. What was merged in those is added to `notes`. Archives leave
    prose out, so no statistic may depend on it unless it is named.
    """
    most, metadata = max(MANY_VALUES, len(documents.id) // 2), {}
    for name, cells in documents.metadata.items():
        if name in named:
            metadata[name] = merged(name, cells, (), [] if notes is None else notes)
        elif not (is_too_long(name) or has_more_values(cells, most) or is_prose(column := coded(cells))):
            metadata[name] = merged(name, column, (), [])
    return replace(documents, metadata=metadata)


def as_spelt_in(cells: Sequence[str], typed: list[str]) -> list[str]:
    """Values from the config, each as a merged column spells it. One that the column lacks stays as typed."""
    spellings = {shared(value): value for value in coded(cells).values}
    return [spellings.get(shared(value), value) for value in typed]
