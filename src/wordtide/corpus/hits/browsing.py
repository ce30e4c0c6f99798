"""Reading a query's hits: those of some dates and sources, in some order, a page at a time or all as CSV."""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from io import BytesIO
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa

from wordtide.config.base import Condition
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.documents import METADATA
from wordtide.corpus.describing.groups import as_spelt_in
from wordtide.corpus.queries.concordance import CONTEXT_TOKENS, as_text, sides
from wordtide.corpus.queries.search import Hits
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.files.dates import read_date, typed_limit
from wordtide.files.names import find_name
from wordtide.files.output import write_csv
from wordtide.files.values import merged
from wordtide.files.where import matching

Order = Literal["date", "left", "right"]
Filters = Mapping[str, list[str]]  # for some columns of metadata, the values that will do
ROWS_AT_ONCE = 100_000  # to bound the memory of their contexts
DAYS_A_YEAR = 365.2425
ALL = slice(None)


class Column(NamedTuple):
    """A column of metadata, with one spelling for each value."""

    name: str
    values: list[str]
    number: np.ndarray  # each document's value


class Concordancer:
    """Prepares once what the corpus decides. Its methods then take the hits of any query."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._documents = corpus, corpus.counts.all_documents
        self._column = cache(self._read_column)

    def column(self, name: str) -> Column:
        """The column that a user means by this name."""
        return self._column(find_name(name, self._documents.metadata, "Among the documents' metadata"))

    def documents(self, first: str = "", last: str = "", where: Filters | None = None) -> np.ndarray:
        """Whether each document is counted, lies within these dates, and has one of the values under each name."""
        chosen = self._documents.period >= 0
        if first or last:
            opens, closes = typed_limit(first).first, typed_limit(last).last
            if opens > closes:
                raise UserError(f"The first date, {first}, is later than the last, {last}.")
            chosen &= (opens.ordinal <= self._days) & (self._days <= closes.ordinal)
        for name, typed in (where or {}).items():
            chosen &= self._having(self.column(name), typed)
        return chosen

    def ordered(
        self, hits: Hits, order: Order, page: slice = ALL, rows: np.ndarray | None = None
    ) -> np.ndarray:
        """A `page` of the rows of `hits`, or of these `rows` of them, when they are in this order. Ties go by date."""
        if rows is not None:
            return rows[self.ordered(hits.take(rows) if len(rows) < len(hits.start) else hits, order, page)]
        first, end, _ = page.indices(len(hits.start))
        if first >= end:
            return np.zeros(0, np.int64)
        tied = None  # the rank of each row's keys so far
        for depth in range(CONTEXT_TOKENS * (order != "date") + 1):
            is_last = order == "date" or depth == CONTEXT_TOKENS
            key = self._place.take(hits.document) if is_last else self._neighbour(hits, order, depth)
            # Only the rows that may yet fall within the page are looked at again.
            key = key if tied is None else tied * (int(key.max()) + 1) + key
            below = np.partition(key, end - 1)[:end]
            low, high = np.partition(below, first)[first], below[-1]
            before, kept = int(np.sum(below < low)), np.flatnonzero((low <= key) & (key <= high))
            rows, hits, first, end = (
                kept if rows is None else rows[kept],
                hits.take(kept),
                first - before,
                end - before,
            )
            keys, tied = np.unique(key[kept], return_inverse=True)
            if len(keys) == len(kept):
                break
        assert rows is not None and tied is not None
        return rows[np.argsort(tied, kind="stable")][first:end]

    def documents_on(self, page: slice, sizes: np.ndarray) -> tuple[np.ndarray, slice]:
        """Given each document's number of hits, whether it has any on this page by date; and the page among those."""
        in_order = np.zeros(len(sizes) + 1, np.int64)
        in_order[self._place + 1] = sizes
        before = in_order.cumsum()[self._place]
        is_on = (before < page.stop) & (before + sizes > page.start) & (sizes > 0)
        skipped = int(before[is_on].min(initial=page.start))
        return is_on, slice(page.start - skipped, page.stop - skipped)

    def lines(self, hits: Hits) -> pa.Table:
        """A row a hit: id, date, left, match, right, then the metadata; and for n-grams, their count."""
        streams, documents = self._corpus.streams, self._documents
        columns = {name: arrow.take(getattr(documents, name), hits.document).array for name in ("id", "date")}
        columns |= {side: as_text(streams, types) for side, types in sides(streams, hits).items()}
        counted = {} if streams.is_running_text else {"count": arrow.column(hits.weight)}
        for name, cells in documents.metadata.items():
            columns[METADATA * (name in columns | counted) + name] = arrow.take(cells, hits.document).array
        return arrow.table(columns | counted)

    def as_csv(self, hits: Hits, order: Order) -> Iterator[bytes]:
        """The `lines` of all the hits, in pieces."""
        rows = self.ordered(hits, order)
        for at in range(0, len(rows) or 1, ROWS_AT_ONCE):
            piece = BytesIO()
            write_csv(piece, self.lines(hits.take(rows[at : at + ROWS_AT_ONCE])), header=not at)
            yield piece.getvalue()

    @cached_property
    def alphabet(self) -> np.ndarray:
        """Each type's rank, in any letter case. An accented letter goes with the plain one."""
        return arrow.ranked([_sort_key(form) for form in self._corpus.streams.lexicon.forms])[1]

    @cached_property
    def _days(self) -> np.ndarray:
        """The day that stands for each document's date, as it does when documents are put into periods."""
        dates, number = arrow.ranked(self._documents.date)
        days = np.array([_middle_day(date) for date in dates])[number]
        # A span of the first century, such as 12-34, cannot be read back, so its period dates it.
        years = self._documents.periods.time[self._documents.period]
        return np.where(np.isnan(days), DAYS_A_YEAR * (years - 0.5), days)

    @cached_property
    def _place(self) -> np.ndarray:
        """Each document's rank by date."""
        return np.argsort(np.argsort(self._days, kind="stable"))

    def _neighbour(self, hits: Hits, side: Order, depth: int) -> np.ndarray:
        streams = self._corpus.streams
        edge, step = (hits.start - 1, -1) if side == "left" else (hits.start + hits.length, 1)
        if not depth:  # the one that all hits are sorted by, and that cannot lie past a document's edge
            return streams.looked_up(self.alphabet, edge)
        return self.alphabet[streams.window(edge, depth + 1, step)[:, -1]]

    def _read_column(self, name: str) -> Column:
        values, number = arrow.ranked(merged(name, self._documents.metadata[name], (), []))
        return Column(name, list(values), number)

    def _having(self, column: Column, typed: list[str]) -> np.ndarray:
        condition = Condition.model_validate(as_spelt_in(column.values, typed))
        return matching({column.name: condition}, lambda _: column.values, len(column.values))[column.number]


def _sort_key(form: str) -> str:
    if form.isascii():
        return form.lower()
    parts = unicodedata.normalize("NFD", form.lower())
    return "".join(sign for sign in parts if not "\u0300" <= sign <= "\u036f") + " " + parts


def _middle_day(date: str) -> float:
    return next((span.middle.ordinal for span in read_date(date) if str(span) == date), np.nan)
