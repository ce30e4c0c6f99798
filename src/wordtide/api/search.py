"""A query's counts by period and its concordance lines."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import numpy as np

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.hits.browsing import Concordancer, Filters, Order
from wordtide.corpus.queries.concordance import as_lines
from wordtide.errors import UserError, suggest
from wordtide.phrasing import plural, quoted

if TYPE_CHECKING:
    import pandas as pd

BAR, SIDE = 30, 42  # widths on the terminal


def search(
    corpus: Corpus,
    query: str,
    lines: int,
    first: str = "",
    last: str = "",
    where: Filters | None = None,
    sort: Order | None = None,
    csv: Path | None = None,
) -> SearchResult:
    """The query's counts by period, in the documents of these dates and values, and so many lines of text.

    They are the first in the order of `sort`, or else spread over the periods. `csv` is written with every hit.
    """
    if sort not in (None, *get_args(Order)):
        raise UserError(f"Lines cannot be sorted by '{sort}'. {suggest(str(sort), get_args(Order))}")
    concordancer, documents = Concordancer(corpus), corpus.counts.all_documents
    chosen = concordancer.documents(first, last, where)
    if not chosen.any():
        raise UserError("No document has those dates and values.")
    anywhere = corpus.streams.find([[query]])
    hits, labels = anywhere.take(chosen[anywhere.document]), documents.periods.label
    tokens = np.bincount(documents.period[chosen], documents.tokens[chosen], len(labels)).astype(np.int64)
    counts = np.bincount(documents.period[hits.document], hits.weight, len(labels)).astype(np.int64)
    if len(hits.start):
        summary = (
            f"{plural(int(counts.sum()), 'hit')} in {plural(len(np.unique(hits.document)), 'document')}."
        )
    elif (documents.period[anywhere.document] >= 0).any():
        summary = "no hits in the documents chosen, though there are some in others."
    else:
        summary = f"no hits.{corpus.streams.why_no_hits([query])}"
    if csv:
        with csv.open("wb") as file:
            file.writelines(concordancer.as_csv(hits, sort or "date"))
        summary += f" Wrote {csv}."
    if sort:
        shown = as_lines(corpus.streams, documents, hits.take(concordancer.ordered(hits, sort, slice(lines))))
    else:
        shown = corpus.lines(hits, lines)
    kept = np.flatnonzero(tokens)
    by_period = [labels[at] for at in kept], counts[kept], tokens[kept]
    return SearchResult(f"{quoted(query)}: {summary}", *by_period, shown.get(0, []))


@dataclass(frozen=True, repr=False)
class SearchResult:
    """Printed, it is what `wordtide search` shows."""

    summary: str
    _periods: list[str]
    _counts: np.ndarray
    _tokens: np.ndarray
    _lines: list[dict[str, str]]

    @property
    def counts(self) -> pd.DataFrame:
        """A row for each period: its `count` of hits, its `tokens`, and the rate `per_million`."""
        import pandas as pd

        columns = {"period": self._periods, "count": self._counts, "tokens": self._tokens}
        return pd.DataFrame(columns | {"per_million": self._rates})

    @property
    def lines(self) -> pd.DataFrame:
        """A row for each line of text: `id`, `date`, `left`, `match` and `right`."""
        import pandas as pd

        return pd.DataFrame(self._lines, columns=["id", "date", "left", "match", "right"])

    @property
    def _rates(self) -> np.ndarray:
        return 1e6 * self._counts / self._tokens

    def __repr__(self) -> str:
        if not self._counts.any():
            return self.summary
        rates = self._rates
        rows = [f"{'period':<10} {'count':>9} {'per million':>12}"]
        rows += [
            f"{period:<10} {count:>9} {rate:>12.1f}  {'#' * round(BAR * rate / rates.max())}".rstrip()
            for period, count, rate in zip(self._periods, self._counts, rates, strict=True)
        ]
        lines = [
            f"{line['date']:<10} {_fit(line['left'][::-1])[::-1]} [{line['match']}] {_fit(line['right'])}  {line['id']}"
            for line in self._lines
        ]
        text = "\n\n".join(filter(None, ["\n".join(rows), "\n".join(lines), self.summary]))
        # A control character in a text or a file's name must not reach the terminal.
        return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def _fit(text: str) -> str:
    """Cut or padded to SIDE columns, of which an ideograph takes two."""
    widths = np.cumsum([0] + [2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in text])
    length = int(np.searchsorted(widths, SIDE, side="right")) - 1
    return text[:length] + " " * (SIDE - int(widths[length]))
