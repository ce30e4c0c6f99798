"""Hits that are too many to hold, as a few that count the same."""

import numpy as np

from wordtide.corpus.queries.search import Hits
from wordtide.corpus.repeats.spans import Spans


def condensed(hits: Hits, repeated: Spans) -> Hits:
    """The first of each run of a group's hits in a document, with the weight of all.

    A run also ends at the edges of `repeated` text, so its hits have one origin.
    """
    if not len(hits.start):
        return hits
    if hits.group.strides != (0,) and len(groups := np.flatnonzero(np.bincount(hits.group))) > 1:
        return Hits.joined(condensed(hits.take(hits.group == group), repeated) for group in groups)
    first, last = np.searchsorted(repeated.end, hits.start[[0, -1]], "right")
    edges = np.searchsorted(hits.start, [repeated.start[first : last + 1], repeated.end[first : last + 1]])
    firsts = np.union1d(np.flatnonzero(hits.document[1:] != hits.document[:-1]) + 1, np.append(0, edges))
    firsts = firsts[firsts < len(hits.start)]
    if hits.weight.strides == (0,):
        return hits.take(firsts)._replace(weight=hits.weight[0] * np.diff(firsts, append=len(hits.start)))
    return hits.take(firsts)._replace(weight=np.add.reduceat(hits.weight, firsts))
