"""The text as numbers of its frequent words, with its repeats blanked out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from wordtide.corpus.corpus import Corpus
from wordtide.corpus.kinds import names as kinds
from wordtide.corpus.streams.shard import looked_up

EDGE, RARE, NUMBER = range(3)  # what stands in for no text, for any rare word, and for any number
FIRST_WORD = 3
MOST_WORDS = 16_000  # finding neighbours grows with the square of this
MOST_UNCOUNTED = 4_000  # so that every name's number fits in 16 bits
_IS_WORD, _HAS_DIGIT = regex.compile(r"\p{L}").search, regex.compile(r"\d").search


class Piece(NamedTuple):
    """A shard of `Text`."""

    words: np.ndarray
    is_repeated: np.ndarray  # by position
    bounds: np.ndarray  # where each document starts, and the last ends
    documents: np.ndarray  # their numbers in the counts, or -1
    first_position: int


class Text:
    """`names` has the stand-ins, then the counted words from the commonest down, then what the filters left out.

    Punctuation and stop words are never compared, but they say much of the words beside them.
    """

    def __init__(self, corpus: Corpus, tokens: np.ndarray) -> None:
        """`tokens` are the numbers of the counted words, as `comparable` gives them."""
        self._corpus, self.tokens = corpus, tokens
        counts, token_of_type = corpus.counts, corpus.token_numbers.of_type
        self.names = ["", "", "", *(counts.tokens[token] for token in tokens)]
        self.end_of_words = len(self.names)
        of_token = np.full(len(counts.tokens) + 1, RARE, np.uint16)
        of_token[np.flatnonzero(corpus.kinds == kinds.NUMBER)] = NUMBER
        of_token[tokens] = np.arange(FIRST_WORD, self.end_of_words)
        self._of_type = of_token[token_of_type]
        forms, uncounted = corpus.streams.lexicon.folded, dict[str, int]()
        for type_ in np.flatnonzero(corpus.token_numbers.passes == 0)[1:].tolist():
            if _HAS_DIGIT(forms[type_]):
                self._of_type[type_] = NUMBER
            elif forms[type_] in uncounted or len(uncounted) < MOST_UNCOUNTED:
                self._of_type[type_] = uncounted.setdefault(forms[type_], len(self.names) + len(uncounted))
        self._of_type[0] = EDGE
        self.names += uncounted

    def pieces(self) -> Iterator[Piece]:
        """The shards, one in memory at a time."""
        corpus, spans = self._corpus, self._corpus.repeated_spans
        is_counted = np.append(corpus.counts.all_documents.tokens > 0, False)
        number = np.where(is_counted, np.cumsum(is_counted) - 1, -1)
        for part, counted in zip(
            corpus.streams.parts(), corpus.token_numbers.parts(corpus.streams), strict=True
        ):
            stream = counted.shard.stream
            if stream is not part.shard.stream:  # lemmas have taken their forms' places
                stream = np.where(stream, stream, part.shard.stream)
            is_repeated = np.zeros(len(stream), bool)
            own = slice(*np.searchsorted(spans.start, part.first_position + np.array([0, len(stream)])))
            for start, end in zip(spans.start[own].tolist(), spans.end[own].tolist(), strict=True):
                is_repeated[start - part.first_position : end - part.first_position] = True
            words = looked_up(self._of_type[counted.types], stream)
            yield Piece(words, is_repeated, part.shard.starts, number[part.documents], part.first_position)


def comparable(corpus: Corpus, least: int) -> np.ndarray:
    """The numbers of the commonest tokens that are seen `least` times and are words, from the commonest down."""
    names, totals = corpus.counts.tokens, corpus.counts.totals * (corpus.kinds != kinds.NUMBER)
    ranked = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= least)][: 2 * MOST_WORDS]
    words = [token for token in ranked.tolist() if _IS_WORD(names[token]) and not _HAS_DIGIT(names[token])]
    return np.array(words[:MOST_WORDS], np.int64)
