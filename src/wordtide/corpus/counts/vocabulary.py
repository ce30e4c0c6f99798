"""Which token each type counts as. Filters and reductions run on the vocabulary, never on the text."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
import regex

from wordtide.corpus.model import FORM, LEMMA
from wordtide.corpus.queries.lexicon import Lexicon
from wordtide.corpus.queries.search import Streams
from wordtide.corpus.streams.index import Part
from wordtide.corpus.tokens import languages
from wordtide.corpus.tokens.tokenizers import IDEOGRAPHS
from wordtide.errors import UserError
from wordtide.files import arrow

LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}\u200c\u200d]*")
NO_SEGMENTER = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
IDEOGRAPH = regex.compile(f"[{IDEOGRAPHS}]")
# With each script, a mean length that its words stay well under and its clauses exceed.
UNSPACED = (
    (IDEOGRAPH, 4, "Chinese or Japanese. Set tokens.language to zh or ja, with the default tokenizer"),
    (NO_SEGMENTER, 10, "Thai, Lao, Khmer or Burmese. Put spaces between its words first"),
)
MUCH = 0.2  # of all letters: more than quotations would make up
CLASSICAL_CHINESE = "lzh"  # where a character is a fair unit


class TokenNumbers(NamedTuple):
    """What each position is counted as. For a part from `parts`, that is `of_type[part.types][part.shard.stream]`."""

    of_type: np.ndarray  # the token's row in the vocabulary, or one past the last, if it is not counted
    passes: np.ndarray  # whether each form passes the filters: not 0

    def parts(self, streams: Streams, among: np.ndarray | None = None) -> Iterator[Part]:
        """The shards, or those with these numbers, as they are counted."""
        return _as_counted(streams, self.passes > 0, among)

    def of_forms(self, streams: Streams, forms: np.ndarray) -> np.ndarray:
        """The numbers of the tokens that the types in this mask are counted as."""
        forms = forms & (self.passes > 0)
        return self.of_type[_in_use(streams, forms) if _counts_own_lemmas(streams.lexicon) else forms]


def _counts_own_lemmas(lexicon: Lexicon) -> bool:
    return lexicon.settings.reduce == "lemma" and lexicon.has(LEMMA)


def _as_counted(streams: Streams, passes: np.ndarray, among: np.ndarray | None = None) -> Iterator[Part]:
    """Where a corpus's own lemmas are counted, they take their forms' places, as types after the last form."""
    for part in streams.parts(among):
        if _counts_own_lemmas(streams.lexicon):
            forms, lemmas = part.shard.stream, part.shard.layer(LEMMA).astype(np.uint32)
            stream = np.where(lemmas, lemmas + len(part.types), forms) * passes[part.types][forms]
            types = np.append(part.types, part.numbers[LEMMA] + len(passes))
            part = part._replace(shard=replace(part.shard, stream=stream), numbers={FORM: types})
        yield part


def _in_use(streams: Streams, passes: np.ndarray) -> np.ndarray:
    """The counted types that occur in a document of the study, among those whose forms pass."""
    by_lemma = _counts_own_lemmas(streams.lexicon)
    used = np.zeros(len(passes) + by_lemma * len(streams.lexicon.own_lemmas), bool)
    for part in _as_counted(streams, passes):
        kept, types = part.documents >= 0, part.types
        if by_lemma or not kept.all():
            types = types[part.shard.stream[1:][np.repeat(kept, np.diff(part.shard.starts))]]
        used[types] = True
    used[: len(passes)] &= passes
    return used


def count_as(streams: Streams) -> tuple[Sequence[str], TokenNumbers]:
    """The sorted tokens of the study, and which of them each type is counted as."""
    lexicon, settings = streams.lexicon, streams.lexicon.settings
    passes = lexicon.is_word.copy() if settings.tokenizer == "words" else np.ones(len(lexicon.forms), bool)
    for test in [bool, *_filters(lexicon)]:
        passes &= np.fromiter(map(test, lexicon.regular), bool, len(passes))
    source = lexicon.lemmas if settings.reduce == "lemma" else lexicon.regular
    counted = _in_use(streams, passes)
    words = list(compress(chain(source, lexicon.own_lemmas), counted.tolist()))
    if make := {"stem": languages.stemmer, "wordnet": languages.wordnet_lemmatizer}.get(settings.reduce):
        reduce = make(settings.language)
        reduced = {word: reduce(word) or word for word in set(words)}
        words = [reduced[word] for word in words]
    tokens, numbers = arrow.ranked(words)
    token_of_type = np.full(len(counted), len(tokens), np.int32)
    token_of_type[counted] = numbers
    return tokens, TokenNumbers(token_of_type, passes.view(np.uint8))


def check_segmented(lexicon: Lexicon, tokens: Sequence[str], totals: np.ndarray) -> None:
    """Stops where much of the text is in a script without spaces, and was not cut into words."""
    first = bisect_left(tokens, "\u0e00")
    foreign = list(zip(tokens[first:], totals[first:].tolist(), strict=True))
    by_character = lexicon.tokenizer[:2] == ("words", "") and lexicon.settings.language != CLASSICAL_CHINESE
    for script, longest_mean, advice in UNSPACED:
        written = [(len(token), count) for token, count in foreign if script.search(token)]
        signs, words = sum(size * count for size, count in written), sum(count for _, count in written)
        uncut = signs > longest_mean * words or (script is IDEOGRAPH and by_character and signs == words)
        if written and uncut and signs > MUCH * (totals @ np.fromiter(map(len, tokens), np.int64)):
            raise UserError(f"The text has no spaces between its words, and looks like {advice}.")


def _filters(lexicon: Lexicon) -> list[Callable[[str], object]]:
    settings = lexicon.settings
    filters: list[Callable[[str], object]] = []
    if settings.letters_only:
        filters.append(LETTERS.fullmatch)
    if settings.min_length > 1:
        filters.append(lambda form: len(form) >= settings.min_length)
    if settings.stopwords:
        words = _stop_words(settings.stopwords, settings.language)
        stop = {lexicon.lower(lexicon.tokenizer.clean(word)) for word in words}
        stop |= lexicon.tokenizer.elided(stop)
        filters.append(lambda form: lexicon.lower(form) not in stop)
    return filters


def _stop_words(setting: bool | str | list[str], language: str) -> list[str]:
    if isinstance(setting, str):
        from wordtide.files.tables import read_word_list

        return read_word_list(setting)
    return setting if isinstance(setting, list) else list(languages.stop_list(language))
