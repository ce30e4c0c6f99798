"""A few words' rates period by period, beside their fitted lines: what the charts draw."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.ends import end_rates
from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.spans import Spans
from wordtide.stats.scan.standardise import MILLION, exposure
from wordtide.stats.scan.tally import Tally


def courses(rows: pd.DataFrame, counts: sparse.csc_array, design: Design) -> pd.DataFrame:
    """A row a word and period, from rows of the trends table and documents x the same words."""
    spans, tally = Spans(design), Tally.of(counts, design)
    seen, tokens = spans.pool(tally.by_period), spans.pool(exposure(tally, design).tokens)

    def column(name: str) -> np.ndarray:
        return rows[name].to_numpy()[:, None]

    away = spans.years - column("centre_year")
    log_odds = column("centre_log_odds") + column("slope") * away
    margin = np.hypot(column("centre_margin"), (column("slope_high") - column("slope")) * away)
    columns = {
        "token": column("token"),
        "period": spans.first,
        "year": spans.years,
        "count": seen.astype(np.int64),
        "tokens": spans.tokens.astype(np.int64),
        "per_million": MILLION * ratio(seen, tokens, otherwise=np.nan),
        "fitted": MILLION * expit(log_odds),
        "fitted_low": MILLION * expit(log_odds - margin),
        "fitted_high": MILLION * expit(log_odds + margin),
    }
    return pd.DataFrame(
        {name: np.broadcast_to(values, seen.shape).ravel() for name, values in columns.items()}
    )


def contributions(concept: str, members: list[str], counts: sparse.csc_array, design: Design) -> pd.DataFrame:
    """Each member's part in a concept's count, and in its change from the start to the end."""
    tally = Tally.of(counts, design)
    return pd.DataFrame(
        {
            "member": [member.removeprefix(f"{concept}: ") for member in members],
            "count": tally.total.astype(np.int64),
            "share": ratio(tally.total, tally.total.sum()),
            **end_rates(tally.by_period, exposure(tally, design).tokens, design),
        }
    ).assign(change_per_million=lambda rows: rows["late_per_million"] - rows["early_per_million"])
