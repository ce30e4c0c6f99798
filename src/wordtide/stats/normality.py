"""The Shapiro-Wilk test, by Royston's (1992) approximation. Importing scipy.stats for it would cost a second."""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import ndtr, ndtri

LAST_WEIGHTS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


def shapiro_wilk(values: np.ndarray) -> float:
    """The p of three or more values that are not all equal."""
    n, x = len(values), np.sort(values) - np.mean(values)
    if n == 3:
        w = min((x[2] - x[0]) ** 2 / 2 / (x @ x), 1)
        return max(0.0, float(6 / np.pi * (np.arcsin(np.sqrt(w)) - np.pi / 3)))
    scores = ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    ends = 2 if n > 5 else 1
    last = np.array(
        [scores[-1 - i] / np.linalg.norm(scores) + polyval(n**-0.5, LAST_WEIGHTS[i]) for i in range(ends)]
    )
    inner = scores[ends:-ends] * np.sqrt(1 - 2 * last @ last) / np.linalg.norm(scores[ends:-ends])
    shortfall = np.log(max(1 - (np.concatenate([-last, inner, last[::-1]]) @ x) ** 2 / (x @ x), 1e-300))
    if n > 11:
        mean = polyval(np.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        spread = np.exp(polyval(np.log(n), (-0.4803, -0.082676, 0.0030302)))
        return float(ndtr((mean - shortfall) / spread))
    mean = polyval(n, (0.544, -0.39978, 0.025054, -0.0006714))
    spread = np.exp(polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322)))
    return float(ndtr((mean + np.log(max(0.459 * n - 2.273 - shortfall, 1e-300))) / spread))
