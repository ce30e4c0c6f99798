"""Stretches of time, and the types and hapaxes that an equal sample of each can be expected to hold."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from wordtide.stats.scan.design import Design
from wordtide.stats.scan.grouping import crossed, members, runs

MOST_STRETCHES = 8  # more would leave samples too small to tell apart
FEWEST_SOURCES, FEWEST_HITS = (
    4,
    40,
)  # in a sample. Two stretches of 4 sources have just enough orders for p < 0.05
BASES, MEASURES = ("hits", "tokens"), ("types", "hapaxes")


class Samples(NamedTuple):
    """Means over all the samples that a stretch could give."""

    sources: int  # in each sample
    sizes: np.ndarray  # of each sample, in each of BASES
    found: np.ndarray  # BASES x MEASURES x stretches


class Sources:
    """Documents pooled into sources, which are sampled whole, and the hits of each type in each."""

    def __init__(self, uses: sparse.csr_array, tokens: np.ndarray, source: np.ndarray) -> None:
        """`uses` is documents x types. `source` numbers the documents without gaps."""
        pooling = sparse.csr_array((np.ones(len(source)), (source, np.arange(len(source)))))
        self.uses = sparse.csr_array(pooling @ uses)
        self.sizes = np.array([self.uses.sum(axis=1), pooling @ tokens])  # BASES x sources
        self.keep(slice(None))

    def keep(self, types: np.ndarray | slice) -> None:
        """Counts only these types from now on. The sizes stay those of all the hits."""
        cells = self.uses[:, types].tocoo()
        self._source, self._type, self._types = cells.row, cells.col.astype(np.int64), cells.shape[1]
        self._counts, self._count = np.unique(cells.data, return_inverse=True)

    def sampled(self, stretch: np.ndarray) -> Samples:
        """Given each source's stretch.

        A sample takes each source with chance f, and each of its hits with chance g. These make all samples alike
        both in size and in sources, since two long texts have fewer types than twenty short ones. A source with c
        hits of a type then yields none with chance 1 - f + f (1 - g)^c, and one with chance f c g (1 - g)^(c - 1).
        """
        sources = np.bincount(stretch)
        f = sources.min() / sources
        held = f * np.array([np.bincount(stretch, size) for size in self.sizes])
        sizes, of_cell, c = held.min(axis=1), stretch[self._source], self._counts
        pair, kind = of_cell * self._types + self._type, of_cell * len(c) + self._count
        found = []
        for g in (sizes[:, None] / np.maximum(held, 1e-9)).clip(max=1 - 1e-9)[:, :, None]:
            none = np.maximum(1 - f[:, None] + f[:, None] * (1 - g) ** c, 1e-100)
            one = f[:, None] * c * g * (1 - g) ** (c - 1)
            logs, odds = (
                np.bincount(pair, table.take(kind), len(f) * self._types).reshape(len(f), -1)
                for table in (np.log(none), one / none)
            )
            missed = np.exp(logs)
            found.append([self._types - missed.sum(axis=1), (missed * odds).sum(axis=1)])
        return Samples(int(sources.min()), sizes, np.array(found))


def stretches_for(design: Design, hits: np.ndarray) -> np.ndarray | None:
    """Each period's stretch: as many as give large enough samples, and about equal in clusters. None if not two.

    `hits` are by document.
    """
    period, clusters = design.documents.period, design.clusters
    voices = np.bincount(period, 1 / np.bincount(clusters)[clusters])
    for count in range(min(MOST_STRETCHES, len(voices)), 1, -1):
        stretch = runs(voices, count)
        sources = np.bincount(stretch[period][members(crossed(clusters, stretch[period]))])
        sizes = np.bincount(stretch[period], hits) * sources.min() / sources
        if sources.min() >= FEWEST_SOURCES and sizes.min() >= FEWEST_HITS:
            return stretch
    return None
