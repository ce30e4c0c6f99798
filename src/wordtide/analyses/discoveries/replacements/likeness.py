"""Whether a new form took up where the old one left off.

A cosine is low for two rare words even if they are used alike, and for one word over a long time. So the old form's
later uses are compared with the new one's earlier uses, and that is set against each form's likeness to itself.
"""

import numpy as np

from wordtide.analyses.discoveries.contexts.profiles import offsets_for
from wordtide.analyses.discoveries.contexts.sample import Sample
from wordtide.compiled import U, compiled

SMOOTH = 2  # added to a count, so that a neighbour seen twice does not weigh as much as a habit


def likeness(sample: Sample, era: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """For each pair: about 1 if the two are used as one word would be, and 0 if no neighbour is shared.

    `era` is by document.
    """
    offsets, features = offsets_for(sample)
    eras = era.astype(np.uint8)[sample.document]
    within_old, across, within_new = _products(
        sample.windows, offsets, features, eras, sample.starts, old, new
    ).T
    return across / np.maximum((within_old + within_new) / 2, 1e-12)


@compiled
def _products(
    windows: np.ndarray,
    offsets: np.ndarray,
    features: int,
    eras: np.ndarray,
    starts: np.ndarray,
    old: np.ndarray,
    new: np.ndarray,
) -> np.ndarray:
    """Pairs x 3. A pair's uses are four runs in time, and these are the products of each run's rates with the next's.

    As in a chi-squared test, a feature is weighted by the inverse of its count in all four.
    """
    products, counts = np.zeros((len(old), 3)), np.zeros((features, 4), np.int16)
    met, is_met = np.empty(features + 1, np.int32), np.zeros(features, np.bool_)
    for pair in range(len(old)):
        size, uses = 0, np.zeros(4)
        for side, form in enumerate((old[pair], new[pair])):
            first, end, earlier = starts[form], starts[form + 1], np.zeros(256, np.int32)
            for row in range(first, end):
                earlier[eras[row] + 1] += 1
            earlier = np.cumsum(earlier).astype(np.int32)
            for row in range(first, end):
                run = 2 * side + (2 * earlier[eras[row]] >= end - first)
                earlier[eras[row]] += 1
                uses[run] += 1
                for place, offset in enumerate(offsets):
                    if offset >= 0:
                        feature = met[size] = U(windows[row, place] + offset)
                        size += not is_met[feature]
                        is_met[feature] = True
                        counts[feature, run] += 1
        for feature in met[:size]:
            own = counts[feature]
            for run in range(3):
                products[pair, run] += own[run] * own[run + 1] / (own[0] + own[1] + own[2] + own[3] + SMOOTH)
            own[:], is_met[feature] = 0, False
        for run in range(3):
            products[pair, run] /= max(uses[run] * uses[run + 1], 1)
    return products
