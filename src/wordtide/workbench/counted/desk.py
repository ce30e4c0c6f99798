"""The counted corpus, opened for questions, with a memory of the last few."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache
from threadpoolctl import threadpool_limits

from wordtide.analyses import marks
from wordtide.analyses.trends.scan_task import design_of
from wordtide.config.declarations import Task
from wordtide.config.study import Config
from wordtide.corpus.hits.browsing import Column, Concordancer
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.files.names import match_name
from wordtide.job import Job
from wordtide.stats.scan.design import NO_VALUE
from wordtide.workbench.counted import lemmas
from wordtide.workbench.counted.held import HeldCorpus
from wordtide.workbench.counted.judge import Judge
from wordtide.workbench.question import MOST_CURVES, Question

MEMORY = 600_000_000  # bytes of hits that are remembered, for the next page of lines
MOST_REMEMBERED = 12
T = TypeVar("T")


class Desk:
    """It serves for as long as the counts and the scan are those that `key` stands for."""

    def __init__(self, config: Config, key: Hashable) -> None:
        threadpool_limits(1)  # as in a run
        job = Job(config, Task("", ""), Path())
        self.key, self.output = key, job.output
        self.corpus = HeldCorpus(job.output, config.tokens)
        self.design = design_of(job, self.corpus.counts, self.corpus.repeats)
        self.concordancer = Concordancer(self.corpus)
        self.judge = Judge(self.corpus, self.design, job.output)
        self.is_counted = self.corpus.counts.all_documents.tokens > 0
        self._memory: LRUCache = LRUCache(MEMORY, lambda found: max(_size(found), MEMORY // MOST_REMEMBERED))
        self._lock = Lock()

    def warm(self) -> None:
        """Prepares what the first questions would otherwise wait for."""
        with suppress(UserError, OSError):  # a question meets the same, and tells the user
            self.judge.warm()
            (streams := self.corpus.streams).warm()
            lemmas.begin(streams.lexicon, self.output)
            self.concordancer.alphabet  # noqa: B018

    def remembered(self, key: Hashable, find: Callable[[], T]) -> T:
        """What `find` gives, unless it was lately called under this key."""
        with self._lock:
            found = self._memory.get(key)
        if found is None:
            found = find()
            with self._lock, suppress(ValueError):  # too large to keep
                self._memory[key] = found
        return found

    def periods(self, config: Config) -> dict[str, Any]:
        """The time axis, as the report's chart takes it."""
        periods = self.design.documents.periods
        events = marks.event_marks(config, marks.goes_by_year(periods.label))
        axis = {"label": periods.label, "time": self.design.years, "ordinal": periods.ordinal}
        return axis | {"tokens": self.design.tokens, "events": list(events.items())}

    def largest_values(self, column: Column) -> list[str]:
        """The column's values, from that with most text down."""
        sizes = np.bincount(column.number, self.corpus.counts.all_documents.tokens, len(column.values))
        return [column.values[at] for at in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]]

    def groups(self, question: Question) -> list[str]:
        """The values to split by: those asked for, or else the largest. A column that was coded by hand has none."""
        if not (question.by and match_name(question.by, self.corpus.counts.all_documents.metadata)):
            return []
        if question.groups:
            return _as_stored(question.groups[:MOST_CURVES])
        values = self.largest_values(self.concordancer.column(question.by))
        return [value for value in values if value][: MOST_CURVES if len(values) <= MOST_CURVES else 4]

    def chosen_documents(self, question: Question) -> np.ndarray:
        """Whether each is in the question's periods, has the values of its filters, and is in a group of its split."""
        documents = self.corpus.counts.all_documents
        where = {name: _as_stored(values) for name, values in question.where.items()}
        if groups := self.groups(question):
            where.setdefault(question.by, groups)
        chosen, labels = self.concordancer.documents(where=where), documents.periods.label
        if question.first:
            if not {question.first, question.last or question.first} <= set(labels):
                raise UserError("The study has no such period. Choose the dates again on the chart.")
            first, last = labels.index(question.first), labels.index(question.last or question.first)
            chosen &= (first <= documents.period) & (documents.period <= last)
        return chosen

    @cached_property
    def columns(self) -> list[Column]:
        """The metadata that may group documents, the coarsest first."""
        documents = self.design.documents

        def is_date(name: str) -> bool:
            return arrow.column(documents.metadata[name]).equals(arrow.column(documents.date))

        columns = map(self.concordancer.column, documents.metadata)
        varying = [column for column in columns if len(column.values) > 1 and not is_date(column.name)]
        return sorted(varying, key=lambda column: len(column.values))


def _as_stored(values: list[str]) -> list[str]:
    return ["" if value == NO_VALUE else value for value in values]


def _size(found: Any) -> int:
    if isinstance(found, tuple):
        return sum(map(_size, found))
    if isinstance(found, pd.DataFrame):
        return int(found.memory_usage().sum())
    return found.nbytes if isinstance(found, np.ndarray) and all(found.strides) else 0
