"""The new form's share over time: what was seen at each end, and the S-curve between."""

from typing import Any

import numpy as np
from scipy.special import expit

from wordtide.stats.scan.rows import ratio
from wordtide.stats.scan.spans import PeriodRuns

END_SHARE = 0.25  # of a pair's uses, in each of the two stretches that are quoted
MIDPOINTS = 200  # that are tried, evenly over the corpus's dates
WIDTHS = np.geomspace(0.002, 0.25, 12)  # of the span: from a step to a nearly straight line
FEWEST_DATES = 3


def s_curve(years: np.ndarray, low: Any, high: Any, midpoint: Any, width: Any) -> np.ndarray:
    """The share at these dates."""
    return low + (high - low) * expit((years - midpoint) / width)


def fit_s_curves(years: np.ndarray, old: np.ndarray, new: np.ndarray) -> dict[str, np.ndarray]:
    """`s_curve`'s parameters for each row of pairs x dates, by least squares over uses; NaN with too few dates.

    Given a midpoint and a width, the floor and the ceiling are a regression's. So a grid fits all pairs at once.
    """
    span, uses = np.ptp(years), old + new
    midpoint, width = (
        grid.ravel() for grid in np.meshgrid(np.linspace(years[0], years[-1], MIDPOINTS), span * WIDTHS)
    )
    up = expit((years[:, None] - midpoint) / width)
    down = 1 - up
    downs, mixed, ups, on_down, on_up = uses @ down**2, uses @ (down * up), uses @ up**2, new @ down, new @ up
    low = ratio(on_down * ups - on_up * mixed, downs * ups - mixed**2).clip(0, 1)
    high = ratio(on_up - low * mixed, ups).clip(0, 1)
    low = ratio(on_down - high * mixed, downs).clip(0, 1)
    misfit = low**2 * downs + 2 * low * high * mixed + high**2 * ups - 2 * (low * on_down + high * on_up)
    first, last = years[(uses > 0).argmax(axis=1)], years[::-1][(uses > 0)[:, ::-1].argmax(axis=1)]
    allowed = (high > low) & (midpoint >= first[:, None]) & (midpoint <= last[:, None])
    # Steps anywhere in a gap fit alike. Rounding and the last term choose the smoothest, whatever the machine.
    best = np.where(allowed, misfit.round(6) - 1e-7 * width / span, np.inf).argmin(axis=1)
    pair, is_fitted = (
        np.arange(len(old)),
        allowed.any(axis=1) & (np.count_nonzero(uses, axis=1) >= FEWEST_DATES),
    )
    fitted = {
        "low": low[pair, best],
        "high": high[pair, best],
        "midpoint": midpoint[best],
        "width": width[best],
    }
    return {name: np.where(is_fitted, values, np.nan) for name, values in fitted.items()}


def ends(spans: PeriodRuns, old: np.ndarray, new: np.ndarray) -> dict[str, Any]:
    """One pair's first and last stretch of whole periods: their dates, uses and the new form's observed share."""
    seen = np.flatnonzero(uses := old + new)
    enough = END_SHARE * uses.sum()
    early = min(int(np.searchsorted(uses[seen].cumsum(), enough)) + 1, max(len(seen) - 1, 1))
    late = min(int(np.searchsorted(uses[seen][::-1].cumsum(), enough)) + 1, max(len(seen) - early, 1))
    found: dict[str, Any] = {}
    for name, stretch in (("early", seen[:early]), ("late", seen[-late:])):
        found[f"{name}_share"] = new[stretch].sum() / uses[stretch].sum()
        found |= {
            f"{name}_dates": spans.dates(stretch[0], stretch[-1]),
            f"{name}_uses": int(uses[stretch].sum()),
        }
    return found


def heyday(spans: PeriodRuns, old: np.ndarray, new: np.ndarray) -> dict[str, Any]:
    """The run of periods in which the old form had its greatest lead: their dates, and its observed share."""
    seen = np.flatnonzero(old + new)
    lead = np.append(0, (old - new)[seen].cumsum())
    end = int((lead[1:] - np.minimum.accumulate(lead[:-1])).argmax()) + 1
    run = seen[lead[:end].argmin() : end]
    return {
        "heyday_dates": spans.dates(run[0], run[-1]),
        "heyday_share": old[run].sum() / (old + new)[run].sum(),
    }
