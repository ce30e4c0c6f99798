"""The verdict on a query: that which a run would give, were the query one more of the study's terms."""

from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

import pandas as pd
from scipy import sparse

from wordtide import layout
from wordtide.analyses.trends.declaration import SCAN
from wordtide.analyses.trends.sections.courses import WordCourse, courses
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.terms import Terms
from wordtide.files import arrow
from wordtide.files.output import read_json
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.scanner import Scanner
from wordtide.stats.scan.table import TESTS, trend_table
from wordtide.workbench.study import stamp


class Judge:
    """Holds the scan of the vocabulary, whose correction for many tests each query shares."""

    def __init__(self, corpus: Corpus, design: Design, output: Path) -> None:
        self._corpus, self._design, self._output = corpus, design, output
        self.words = arrow.load_table(output / SCAN / "trends.arrow").to_pandas()
        self._tokens, self._tests = pd.Index(self.words["token"]), self.words[TESTS]
        self._with_terms = lru_cache(1)(self._tests_with_terms)
        self._remarks = lru_cache(1)(self._spelling_remarks)

    def warm(self) -> None:
        """Prepares what the first verdict would otherwise wait for."""
        self._scanner  # noqa: B018
        self._with_terms(stamp(self._output / layout.TERMS))

    def course(
        self, name: str, counts: sparse.csc_array, repeats: sparse.csc_array, is_token: bool
    ) -> WordCourse:
        """From one column of counts by document, and the part of them that is in repeated text."""
        tests, terms = self._with_terms(stamp(self._output / layout.TERMS))
        if is_token and name in self._tokens:
            own = self._tokens.get_loc(name)
            row = self.words.iloc[[own]]
        else:
            own, row = terms.get(name), self._scanner.frame([name], counts, repeats, map)
        table = trend_table(row, tests if own is None else tests.drop(own))
        remarks = self._remarks(stamp(self._output / layout.SPELLINGS))
        return courses(table.assign(spelling=remarks.get(name, "") * is_token), counts, self._design)[0]

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(replace(self._design, permutations=1))  # the textbook's test is not shown

    def _tests_with_terms(self, saved: tuple[int, ...]) -> tuple[pd.DataFrame, dict[str, int]]:
        """The p values of the words and then of the study's other terms; and the row of each such term."""
        terms = Terms(self._corpus.counts, **read_json(self._output / layout.TERMS) if saved else {})
        if not (names := [name for name in terms.names if name in terms.own or name not in self._tokens]):
            return self._tests, {}
        repeated = terms.repeated(names, self._corpus.repeats.by_document)
        rows = self._scanner.frame(names, terms.by_document(names), repeated, map)
        tests = pd.concat([self._tests, rows[TESTS]], ignore_index=True)
        return tests, {name: row for row, name in enumerate(names, len(self._tests))}

    def _spelling_remarks(self, saved: tuple[int, ...]) -> dict[str, str]:
        return read_json(self._output / layout.SPELLINGS) if saved else {}
