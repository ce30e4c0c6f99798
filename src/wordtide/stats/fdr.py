"""Allowing for many tests at once."""

import numpy as np
from numpy.typing import ArrayLike


def benjamini_hochberg(p: ArrayLike) -> np.ndarray:
    """q values (Benjamini and Hochberg 1995). A NaN is no test: it is not counted, and stays NaN.

    scipy.stats has this too, but importing that would be a sixth of a small study's time.
    """
    q = np.array(p, dtype=float)
    order = np.argsort(q)[: np.count_nonzero(~np.isnan(q))]
    scaled = q[order] * (len(order) / np.arange(1, len(order) + 1))
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q
