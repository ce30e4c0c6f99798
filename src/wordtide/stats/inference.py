"""Intervals and tests for tokens that are not independent."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtri

Z = float(ndtri(0.975))  # of a 95% interval


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan  # against a value of 0


def effective_number(sizes: np.ndarray) -> float:
    """How many equal parts would be as evenly spread as these (Kish 1965)."""
    return float(sizes.sum() ** 2 / ((sizes**2).sum() + 1e-300))


def scaled_tail(chi2: float, extra: int, factor: float, df: float) -> float:
    """The p of a chi-squared on `extra` degrees of freedom whose variance is `factor` times too large.

    With the factor measured on `df` degrees of freedom, this is an F test (Rao and Scott 1984).
    """
    return float(chdtrc(extra, chi2 / factor) if np.isinf(df) else fdtrc(extra, df, chi2 / extra / factor))


def wilson(share: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's (1927) 95% score interval. `total` may be an effective sample size."""
    shrink = 1 + Z**2 / total
    centre = (share + Z**2 / (2 * total)) / shrink
    half = Z * np.sqrt(share * (1 - share) / total + Z**2 / (4 * total**2)) / shrink
    low, high = np.clip([centre - half, centre + half], 0, 1)
    return np.where(share == 0, 0, low), np.where(share == 1, 1, high)
