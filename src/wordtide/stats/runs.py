"""The run of neighbouring periods that departs most from what a finding tells of them."""

from collections.abc import Callable

import numpy as np

LONGEST = 1 / 5  # of the periods: a longer run is part of the course, and no departure from it
LEAST_DEVIANCE = (
    12.0  # sampling alone reaches it in about one run in 2,000. A run is only described, and not tested
)


def starkest_run(deviance: Callable[..., np.ndarray], *by_period: np.ndarray) -> tuple[int, int] | None:
    """The first and last period of the run with the most `deviance`, which is given each array's sums over runs."""
    periods = len(by_period[0])
    first, length = np.mgrid[:periods, 1 : int(np.ceil(LONGEST * periods)) + 1].reshape(2, -1)
    first, stop = first[first + length <= periods], (first + length)[first + length <= periods]
    totals = (np.append(0, values.cumsum()) for values in by_period)
    found = deviance(*(total[stop] - total[first] for total in totals))
    best = found.argmax()
    return (int(first[best]), int(stop[best]) - 1) if found[best] >= LEAST_DEVIANCE else None
