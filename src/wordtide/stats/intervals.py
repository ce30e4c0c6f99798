"""Intervals for a share, and for the difference between two."""

import numpy as np
from numpy.typing import ArrayLike

Z = 1.959963984540054  # of a 95% interval


def wilson(share: ArrayLike, total: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's (1927) 95% score interval. `total` may be an effective sample size."""
    p, n = np.asarray(share, float), np.asarray(total, float)
    centre, half = p + Z**2 / (2 * n), Z * np.sqrt(p * (1 - p) / n + (Z / (2 * n)) ** 2)
    low, high = (centre - half) / (1 + Z**2 / n), (centre + half) / (1 + Z**2 / n)
    return np.where(p == 0, 0, low), np.where(p == 1, 1, high)


def newcombe_wilson(
    before: ArrayLike, total_before: ArrayLike, after: ArrayLike, total_after: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval for the share `after` minus the share `before` (Newcombe 1998, method 10)."""
    p, q = np.asarray(before, float), np.asarray(after, float)
    (p_low, p_high), (q_low, q_high) = wilson(p, total_before), wilson(q, total_after)
    return q - p - np.hypot(q - q_low, p_high - p), q - p + np.hypot(q_high - q, p - p_low)
