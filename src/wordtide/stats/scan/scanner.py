"""Every figure of a word's row that needs no other word, for any number of words."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from wordtide.files import arrow
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.ends import end_rates
from wordtide.stats.scan.grouping import starts
from wordtide.stats.scan.rows import MILLION, as_sparse, first_and_last, largest, ratio
from wordtide.stats.scan.shapes.naming import Shapes
from wordtide.stats.scan.significance.periods import Noise
from wordtide.stats.scan.significance.tests import ScanTests
from wordtide.stats.scan.slopes.intervals import Intervals, in_step_with_test
from wordtide.stats.scan.slopes.logistic import TrendLines, fit_lines
from wordtide.stats.scan.spans import PeriodRuns
from wordtide.stats.scan.standardise import Exposure, exposure, standard_lines, standard_tokens
from wordtide.stats.scan.status import status
from wordtide.stats.scan.table import stacked
from wordtide.stats.scan.tally import Tally
from wordtide.stats.scan.textbook.ols import ols
from wordtide.stats.scan.textbook.permutation import permutation_p
from wordtide.stats.scan.textbook.ranks import rank_trends

# The most that a block of words may have: in the arrays that are worked on again and again, in its table of
# all periods, and in its counts by document.
CELLS_AT_ONCE = 100_000
PERIODS_AT_ONCE = 1_000_000
COUNTS_AT_ONCE = 2_000_000

ResultColumns = dict[str, np.ndarray]


def scan(
    words: list[str],
    counts: sparse.csc_array,
    design: Design,
    threads: int = 1,
    repeats: sparse.csc_array | None = None,
) -> dict[str, pd.DataFrame]:
    """From documents x words: `trends`, a row a word, and with `by`, `by_group`, a row a group and word.

    `repeats` is the part of `counts` that lies in repeated text, which the tests leave out.
    """
    return Scanner(design).frames(words, counts, threads, repeats)


class Scanner:
    """Prepares once what the design decides, then works through the words a block at a time."""

    def __init__(self, design: Design, noise: Noise | None = None) -> None:
        self.design, self.tests = design, ScanTests(design, noise)
        self.intervals = Intervals(design, self.tests.correlation)
        self.spans = PeriodRuns(design)
        self.shapes = Shapes(self.spans)
        self.ids = arrow.Texts(arrow.column(design.documents.id))
        self.labels = np.array(design.documents.periods.label, dtype=object)
        self.dated = np.bincount(design.strata, np.abs(design.time_in_stratum)) > 0

    def frames(
        self, words: list[str], counts: sparse.csc_array, threads: int, repeats: sparse.csc_array | None
    ) -> dict[str, pd.DataFrame]:
        """What `scan` gives."""
        counts = sparse.csc_array(counts)
        repeats = sparse.csc_array(counts.shape if repeats is None else repeats)
        with ThreadPoolExecutor(max(1, threads)) as pool:
            frames = {"trends": self.frame(words, counts, repeats, pool.map)}
            if self.design.by:
                by_document = sparse.csr_array(counts)
                parts = {
                    value: Scanner(part).frame(words, by_document[rows].tocsc(), repeats[rows], pool.map)
                    for value, (rows, part) in self.design.groups.items()
                }
                frames["by_group"] = stacked(parts, "group")
        return frames

    def frame(
        self, words: list[str], counts: sparse.csc_array, repeats: sparse.csc_array, spread: Callable
    ) -> pd.DataFrame:
        """A row of results for each word. `spread` maps the work over blocks of words."""
        columns = self.columns(counts, repeats, spread)
        frame = pd.DataFrame({"token": np.array(words, dtype=object), **columns, "test": self.design.test})
        return frame.astype({name: "str" for name, kind in frame.dtypes.items() if kind == "O"})

    def columns(self, counts: sparse.csc_array, repeats: sparse.csc_array, spread: Callable) -> ResultColumns:
        """Those of `frame` that are worked out."""
        design = self.design
        done = spread(lambda cut: self._block(counts[:, cut], repeats[:, cut]), self._cuts(counts))
        blocks, rates = zip(*done, strict=True)
        columns = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
        permuted = permutation_p(
            sparse.vstack(rates), design.middles, design.permutations, design.seed, spread
        )
        columns["ols_perm_p"] = np.where(np.isnan(columns["ols_slope"]), np.nan, permuted)
        return columns

    def _cuts(self, counts: sparse.csc_array) -> list[slice]:
        width = max(len(self.spans.years), 100)
        words = max(16, min(CELLS_AT_ONCE // width, PERIODS_AT_ONCE // len(self.labels)))
        load = np.arange(counts.shape[1]) / words + counts.indptr[:-1] / COUNTS_AT_ONCE
        edges = [0, *starts(load.astype(int))[1:].tolist(), counts.shape[1]]
        return list(map(slice, edges[:-1], edges[1:]))

    def _block(
        self, counts: sparse.csc_array, repeats: sparse.csc_array
    ) -> tuple[ResultColumns, sparse.csr_array]:
        counts.eliminate_zeros()
        design, tally = self.design, Tally.of(counts, self.design)
        exposed, probabilities = exposure(tally, design), tally.by_period / design.tokens
        lines = fit_lines(tally.by_period, exposed.tokens, design.grids)
        standard = standard_tokens(tally, lines.slope, design)
        in_spans, span_tokens = self.spans.pool(tally.by_period), self.spans.pool(standard)
        comparable = tally.by_stratum @ self.dated > 0
        tested = self.tests.columns(tally, np.sign(lines.slope), repeats)
        figures = {name: tested.pop(name) for name in ("p", "mix_p", "change_p", "change_size")}
        trend = figures | self._trend(tally, exposed, standard, lines, figures["p"])
        columns = {
            **self._occurrences(tally, standard),
            **{name: np.where(comparable, values, np.nan) for name, values in trend.items()},
            **self.shapes.describe(tally.by_document, in_spans, span_tokens),
            **ols(probabilities, design.middles),
            **rank_trends(in_spans / self.spans.tokens, self.spans.middles),
            **tested,
        }
        columns["status"] = status(columns, design, comparable, lines.separated | exposed.one_sided)
        return columns, as_sparse(probabilities)

    def _occurrences(self, tally: Tally, standard: np.ndarray) -> ResultColumns:
        rows, total, seen = tally.by_document, tally.total, tally.total > 0
        first, last = first_and_last(tally.by_period > 0)
        most, top = largest(rows)
        return {
            "count": total.astype(np.int64),
            "documents": np.diff(rows.indptr).astype(np.int64),
            "per_million": MILLION * total / self.design.tokens.sum(),
            **end_rates(tally.by_period, standard, self.design),
            "first_period": np.where(seen, self.labels[first], ""),
            "last_period": np.where(seen, self.labels[last], ""),
            "top_document": np.where(top >= 0, np.array(self.ids.cells_at(top.clip(0)), object), ""),
            "top_document_share": ratio(most, total),
        }

    def _trend(
        self, tally: Tally, exposed: Exposure, standard: np.ndarray, lines: TrendLines, p: np.ndarray
    ) -> ResultColumns:
        design, span = self.design, self.design.span or 1
        margins = self.intervals.margins(tally, exposed, lines)
        lines = standard_lines(lines, tally, standard, design)
        start, end = MILLION * expit(lines.log_odds(np.array([0, 1]))).T
        low, high = in_step_with_test(lines.slope, margins.slope, p)
        return {
            "slope": lines.slope / span,
            "slope_low": low / span,
            "slope_high": high / span,
            "slope_se": margins.slope_se / span,
            "slope_df": margins.slope_df,
            "start_per_million": start,
            "end_per_million": end,
            "fold_change": np.maximum(end, 1e-100) / np.maximum(start, 1e-100),
            "centre_year": design.years[0] + lines.centre * design.span,
            "centre_log_odds": lines.intercept + lines.slope * lines.centre,
            "centre_margin": margins.level,
        }
