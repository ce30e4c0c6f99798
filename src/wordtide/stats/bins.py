"""Round bins for a numeric predictor."""

import numpy as np


def round_width(span: float, most: int) -> float:
    """The least of 1, 2, 2.5 or 5 times a power of ten that cuts `span` into `most` bins or fewer."""
    power = 10.0 ** np.floor(np.log10(span / most))
    widths = [power * step for step in (1, 2, 2.5, 5, 10) if power * step != 2.5]
    return float(next(width for width in widths if width * most >= span * (1 - 1e-9)))


def bin_numbers(values: np.ndarray, width: float) -> np.ndarray:
    """Bins start at multiples of their width."""
    return np.floor(values / width + 1e-9).astype(np.int64)


def bins_for(tokens: float) -> int:
    """As many bins as leave each a share worth looking at."""
    return int(np.clip(tokens / 15, 6, 25))
