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
    reasons = {
        NOT_SEEN: tally.total == 0,
        ONE_PERIOD: len(design.years) == 1,
        NO_COMPARISON: ~comparable & (tally.total > 0) & (len(design.years) > 1),
        SEPARATED: separated,
        NO_INTERVAL: np.isnan(margin),
        CONSTANT: np.ptp(tally.by_period / design.tokens, axis=1) == 0,
        TWO_PERIODS: len(design.years) == 2,
    }
    applies = np.column_stack(np.broadcast_arrays(*reasons.values()))
    applies[applies[:, :3].any(axis=1), 3:] = False  # the first three leave nothing else to explain
    patterns, pattern = np.unique(applies @ (1 << np.arange(len(reasons))), return_inverse=True)
    texts = ["; ".join(r for bit, r in enumerate(reasons) if bits >> bit & 1) or OK for bits in patterns]
    return np.array(texts, dtype=object)[pattern]
