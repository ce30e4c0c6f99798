"""Which token each type counts as. Filters and reductions run on the vocabulary, never on the text."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np
import regex

from wordtide.corpus.queries.lexicon import Lexicon
from wordtide.corpus.tokens import languages
from wordtide.corpus.tokens.tokenizers import IDEOGRAPHS
from wordtide.errors import UserError
from wordtide.files import arrow

LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}\u200c\u200d]*")
NO_SEGMENTER = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
IDEOGRAPH = regex.compile(f"[{IDEOGRAPHS}]")
CLASSICAL_CHINESE = "lzh"  # where a character is a fair unit


def count_as(lexicon: Lexicon, in_use: np.ndarray) -> tuple[Sequence[str], np.ndarray]:
    """The sorted tokens, and the number of the token for each type: one past the last, if it is not counted."""
    settings = lexicon.settings
    passes = in_use & lexicon.is_word if settings.tokenizer == "words" else in_use.copy()
    for test in [bool, *_filters(lexicon)]:
        passes &= np.fromiter(map(test, lexicon.regular), bool, len(passes))
    source = lexicon.lemmas if settings.reduce == "lemma" else lexicon.regular
    words = list(compress(source, passes.tolist()))
    if make := {"stem": languages.stemmer, "wordnet": languages.wordnet_lemmatizer}.get(settings.reduce):
        reduce = make(settings.language)
        reduced = {word: reduce(word) or word for word in set(words)}
        words = [reduced[word] for word in words]
    tokens, numbers = arrow.ranked(words)
    token_of_type = np.full(len(passes), len(tokens), np.int32)
    token_of_type[passes] = numbers
    return tokens, token_of_type


def check_segmented(lexicon: Lexicon, tokens: Sequence[str], totals: np.ndarray) -> None:
    """Stops where much of the text is in a script without spaces, and was not cut into words."""
    first = bisect_left(tokens, "\u0e00")
    foreign = list(zip(tokens[first:], totals[first:].tolist(), strict=True))
    by_character = lexicon.tokenizer == ("words", "") and lexicon.settings.language != CLASSICAL_CHINESE
    for script, longest_mean, advice in (
        (IDEOGRAPH, 4, "Chinese or Japanese. Set tokens.language to zh or ja, with the default tokenizer"),
        (NO_SEGMENTER, 10, "Thai, Lao, Khmer or Burmese. Put spaces between its words first"),
    ):
        written = [(len(token), count) for token, count in foreign if script.search(token)]
        signs, words = sum(size * count for size, count in written), sum(count for _, count in written)
        unsegmented = signs > longest_mean * words or (
            script is IDEOGRAPH and by_character and signs == words
        )
        if (
            written
            and unsegmented
            and signs > 0.2 * (totals @ np.fromiter(map(len, tokens), np.int64, len(tokens)))
        ):
            raise UserError(f"The text has no spaces between its words, and looks like {advice}.")


def _filters(lexicon: Lexicon) -> list[Callable[[str], object]]:
    settings = lexicon.settings
    filters: list[Callable[[str], object]] = []
    if settings.letters_only:
        filters.append(LETTERS.fullmatch)
    if settings.min_length > 1:
        filters.append(lambda form: len(form) >= settings.min_length)
    if settings.stopwords:
        stop = {
            lexicon.tokenizer.clean(word).lower()
            for word in _stop_words(settings.stopwords, settings.language)
        }
        filters.append(lambda form: form.lower() not in stop)
    return filters


def _stop_words(setting: bool | str | list[str], language: str) -> list[str]:
    if isinstance(setting, str):
        from wordtide.files.tables import read_word_list

        return read_word_list(setting)
    return setting if isinstance(setting, list) else list(languages.stop_list(language))
