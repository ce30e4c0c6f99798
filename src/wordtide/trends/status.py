"""Why a figure in a word's row is missing, or was reached another way."""

import numpy as np

from wordtide.trends.design import Design
from wordtide.trends.tally import Tally

OK = "ok"
NOT_SEEN = "not seen"
ONE_PERIOD = "only one period"
NO_COMPARISON = "no group that uses it spans two periods"
SEPARATED = "separation: Firth estimate"
NO_INTERVAL = "too few documents or clusters for an interval"
CONSTANT = "constant rate: no ols_r2 or ols_p"
TWO_PERIODS = "two periods: no ols_p"


def status(
    tally: Tally, design: Design, comparable: np.ndarray, separated: np.ndarray, margin: np.ndarray
) -> np.ndarray:
    unmeasured = {
        NOT_SEEN: tally.total == 0,
        ONE_PERIOD: np.full(len(comparable), len(design.years) == 1),
        NO_COMPARISON: ~comparable,
    }
    remarks = {
        SEPARATED: separated,
        NO_INTERVAL: np.isnan(margin),
        CONSTANT: np.ptp(tally.by_period / design.tokens, axis=1) == 0,
        TWO_PERIODS: np.full(len(comparable), len(design.years) == 2),
    }
    texts = np.full(len(comparable), "", dtype=object)
    for remark, applies in remarks.items():
        texts[applies] += np.where(texts[applies] == "", remark, f"; {remark}")
    texts[texts == ""] = OK
    return np.select(list(unmeasured.values()), list(unmeasured), texts)
