"""Allowing for many tests at once."""

import numpy as np
from numpy.typing import ArrayLike


def benjamini_hochberg(p: ArrayLike) -> np.ndarray:
    """q values (Benjamini and Hochberg 1995). A NaN is no test: it is not counted, and stays NaN."""
    values = np.asarray(p, dtype=float)
    tested = np.flatnonzero(~np.isnan(values))
    descending = tested[np.argsort(values[tested])[::-1]]
    q = np.full(values.shape, np.nan)
    q[descending] = np.minimum.accumulate(values[descending] * len(tested) / np.arange(len(tested), 0, -1))
    return q
