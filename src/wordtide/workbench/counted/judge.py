"""The verdict on a query: that which a run would give, were the query one more of the study's terms."""

from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from scipy import sparse

from wordtide import layout
from wordtide.analyses.trends.declaration import NOISE, SCAN
from wordtide.analyses.trends.sections.courses import WordCourse, courses_of
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counts.terms import Terms
from wordtide.files import arrow
from wordtide.files.output import read_json
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.scanner import ResultColumns, Scanner
from wordtide.stats.scan.table import TESTS, judged
from wordtide.workbench.question import MOST_CURVES
from wordtide.workbench.stamps import stamp


class Judge:
    """Holds the scan of the vocabulary, whose correction for many tests each query shares."""

    def __init__(self, corpus: Corpus, design: Design, output: Path) -> None:
        self._corpus, self._design, self._output = corpus, design, output
        self.words = arrow.load_table(output / SCAN / "trends.arrow").to_pandas()
        self._columns = {name: self.words[name].to_numpy() for name in self.words.columns}
        self._row = {token: row for row, token in enumerate(self._columns["token"])}
        # Each is read again when a run has replaced its file.
        self._family, self._remarks = lru_cache(1)(self._words_and_terms), lru_cache(1)(self._spellings)
        self._scanner_of = lru_cache(MOST_CURVES)(self._scanner_within)

    def warm(self) -> None:
        """Prepares what the first verdict would otherwise wait for."""
        self._scanner  # noqa: B018
        self._family(stamp(self._output / layout.TERMS))

    def of_token(self, token: str, counts: sparse.csc_array, repeats: sparse.csc_array) -> WordCourse:
        """As `of_query`, for a token of the vocabulary."""
        if (own := self._row.get(token)) is None:  # too rare to have been scanned
            return self.of_query(token, counts, repeats)
        columns = {name: cells[[own]] for name, cells in self._columns.items()}
        return self._course(columns, own, counts, self._design)

    def spellings(self) -> dict[str, str]:
        """The remarks on words whose course is in part their spelling's, once a run has found them."""
        return self._remarks(stamp(self._output / layout.SPELLINGS))

    def of_query(self, name: str, counts: sparse.csc_array, repeats: sparse.csc_array) -> WordCourse:
        """From its counts by document, and the part of them that is in repeated text."""
        own = self._family(stamp(self._output / layout.TERMS))[1].get(name)
        return self._course(
            self._scanner.columns(counts, repeats, map), own, counts, self._design, token=name
        )

    def in_group(
        self, name: str, counts: sparse.csc_array, repeats: sparse.csc_array, rows: np.ndarray, groups: int
    ) -> WordCourse:
        """As `of_query`, within these documents, which are one of so many groups that are shown together.

        A scan of each group's vocabulary would take too long. So a group's p values are multiplied by the number of
        groups, and must then clear the bar that the whole corpus's vocabulary sets.
        """
        scanner, counts = self._scanner_of(rows.tobytes()), counts[rows]
        columns = scanner.columns(counts, repeats[rows], map)
        columns |= {test: np.minimum(groups * columns[test], 1) for test in TESTS}
        return self._course(columns, None, counts, scanner.design, token=name)

    def _course(
        self, columns: ResultColumns, own: int | None, counts: sparse.csc_array, design: Design, **more: str
    ) -> WordCourse:
        """`own` is the row of the family that these columns replace, if the study has tested the same."""
        family = self._family(stamp(self._output / layout.TERMS))[0]
        others = {name: p if own is None else np.delete(p, own) for name, p in family.items()}
        cells = {name: values.tolist()[0] for name, values in (columns | judged(columns, others)).items()}
        return courses_of([SimpleNamespace(**cells, **more)], counts, design)[0]

    @cached_property
    def _scanner(self) -> Scanner:
        design = replace(self._design, permutations=1)  # the textbook's test is not shown
        return Scanner(design, arrow.load_arrays(self._output / NOISE))

    def _scanner_within(self, rows: bytes) -> Scanner:
        return Scanner(self._scanner.design.part(np.frombuffer(rows, np.intp)))

    def _words_and_terms(self, saved: tuple[int, ...]) -> tuple[ResultColumns, dict[str, int]]:
        """The p values of the words and then of the study's other terms; and the row of each such term."""
        counts = self._corpus.counts
        terms = Terms.load(self._output / layout.TERMS, counts) if saved else Terms(counts)
        names = [name for name in terms.names if name in terms.own or name not in self._row]
        parts = [self._columns]
        if names:
            repeated = terms.repeated(names, self._corpus.repeats.by_document)
            parts.append(self._scanner.columns(terms.by_document(names), repeated, map))
        family = {name: np.concatenate([part[name] for part in parts]) for name in TESTS}
        return family, {name: row for row, name in enumerate(names, len(self.words))}

    def _spellings(self, saved: tuple[int, ...]) -> dict[str, str]:
        return read_json(self._output / layout.SPELLINGS) if saved else {}
