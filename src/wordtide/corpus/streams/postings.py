"""Where in a shard some types stand."""

from typing import NamedTuple

import numpy as np

FEW_TYPES = 8  # up to here, comparing the stream with each type beats looking every token up
MUCH = 0.1  # of a stream: more positions than this take longer to sort than to find anew


class Postings(NamedTuple):
    """The positions of a stream, by type. They take a dozen searches to make, and then spare each its pass."""

    stream: np.ndarray
    by_type: np.ndarray
    starts: np.ndarray  # of each type in `by_type`, then the end

    @classmethod
    def of(cls, stream: np.ndarray, types: int) -> "Postings":
        """For a stream of so many types."""
        starts = np.append(0, np.bincount(stream, minlength=types).cumsum())
        return cls(stream, np.argsort(stream, kind="stable").astype(np.uint32), starts)


def positions(layer: np.ndarray, wanted: np.ndarray, postings: Postings | None = None) -> np.ndarray:
    """Where the layer has a wanted label, in order. `postings` help if they are this layer's."""
    labels = np.flatnonzero(wanted)
    if postings and postings.stream is layer:
        first, sizes = postings.starts[labels], postings.starts[labels + 1] - postings.starts[labels]
        if (total := sizes.sum()) < MUCH * len(layer) or len(labels) <= FEW_TYPES:
            found = postings.by_type[np.repeat(first - sizes.cumsum() + sizes, sizes) + np.arange(total)]
            return np.sort(found).astype(np.int64)
    if len(labels) <= FEW_TYPES:
        return np.sort(np.concatenate([labels[:0], *(np.flatnonzero(layer == n) for n in labels.tolist())]))
    return np.flatnonzero(wanted.take(layer))
