"""The text as phrases see it: counted words, and what parts them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.lookup import MIXER
from wordtide.corpus.model import SENTENCE
from wordtide.corpus.streams.index import Part

BREAK, HYPHEN = -1, -2  # in place of a token's number: no phrase holds either
BARE_WORD = regex.compile(r"['\p{L}\p{N}](\S*['\p{L}\p{M}\p{N}])?(?<!^')")  # with no punctuation at its ends
BLOCK = 1024  # positions that are sampled together; few phrases are cut at so few edges


class Words(NamedTuple):
    """A shard's words. `of_type[stream]` is a token's number at each position, or else BREAK or HYPHEN."""

    part: Part
    stream: np.ndarray
    of_type: np.ndarray
    sentence: np.ndarray  # the same number within a sentence that the corpus marks


def words_by_shard(corpus: Corpus) -> Iterator[Words]:
    """Each shard, as it is counted."""
    streams, numbers = corpus.streams, corpus.token_numbers
    is_word = np.array(
        [*(token.isalnum() or bool(BARE_WORD.fullmatch(token)) for token in corpus.counts.tokens), False]
    )
    of_type = np.where(is_word[numbers.of_type], numbers.of_type, BREAK).astype(np.int32)
    of_type[np.flatnonzero(streams.lexicon.written_as("-", exact_case=True))] = HYPHEN
    for part in numbers.parts(streams):
        yield Words(part, part.shard.stream, of_type[part.types], part.shard.layer(SENTENCE))


def sample(corpus: Corpus, one_in: int) -> np.ndarray:
    """About one block of text in `one_in`, end to end, with a BREAK between sentences and for repeated text.

    A block is drawn by its own words, so the sample depends on no date, and not on the order of the files.
    """
    pieces, spans = [np.full(1, BREAK, np.int32)], corpus.repeated_spans
    for part, stream, of_type, sentence in words_by_shard(corpus):
        starts, kept = part.shard.starts, part.documents >= 0
        blocks = -(-np.diff(starts) // BLOCK) * kept
        first = _ranges(np.zeros(len(blocks), int), blocks) * BLOCK + np.repeat(starts[:-1], blocks)
        size = np.minimum(np.repeat(starts[1:], blocks) - first, BLOCK)
        draw = size.astype(np.uint64)
        for eighth in range(8):
            draw = (draw + of_type[stream[first + size * eighth // 8]].astype(np.uint64)) * MIXER
        drawn = (draw >> np.uint64(32)) % np.uint64(one_in) == 0
        places = _ranges(first[drawn], size[drawn])
        words = of_type[stream[places]]
        own = spans.take(
            slice(*np.searchsorted(spans.start, part.first_position + np.array([0, len(stream)])))
        )
        low, high = (np.searchsorted(places, edge - part.first_position) for edge in (own.start, own.end))
        words[_ranges(low, high - low)] = BREAK
        cuts = np.flatnonzero((np.diff(places) > 1) | (np.diff(sentence[places]) != 0)) + 1
        pieces += [np.insert(words, cuts, BREAK), pieces[0]]
    return np.concatenate(pieces)


def _ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The runs of numbers with these starts and sizes, end to end."""
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
