"""Allowing for many tests at once."""

import numpy as np
from numpy.typing import ArrayLike


def benjamini_hochberg(p: ArrayLike) -> np.ndarray:
    """q values (Benjamini and Hochberg 1995). A NaN is no test: it is not counted, and stays NaN."""
    from scipy.stats import false_discovery_control

    q = np.array(p, dtype=float)
    q[~np.isnan(q)] = false_discovery_control(q[~np.isnan(q)])
    return q
