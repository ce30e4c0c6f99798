"""Finding the text that repeats an earlier document. Case and punctuation make no difference."""

from array import array
from collections.abc import Iterator
from itertools import compress, groupby

import numpy as np
import xxhash

from wordtide.corpus.model import Documents
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.repeats.copies import by_date, earliest_alike
from wordtide.corpus.repeats.kernels import HALF, LOW, extend_pairs, pair_seeds, take_seeds
from wordtide.corpus.repeats.spans import Spans
from wordtide.corpus.streams.index import document_spans

MOST_POSITIONS = 1 << 32  # a position must fit half of a seed
POSITIONS_OPEN = 1 << 25  # shards of about so many are held at a time


def find_repeats(streams: Streams, documents: Documents) -> tuple[np.ndarray, Spans, Spans]:
    """Each document's earliest copy (itself, if it has none); the copies; and the passages in all others.

    `documents` are those of the streams. Passages may overlap.
    """
    everyone, nothing = np.arange(len(documents.id)), Spans(*np.zeros((7, 0), np.int64))
    if not streams.is_running_text:
        return everyone, nothing, nothing
    starts, lengths = document_spans(streams.parts(), len(everyone))
    order = by_date(documents)
    ordered_places = np.cumsum(lengths[order]) - lengths[order]
    places = np.full(len(order) + 1, -1)  # the last is for the documents numbered -1
    places[order] = ordered_places

    keys = _word_keys(streams)
    seeds, wholes = _seeds(streams, keys, places)
    originals = earliest_alike(wholes, order)
    copy = np.flatnonzero(originals != everyone)
    ends, original = starts + lengths - 1, originals[copy]
    copies = Spans(
        starts[copy], ends[copy], starts[original], ends[original], lengths[copy] - 1, copy, original
    )

    seeds.sort()
    pairs = pair_seeds(seeds, ordered_places, starts[order], (originals != everyone)[order])
    pairs.sort()
    found = np.concatenate([np.zeros((0, 5), np.int64), *_passages(streams, keys, pairs)]).T
    by_start = np.argsort(starts)
    document, source = by_start[np.searchsorted(starts[by_start], found[[0, 2]], side="right") - 1]
    return (
        originals,
        copies,
        Spans(found[0], found[1] + 1, found[2], found[3] + 1, found[4], document, source),
    )


def _word_keys(streams: Streams) -> np.ndarray:
    """From the spelling, not the type's number, so that what is found does not depend on files left out."""
    is_word, keys = streams.lexicon.is_word, np.zeros(len(streams.lexicon.forms), np.uint64)
    words = compress(streams.lexicon.forms, is_word.tolist())
    keys[is_word] = np.fromiter(
        (xxhash.xxh3_64_intdigest(word.lower().encode()) for word in words), np.uint64
    )
    return keys


def _seeds(streams: Streams, keys: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    seeds, wholes = array("Q"), np.zeros(len(places), np.uint64)
    for part in streams.parts():
        some, wholes[part.documents] = take_seeds(
            part.shard.stream, keys[part.types], part.shard.starts, places[part.documents]
        )
        if not is_too_large(streams):
            seeds.frombytes(some.data.cast("B"))  # it grows in place, where joining would hold them twice
    return np.asarray(seeds, np.uint64), wholes[:-1]


def is_too_large(streams: Streams) -> bool:
    """Whether only whole copies can be found, and no passages."""
    return bool(streams.index.position_starts[-1] >= MOST_POSITIONS)


def _passages(streams: Streams, keys: np.ndarray, pairs: np.ndarray) -> Iterator[np.ndarray]:
    """Nearly every shard has some pair with every other, so each source is opened once for a group of shards."""
    edges = streams.index.position_starts
    bounds = np.searchsorted(pairs, edges.astype(np.uint64) << HALF)
    shard_keys = {part.first_position: keys[part.types] for part in streams.parts()}
    for _, group in groupby(np.flatnonzero(np.diff(bounds)), lambda shard: edges[shard] // POSITIONS_OPEN):
        shards = np.array(list(group))
        parts, firsts = list(streams.parts(shards)), edges[shards].astype(np.uint64) << HALF
        sources, pairs_of = _by_source(pairs[bounds[shards[0]] : bounds[shards[-1] + 1]], edges)
        for other, shared in zip(streams.parts(sources), pairs_of, strict=True):
            for part, own in zip(parts, np.split(shared, np.searchsorted(shared, firsts[1:])), strict=True):
                if len(own):
                    here, there = part.first_position, other.first_position
                    texts = part.shard.stream, shard_keys[here], other.shard.stream, shard_keys[there]
                    found = extend_pairs(*texts, own - np.uint64(here << 32 | there))
                    yield found + np.array([here, here, there, there, 0])


def _by_source(pairs: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """The shards in which these pairs' sources lie, and the pairs of each, still in order."""
    source = np.searchsorted(edges, (pairs & LOW).view(np.int64), side="right") - 1
    sizes = np.bincount(source)
    order = np.argsort(
        source.astype(np.min_scalar_type(len(edges))), kind="stable"
    )  # in linear time, if small
    return np.flatnonzero(sizes), np.split(pairs[order], np.cumsum(sizes[sizes > 0])[:-1])
