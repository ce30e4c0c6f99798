"""Why a figure in a word's row is missing, or was reached another way."""

import numpy as np

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.significance.trend import LEVEL

OK = "ok"
NOT_SEEN = "not seen"
ONE_PERIOD = "only one period"
NO_COMPARISON = "no group that uses it spans two periods"
SEPARATED = "separation: Firth estimate"
NO_INTERVAL = "too few documents or clusters for an interval"
NO_TEST = "too few documents or clusters for a test"
NO_TREND = "under three periods: only a difference is tested"
CONSTANT = "constant rate: no ols_r2 or ols_p"
TWO_PERIODS = "two periods: no ols_p"


def status(
    columns: dict[str, np.ndarray], design: Design, comparable: np.ndarray, separated: np.ndarray
) -> np.ndarray:
    """From the other columns of the words' rows."""
    periods = len(design.years)
    unmeasured = {
        NOT_SEEN: columns["count"] == 0,
        ONE_PERIOD: np.full(len(comparable), periods == 1),
        NO_COMPARISON: ~comparable,
    }
    remarks = {
        SEPARATED: separated,
        NO_INTERVAL: np.isnan(columns["slope_se"]),
        NO_TEST: np.full(len(comparable), design.least_p >= LEVEL),
        NO_TREND: np.isnan(columns["p"]),
        CONSTANT: np.isnan(columns["ols_r2"]),
        TWO_PERIODS: np.full(len(comparable), periods == 2),
    }
    texts = np.full(len(comparable), "", dtype=object)
    for remark, applies in remarks.items():
        texts[applies] += np.where(texts[applies] == "", remark, f"; {remark}")
    texts[texts == ""] = OK
    return np.select(list(unmeasured.values()), list(unmeasured), texts)
