"""What stands next to a form, as a vector, and which forms are alike in that."""

import numpy as np
from scipy import sparse

from wordtide.analyses.discoveries.contexts import kernels
from wordtide.analyses.discoveries.contexts.sample import Sample
from wordtide.parallel import in_slices

# Features kept for each form, and for all together. A small corpus needs its weaker clues, and a large one has no
# time for them.
MOST_KEPT, MOST_IN_ALL = 400, 1_700_000
PLACES = np.array(
    [-1, 0, 1, 2, 3, -1]
)  # two words on each side, each place apart: what could stand in the slot


class Profiles:
    """Each form's neighbouring words, against what the texts of its own eras would give."""

    def __init__(self, sample: Sample, era: np.ndarray, threads: int = 1) -> None:
        """`era` is by document."""
        forms, eras = len(sample.sizes), era.astype(np.uint8)[sample.document]
        offsets, width = np.where(PLACES < 0, -1, PLACES * forms), (PLACES.max() + 1) * forms
        counts = kernels.count_features(sample.windows, offsets, eras, era.max() + 1, width)
        rates = (counts / np.maximum(np.bincount(eras, minlength=len(counts)), 1)[:, None]).T.astype(
            np.float32, order="C"
        )
        kept = min(MOST_KEPT, MOST_IN_ALL // forms)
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

    def nearest(self, forms: np.ndarray, most: int) -> tuple[np.ndarray, ...]:
        """Forms x `most`: the nearest others, and their cosines. Where there are fewer, the rest are 0."""
        return in_slices(
            lambda some: kernels.nearest(*self._vectors, forms[some], self._holders, most),
            len(forms),
            self._threads,
        )
