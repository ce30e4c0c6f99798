"""An unweighted line through the periods' probabilities."""

import numpy as np
from scipy.special import stdtr

from wordtide.trends.rows import ratio, unit_rows


def ols(probabilities: np.ndarray, years: np.ndarray) -> dict[str, np.ndarray]:
    """Words x periods in, a column for each figure out. Those that the data cannot give are NaN."""
    offsets = years - years.mean()
    slope = ratio((probabilities - probabilities[:, :1]) @ offsets, offsets @ offsets, otherwise=np.nan)
    r = np.clip(unit_rows(probabilities) @ unit_rows(years), -1, 1)
    r[np.ptp(probabilities, axis=1) == 0] = np.nan
    df = len(years) - 2
    t = np.abs(r) * np.sqrt(max(df, 0) / np.maximum(1 - r**2, 1e-300))
    return {
        "ols_slope": slope,
        "ols_intercept": probabilities.mean(axis=1) - slope * years.mean(),
        "ols_r2": r**2,
        "ols_p": 2 * stdtr(df, -t) if df > 0 else np.full(len(r), np.nan),
    }
