"""An unweighted line through the periods' probabilities."""

import numpy as np
from scipy.special import stdtr

from wordtide.stats.scan.rows import ratio


def ols(probabilities: np.ndarray, years: np.ndarray) -> dict[str, np.ndarray]:
    """Words x periods in, a column for each figure out. Those that the data cannot give are NaN."""
    offsets = years - years.mean()
    shifted = probabilities - probabilities[:, :1]  # exactly zero where the rate is constant
    product = shifted @ offsets
    variation = np.einsum("ij,ij->i", shifted, shifted) - shifted.sum(axis=1) ** 2 / len(years)
    slope = ratio(product, offsets @ offsets, otherwise=np.nan)
    r = np.clip(ratio(product, np.sqrt(variation * (offsets @ offsets)), otherwise=np.nan), -1, 1)
    df = len(years) - 2
    t = np.abs(r) * np.sqrt(max(df, 0) / np.maximum(1 - r**2, 1e-300))
    return {
        "ols_slope": slope,
        "ols_intercept": probabilities.mean(axis=1) - slope * years.mean(),
        "ols_r2": r**2,
        "ols_p": 2 * stdtr(df, -t) if df > 0 else np.full(len(r), np.nan),
    }
