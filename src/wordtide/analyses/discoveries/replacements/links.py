"""Which forms stand in like contexts. Counts and spelling play no part in this."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordtide.analyses.discoveries.contexts.kernels import times_beside
from wordtide.analyses.discoveries.contexts.profiles import Profiles
from wordtide.analyses.discoveries.contexts.sample import Sample
from wordtide.analyses.discoveries.replacements.likeness import likeness

NEIGHBOURS = 10
FOR_CROWD, FOR_BESIDE = 0.9, 1.5  # chosen with the weights of the ranking


class Links(NamedTuple):
    """Ordered pairs of forms, one among the other's nearest neighbours."""

    old: np.ndarray
    new: np.ndarray
    cosine: np.ndarray
    closeness: np.ndarray
    likeness: Callable[[np.ndarray], np.ndarray]  # of the pairs in these rows: it would be slow for all


def link(sample: Sample, era: np.ndarray, threads: int = 1) -> Links:
    """Closeness is the cosine, less that of the two forms' next neighbours (after Conneau et al. 2018).

    So a member of a large class, such as a month or a surname, is close to no other member. It is less again where
    the two stand side by side, as opposites do and rivals do not (Justeson and Katz 1991).
    """
    size = len(sample.sizes)
    neighbours, cosines = Profiles(sample, era, threads).all_nearest(NEIGHBOURS)
    one, place = np.nonzero(cosines)
    other, cosine = neighbours[one, place].astype(np.int64), cosines[one, place]
    keys, firsts = np.unique(np.append(one * size + other, other * size + one), return_index=True)
    (old, new), cosine = np.divmod(keys, size), np.tile(cosine, 2)[firsts]
    beside = times_beside(sample.windows, sample.starts[:-1], sample.starts[1:], old, new) / sample.sizes[old]
    beside = np.maximum(beside, beside[np.searchsorted(keys, new * size + old)])
    crowd = FOR_CROWD * cosines[:, 1:].mean(axis=1)
    closeness = cosine - (crowd[old] + crowd[new]) / 2 - FOR_BESIDE * beside
    return Links(old, new, cosine, closeness, lambda rows: likeness(sample, era, old[rows], new[rows]))
