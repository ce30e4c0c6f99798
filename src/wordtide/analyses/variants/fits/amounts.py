"""Shares and intervals as a finding writes them."""

import numpy as np

from wordtide.phrasing import signed
from wordtide.stats.inference import Estimate


def percent(share: float, extra_digits: int = 0) -> str:
    """With digits enough that only none is 0%, and only all is 100%."""
    decimals = (
        max(0, -int(np.floor(np.log10(min(10 * share, 100 * (1 - share)))))) if 1e-9 < share < 1 - 1e-9 else 0
    )
    text = f"{100 * share:.{decimals + extra_digits}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text) + "%"


def interval(estimate: Estimate) -> str:
    """An estimate's limits in brackets, or nothing if it has none."""
    return "" if np.isnan(estimate.low) else f" (95% CI {signed(estimate.low)} to {signed(estimate.high)})"
