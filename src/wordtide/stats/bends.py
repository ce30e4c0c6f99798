"""The columns that let a numeric predictor's line bend, to test whether the line misses its effect."""

import numpy as np

QUARTILES = (0.25, 0.5, 0.75)


def bend_columns(values: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """A hinge at each quartile of the tokens that lie between the extremes. Two distinct values allow none."""
    inner = (values > values.min()) & (values < values.max()) & (tokens > 0)
    if not inner.any():
        return np.empty((len(values), 0))
    knots = np.unique(np.quantile(values[inner], QUARTILES, weights=tokens[inner], method="inverted_cdf"))
    return np.maximum(values[:, None] - knots, 0) / values.std()
