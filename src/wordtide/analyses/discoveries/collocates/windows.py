"""The words near any hits: up to five on each side, within the sentence."""

from collections.abc import Iterator

import numpy as np
import regex

from wordtide.compiled import compiled
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.model import SENTENCE
from wordtide.corpus.queries.search import Hits

REACH = 5  # words on each side, the usual span for collocates. Punctuation takes no place
ENDS_SENTENCE = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*$")
HITS_AT_ONCE = 200_000


class Windows:
    """Prepares once what the corpus decides. `around` then takes the hits of any query."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, forms = corpus, corpus.streams.lexicon.forms
        self.is_word = corpus.streams.lexicon.is_word
        self.ends = np.array([not form.isalnum() and bool(ENDS_SENTENCE.search(form)) for form in forms])

    def around(self, hits: Hits) -> Iterator[tuple[Hits, np.ndarray]]:
        """Some of the hits at a time, with a row for each: its neighbours' token numbers, and otherwise -1.

        The hits must be in the order of the corpus. A word that the filters leave out takes its place, unnamed.
        """
        streams, numbers = self.corpus.streams, self.corpus.token_numbers
        for written, counted in zip(streams.parts(), numbers.parts(streams), strict=True):
            shard, first = written.shard, written.first_position
            low, high = np.searchsorted(hits.start, [first, first + len(shard.stream)])
            token_of = numbers.of_type[counted.types]
            token_of[token_of == len(self.corpus.counts.tokens)] = -1
            # A corpus that marks its sentences knows better than its full stops.
            ends = self.ends[written.types] & (not shard.layer(SENTENCE)[-2])
            text = shard.stream, shard.layer(SENTENCE), self.is_word[written.types], ends
            for at in range(low, high, HITS_AT_ONCE):
                some = hits.take(slice(at, min(at + HITS_AT_ONCE, high)))
                start = some.start - first
                yield some, _neighbours(start, start + some.length - 1, *text, counted.shard.stream, token_of)


@compiled
def _neighbours(
    firsts: np.ndarray,
    lasts: np.ndarray,
    stream: np.ndarray,
    sentence: np.ndarray,
    is_word: np.ndarray,
    ends: np.ndarray,
    counted: np.ndarray,
    token_of: np.ndarray,
) -> np.ndarray:
    """The tokens of the REACH words before each hit and after it, and -1 past the end of its sentence."""
    tokens = np.full((len(firsts), 2 * REACH), -1, np.int32)
    for hit in range(len(firsts)):
        for at, step, place in ((firsts[hit], -1, 0), (lasts[hit], 1, REACH)):
            end = place + REACH
            while place < end and stream[at + step] and sentence[at + step] == sentence[at]:
                if ends[stream[min(at, at + step)]]:
                    break
                at += step
                if is_word[stream[at]]:
                    tokens[hit, place] = token_of[counted[at]]
                    place += 1
    return tokens
