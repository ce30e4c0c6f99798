"""Finding every use of some phrases, in one pass over the text."""

from collections.abc import Iterator

import numpy as np

from wordtide.compiled import compiled
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.lookup import Lookup, slot_of
from wordtide.corpus.phrases.text import words_by_shard
from wordtide.corpus.queries.search import Hits


def uses_by_shard(corpus: Corpus, phrases: np.ndarray) -> Iterator[Hits]:
    """The uses of phrases from `choose_phrases`, each with its row for a `group`. Uses may overlap."""
    tree, lengths = _as_tree(phrases, len(corpus.counts.tokens)), np.count_nonzero(phrases >= 0, axis=1)
    for part, stream, of_type, sentence in words_by_shard(corpus):
        start, phrase = _find(stream, of_type, *tree)
        kept = sentence[start] == sentence[start + lengths[phrase] - 1]
        document = np.repeat(part.documents, np.diff(np.searchsorted(start, part.shard.starts)))
        hits = Hits(start + part.first_position, lengths[phrase], phrase, document, np.ones_like(phrase))
        yield hits.take(kept & (document >= 0))


def load_loops() -> None:
    """Loads the compiled code ahead of its use."""
    stream = np.frombuffer(bytes(2), np.uint16)  # read-only like a shard's, for which numba compiles apart
    _find(stream, np.full(1, -1, np.int32), *_as_tree(np.array([[0, 0]]), 1))


def _as_tree(phrases: np.ndarray, tokens: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whether each token begins a phrase; and a `Lookup` of the steps.

    A state below `tokens` is a first word. A step leads to a further state, or to -1 less a phrase's row.
    """
    steps: dict[int, int] = {}
    for row, phrase in enumerate(phrases.tolist()):
        state, *middle, last = (word for word in phrase if word >= 0)
        for word in middle:
            state = steps.setdefault(state << 32 | word, tokens + len(steps))
        steps[state << 32 | last] = -1 - row
    begins = np.zeros(tokens + 2, bool)  # the last two serve what is no word
    begins[phrases[:, 0]] = True
    return begins, *Lookup.of(np.array(list(steps)), np.array(list(steps.values())))


@compiled
def _find(
    stream: np.ndarray, of_type: np.ndarray, begins: np.ndarray, keys: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The position and the phrase of each use. As no phrase begins another, a position has at most one."""
    starts, phrases, found = np.empty(len(stream), np.int64), np.empty(len(stream), np.int32), 0
    for start in range(len(stream) - 1):
        state, at = np.int64(of_type[stream[start]]), start + 1
        if not begins[state]:
            continue
        while state >= 0 and of_type[stream[at]] >= 0:
            slot = slot_of(keys, state << 32 | of_type[stream[at]])
            if keys[slot] < 0:
                break
            state, at = np.int64(targets[slot]), at + 1
        if state < 0:
            starts[found], phrases[found] = start, -1 - state
            found += 1
    return starts[:found], phrases[:found]
