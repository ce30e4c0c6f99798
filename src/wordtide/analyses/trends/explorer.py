"""The data behind the explorer, packed small enough to send by email."""

import base64
import json
import zlib
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.standardise import standardised_rates
from wordtide.stats.scan.table import LEVEL, ONE_DOCUMENT, leaders

MOST_WORDS = 40_000
MOST_CELLS = 2_000_000  # counts of a word in a period; half as many where each also has a standardised rate
RATES_AT_ONCE = 4_000_000
FIGURES = ["q", "slope", "slope_low", "slope_high", "start_per_million", "end_per_million", "fold_change"]
FIGURES += ["centre_log_odds", "centre_margin"]

Matrix = Callable[[list[str]], sparse.csc_array]


def explorer_data(
    table: pd.DataFrame, terms: list[str], by_period: Matrix, by_document: Matrix, design: Design
) -> dict:
    """`by_period` and `by_document` give the counts of any of the table's words."""
    opening = [token for rows in leaders(table, 2) for token in rows["token"]] or table["token"].head(
        3
    ).tolist()
    counts = by_period(table["token"].tolist())
    kept = _most_wanted(
        table, [*terms, *opening], np.diff(counts.indptr), MOST_CELLS // (2 if design.adjust else 1)
    )
    left_out = (
        f"To keep this file small, the explorer leaves out {len(table) - len(kept):,} of the {len(table):,} analysed "
        "words: the rarest, and those without a trend first. All are in trends/trends.csv."
    )
    shown, counts, periods = table.iloc[kept], counts[:, kept], design.documents.periods
    counts.sort_indices()
    columns = {
        "opening": opening,
        "token": shown["token"].tolist(),
        "shape": shown["shape"].fillna("").tolist(),
        "shape_when": _periods_at(shown["shape_year"].to_numpy(float), design),
        "remark": _remarks(shown),
        "count": shown["count"].to_numpy(),
        "centre_year": shown["centre_year"].to_numpy(float),
        **{name: np.clip(shown[name].to_numpy(float), -1e38, 1e38).astype(np.float32) for name in FIGURES},
        "starts": counts.indptr,
        "cell_period": counts.indices,
        "cell_count": counts.data,
    }
    if design.adjust and len(shown):
        columns["cell_rate"] = _standardised(shown["token"].tolist(), counts, by_document, design)
    return {
        "periods": {
            "label": periods.label,
            "time": periods.time.tolist(),
            "ordinal": periods.ordinal.tolist(),
            "tokens": design.tokens.tolist(),
        },
        "adjusted": bool(design.adjust),
        "left_out": left_out if len(kept) < len(table) else "",
        "columns": {name: _packed(values) for name, values in columns.items()},
    }


def _most_wanted(table: pd.DataFrame, first: list[str], cells: np.ndarray, most_cells: int) -> np.ndarray:
    is_first = table["token"].isin(first).to_numpy()
    order = np.lexsort((-table["count"], ~(table["q"] < LEVEL), ~is_first))
    fits = (np.cumsum(cells[order]) <= most_cells) & (np.arange(len(order)) < MOST_WORDS)
    return np.sort(order[fits | is_first[order]])


def _periods_at(years: np.ndarray, design: Design) -> list[str]:
    nearest = np.searchsorted((design.years[1:] + design.years[:-1]) / 2, np.nan_to_num(years))
    return np.where(np.isnan(years), "", np.array(design.documents.periods.label)[nearest]).tolist()


def _remarks(table: pd.DataFrame) -> list[str]:
    remarks = table["status"].str.partition(":")[0].replace("ok", "") if len(table) else table["status"]
    remarks = remarks.mask(table["top_document_share"] > ONE_DOCUMENT, "mostly one document")
    return remarks.mask(table["mix"] != "", "mix of " + table["mix"]).tolist()


def _standardised(
    words: list[str], counts: sparse.csc_array, by_document: Matrix, design: Design
) -> np.ndarray:
    """The rate for each cell of `counts`."""
    width = max(
        1, min(RATES_AT_ONCE // max(design.stratum_tokens.shape), 200_000_000 // len(design.documents.id))
    )
    rates = []
    for start in range(0, len(words), width):
        cells = counts[:, start : start + width].tocoo()
        rates.append(
            standardised_rates(by_document(words[start : start + width]), design)[cells.col, cells.row]
        )
    # The last ten bits of each rate are noise, which would not compress.
    return (np.concatenate(rates).astype(np.float32).view(np.uint32) & 0xFFFFFC00).view(np.float32)


def _packed(values: np.ndarray | list[str]) -> dict[str, str]:
    if isinstance(values, list):
        kind, data = "text", json.dumps(values).encode()
    else:
        if values.dtype.kind == "i":
            most = values.max(initial=0)
            values = values.astype(np.min_scalar_type(most) if most < 2**32 else np.float64)
        kind, data = values.dtype.name, values.tobytes()
    return {"type": kind, "data": base64.b64encode(zlib.compress(data, 1)).decode()}
