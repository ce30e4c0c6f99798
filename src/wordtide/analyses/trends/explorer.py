"""The data behind the explorer, packed small enough to send by email."""

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.analyses.subjects import Matrix
from wordtide.analyses.trends.sections.courses import CHANGES, lines_describe
from wordtide.analyses.trends.sections.kinds import apart
from wordtide.files.packed import packed
from wordtide.phrasing import listing
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.ends import end_labels
from wordtide.stats.scan.rows import MILLION, ratio
from wordtide.stats.scan.shapes.naming import EPISODES, FLAT
from wordtide.stats.scan.spans import PeriodRuns, period_dates
from wordtide.stats.scan.standardise import standard_tokens
from wordtide.stats.scan.table import ONE_DOCUMENT, leaders
from wordtide.stats.scan.tally import Tally

# These keep the report under the 25 MB that mail servers accept.
MOST_WORDS = 40_000
MOST_CELLS = 2_000_000  # counts of a word in a period; half as many where each also has a standardised rate
RATES_AT_ONCE = 4_000_000
FIGURES = ["q", "change_q", "slope", "slope_low", "slope_high", "early_per_million", "late_per_million"]
FIGURES += ["start_per_million", "end_per_million", "fold_change", "centre_log_odds", "centre_margin"]
RAW_FIGURES = ["raw_early_per_million", "raw_late_per_million"]


def explorer_data(
    table: pd.DataFrame,
    terms: list[str],
    by_period: Matrix,
    by_document: Matrix,
    design: Design,
    room: float = 1,
) -> dict:
    """What the page's script reads. `by_period` and `by_document` give the counts of any of the table's words.

    `room` is the share of MOST_CELLS that they may take.
    """
    opening = [token for rows in leaders(apart(table), 2) for token in rows["token"]]
    opening = opening or apart(table)["token"].head(3).tolist()
    counts = by_period(table["token"].tolist())
    kept = _most_wanted(
        table,
        [*terms, *opening],
        np.diff(counts.indptr),
        int(room * MOST_CELLS) // (2 if design.adjust else 1),
    )
    left_out = (
        f"To keep this file small, the explorer leaves out {len(table) - len(kept):,} of the {len(table):,} analysed "
        "words: the rarest, and those with no change shown first. All are in trends/trends.csv."
    )
    shown, counts, periods = table.iloc[kept], counts[:, kept], design.documents.periods
    counts.sort_indices()
    figures = FIGURES + RAW_FIGURES * bool(design.adjust)
    columns = {
        "opening": opening,
        "token": shown["token"].tolist(),
        "kind": shown["kind"].tolist(),
        "verdict": shown["verdict"].tolist(),
        "shape": shown["shape"]
        .mask((shown["shape"] == FLAT) & (shown["verdict"] == "changed"), "irregular")
        .tolist(),
        "shape_when": _shape_dates(shown, design),
        "remark": _remarks(shown),
        "count": shown["count"].to_numpy(),
        "centre_year": shown["centre_year"].to_numpy(float),
        **{name: np.clip(shown[name].to_numpy(float), -1e38, 1e38).astype(np.float32) for name in figures},
        "starts": counts.indptr,
        "cell_period": counts.indices,
        "cell_count": counts.data,
    }
    if len(shown):
        columns |= _rates_and_lines(shown, counts, by_document, design)
    return {
        "periods": {
            "label": periods.label,
            **dict(zip(("first", "last"), map(list, period_dates(design.documents)), strict=True)),
            "time": design.years.tolist(),
            "ordinal": periods.ordinal.tolist(),
            "tokens": design.tokens.tolist(),
        },
        "adjusted": listing(design.adjust),
        "ends": end_labels(design),
        "left_out": left_out if len(kept) < len(table) else "",
        "columns": {name: packed(values) for name, values in columns.items()},
    }


def _most_wanted(table: pd.DataFrame, first: list[str], cells: np.ndarray, most_cells: int) -> np.ndarray:
    is_first = table["token"].isin(first).to_numpy()
    order = np.lexsort((-table["count"], ~table["verdict"].isin(CHANGES), ~is_first))
    fits = (np.cumsum(cells[order]) <= most_cells) & (np.arange(len(order)) < MOST_WORDS)
    return np.sort(order[fits | is_first[order]])


def _shape_dates(table: pd.DataFrame, design: Design) -> list[str]:
    """The 95% interval of each shape's date, or the dates of its episodes."""
    spans, intervals = (
        PeriodRuns(design),
        list(
            zip(table["shape_year_low"].fillna(np.inf), table["shape_year_high"].fillna(np.inf), strict=True)
        ),
    )
    dates = {
        interval: spans.dates(*spans.around(*interval)) if interval[0] < np.inf else ""
        for interval in set(intervals)
    }
    return np.where(
        table["shape"] == EPISODES, table["shape_detail"], [dates[interval] for interval in intervals]
    ).tolist()


def _remarks(table: pd.DataFrame) -> list[str]:
    remarks = table["status"].str.partition(":")[0].replace("ok", "") if len(table) else table["status"]
    remarks = remarks.mask(table["top_document_share"] > ONE_DOCUMENT, "mostly one document")
    return remarks.mask(table["mix"] != "", "mix of " + table["mix"]).tolist()


def _rates_and_lines(
    table: pd.DataFrame, counts: sparse.csc_array, by_document: Matrix, design: Design
) -> dict:
    """Whether its line describes each word; and with `adjust`, the standardised rate of each cell of `counts`."""
    width = max(
        1, min(RATES_AT_ONCE // max(design.stratum_tokens.shape), 200_000_000 // len(design.documents.id))
    )
    rates, is_line = [], []
    for start in range(0, len(table), width):
        rows, cells, tokens = (
            table[start : start + width],
            counts[:, start : start + width],
            design.tokens[None],
        )
        if design.adjust:
            tally, places = Tally.of(by_document(rows["token"].tolist()), design), cells.tocoo()
            tokens = standard_tokens(tally, rows["slope"].to_numpy() * design.span, design)
            rates.append(MILLION * ratio(tally.by_period, tokens)[places.col, places.row])
        is_line.append(lines_describe(rows, cells.T.toarray(), tokens, design.years))
    columns = {"is_line": np.concatenate(is_line).astype(np.uint8)}
    if rates:
        # The last ten bits of each rate are noise, which would not compress.
        columns["cell_rate"] = (np.concatenate(rates).astype(np.float32).view(np.uint32) & 0xFFFFFC00).view(
            np.float32
        )
    return columns
