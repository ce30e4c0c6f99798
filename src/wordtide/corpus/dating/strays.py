"""Stray years: the few that lie far from all the rest, as 195 does when it was typed for 1953.

One such year stretches the span so far that every real trend is squeezed into its last period.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from wordtide.config.corpus import TimeSettings
from wordtide.errors import UserError
from wordtide.phrasing import listing, plural

FEW = 0.02  # of the documents. More are an early or late sample, as sparse corpora have
FAR, VERY_FAR = 0.5, 10  # spans of the rest: for a few, and for any minority
# Where the rest share one year they have no span, and a second date is a usual design: 1961 against 1991.
# Only a digit that was lost or added moves a year as far as this.
FAR_FROM_ONE_YEAR = 1000


def stray_years(years: np.ndarray, time: TimeSettings | None = None) -> np.ndarray:
    """Whether each year is stray. The years may have fractions or be negative, and come in any order.

    The earliest years, or the latest, are stray if they are under 2% of all and further from the rest than half
    the rest's span; or if they are ten spans away. The rest are always most. `time.from` vouches for the early
    years and `time.to` for the late ones, once what lies outside them has been dropped.
    """
    values, counts = np.unique(years, return_counts=True)
    if len(values) < 2:
        return np.zeros(len(years), bool)
    before, total = np.append(0, np.cumsum(counts)), len(years)
    below, above = np.diff(values, prepend=-np.inf), np.diff(values, append=np.inf)

    def set_apart(gap: float, outside: int, span: float) -> bool:
        very_far = gap >= (VERY_FAR * span if span else FAR_FROM_ONE_YEAR)
        return gap > 1 and (very_far or (outside < FEW * total and gap > FAR * span))

    # The rest hold the median, so they can end only at a gap that is wide for its distance from there.
    median = np.median(years)
    firsts = np.flatnonzero((values <= median) & (below > FAR * (median - values)))
    lasts = np.flatnonzero((values >= median) & (above > FAR * (values - median)))
    _, low, high = min(
        (before[last + 1] - before[first], values[first], values[last])
        for first, last in product(firsts, lasts)
        if 2 * (before[last + 1] - before[first]) > total
        and set_apart(below[first], before[first], values[last] - values[first])
        and set_apart(above[last], total - before[last + 1], values[last] - values[first])
    )
    return ((years < low) & (not (time and time.from_))) | ((years > high) & (not (time and time.to)))


def check_years(years: np.ndarray, name: Callable[[int], str], time: TimeSettings, noun: str) -> list[str]:
    """Stops at stray years, or under `time.keep_strays` returns a note of them.

    `name` says what is at a position, with its date; `noun` is `document` or `row`.
    """
    stray = stray_years(years, time)
    if not stray.any():
        return []
    rest, odd, rows = np.floor(years[~stray]), np.floor(years[stray]), np.flatnonzero(stray).tolist()
    remedies = []
    if odd.min() < rest.min():
        remedies.append(f"time.from ({rest.min():.0f} drops what is earlier; {odd.min():.0f} keeps it)")
    if odd.max() > rest.max():
        remedies.append(f"time.to ({rest.max():.0f} drops what is later; {odd.max():.0f} keeps it)")
    dates = " to ".join(dict.fromkeys(f"{year:.0f}" for year in (rest.min(), rest.max())))
    message = (
        f"{plural(len(rows), f'{noun} is', f'{noun}s are')} dated far from the rest ({dates}), which would distort "
        f"every trend: {listing(map(name, rows), most=20)}. Mend the {'date' if len(rows) == 1 else 'dates'}, "
        f"or set {' and '.join(remedies)}."
    )
    if not time.keep_strays:
        raise UserError(message)
    return [message]
