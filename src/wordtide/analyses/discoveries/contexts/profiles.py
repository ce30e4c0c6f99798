"""What stands next to a form, as a vector, and which forms are alike in that."""

import numpy as np
from scipy import sparse

from wordtide.analyses.discoveries.contexts import kernels
from wordtide.analyses.discoveries.contexts.sample import Sample
from wordtide.parallel import in_slices, threaded_map

# Features kept for each form, and for all together. A small corpus needs its weaker clues, and a large one has no
# time for them.
MOST_KEPT, MOST_IN_ALL = 400, 2_600_000
MOST_THREADS = 8  # each keeps neighbours for all the forms
# Two words on each side, each place apart: what could stand in the slot.
PLACES = np.array([-1, 0, 1, 2, 3, -1])


def offsets_for(sample: Sample) -> tuple[np.ndarray, int]:
    """What makes a feature of the word at each place of a window, or -1 to skip it; and how many features there are."""
    forms = len(sample.sizes)
    return np.where(PLACES < 0, -1, PLACES * forms), int(PLACES.max() + 1) * forms


class Profiles:
    """Each form's neighbouring words, against what the texts of its own eras would give."""

    def __init__(self, sample: Sample, era: np.ndarray, threads: int = 1, room: float = 1) -> None:
        """`era` is by document, and `room` is the share of MOST_IN_ALL that they may take."""
        forms, eras = len(sample.sizes), era.astype(np.uint8)[sample.document]
        offsets, width = offsets_for(sample)
        counts = kernels.count_features(sample.windows, offsets, eras, era.max() // 2 * 2 + 2, width)
        rates = (counts / np.maximum(np.bincount(eras, minlength=len(counts)), 1)[:, None]).T.astype(
            np.float32, order="C"
        )
        kept = min(MOST_KEPT, int(room * MOST_IN_ALL) // forms)
        starts, ends, self._threads = sample.starts[:-1], sample.starts[1:], threads
        self._vectors = in_slices(
            lambda some: kernels.profiles(
                sample.windows, offsets, eras, starts[some], ends[some], rates, kept
            ),
            forms,
            threads,
        )
        features, weights = (values.ravel() for values in self._vectors)
        matrix = sparse.csr_array((weights, features, np.arange(forms + 1) * kept), (forms, width)).tocsc()
        matrix.eliminate_zeros()
        self._holders = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint16), matrix.data

    def nearest(self, forms: np.ndarray, most: int) -> np.ndarray:
        """These forms x `most`: the nearest others. Where there are fewer, the rest are 0."""
        return kernels.nearest(*self._vectors, forms, self._holders, most, False)[0][forms]

    def all_nearest(self, most: int) -> tuple[np.ndarray, np.ndarray]:
        """As `nearest`, for every form, and with the cosines."""
        forms, threads = np.arange(len(self._vectors[0])), min(self._threads, MOST_THREADS)
        parts = threaded_map(
            lambda first: kernels.nearest(
                *self._vectors, forms[first::threads].copy(), self._holders, most, True
            ),
            range(threads),
            threads,
        )
        neighbours, cosines = map(np.hstack, zip(*parts, strict=True))
        best = np.lexsort((neighbours, -cosines))[:, :most]
        return np.take_along_axis(neighbours, best, 1), np.take_along_axis(cosines, best, 1)
