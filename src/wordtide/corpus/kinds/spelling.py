"""What the vocabulary alone says of each word's kind: lists of function words, and the ways to write a number."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import regex

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.kinds.names import CONTENT, FUNCTION, NUMBER
from wordtide.corpus.tokens import languages
from wordtide.corpus.tokens.tokenizers import has_word

# Figures, with any unit or ending (5m, 1990s, 60th); and Roman numerals to 39, past which they spell words.
FIGURES = regex.compile(r"\W*\p{N}|(?i:(?=[ivx]{2})x{0,3}(ix|iv|v?i{0,3})$)")
SPELT_OUT = [*range(101), *range(200, 1001, 100), *(n * 1000**power for n in (1, 2) for power in range(1, 5))]
# A list that covers a smaller share of the tokens is not for this text's language, or its spelling.
LEAST_COVERED = 0.15
# Function words are about this share of running text, and this few.
COMMONEST_SHARE, MOST_COMMONEST = 0.45, 100
LEAST_VOCABULARY = 1000  # with fewer words, a rank says nothing


def number_words(language: str) -> set[str]:
    """The words in a language's cardinals and ordinals, by the spelling rules of Unicode's CLDR."""
    from unicode_rbnf import RbnfEngine
    from unicode_rbnf.engine import RbnfError

    code = "nb" if language == "no" else language
    if code not in RbnfEngine.get_supported_languages():
        return set()
    engine, words = RbnfEngine.for_language(code), set[str]()
    for rules in (name for name in engine.rulesets if regex.match("spellout-(cardinal|ordinal)", name)):
        for number in SPELT_OUT:
            with suppress(RbnfError):  # not every set of rules reaches every number
                spelt = "".join(engine.iter_format_number(number, rules))
                words.update(regex.findall(r"[\p{L}\p{M}]+", spelt.replace("\u00ad", "").lower()))
    return words


def by_spelling(
    tokens: Sequence[str], totals: np.ndarray, settings: TokenSettings
) -> tuple[np.ndarray, bool]:
    """Each token's kind, none being a name; and whether the list of function words fits the text."""
    import stopwordsiso

    language, lower = settings.language, [token.lower() for token in tokens]
    numbers = number_words(language)
    # Stop lists are made for search engines and hold some content words, so they are only the second choice.
    function = languages.own_list(language)[1] or set(stopwordsiso.stopwords(language)) - numbers
    if settings.reduce == "stem":
        function, numbers = (set(map(languages.stemmer(language), words)) for words in (function, numbers))
    kinds = np.full(len(tokens), CONTENT, np.uint8)
    kinds[np.array([word in numbers or bool(FIGURES.match(word)) for word in lower], bool)] = NUMBER
    kinds[np.array([word in function or _is_a_sign(word) for word in lower], bool)] = FUNCTION
    is_filtered = bool(settings.stopwords) or settings.min_length > 1
    return kinds, is_filtered or bool(totals[kinds == FUNCTION].sum() >= LEAST_COVERED * totals.sum())


def _is_a_sign(word: str) -> bool:
    """Punctuation, where that is counted, or a lone letter of an alphabet."""
    return not has_word(word) or (len(word) == 1 and word.islower())


def commonest(totals: np.ndarray) -> np.ndarray:
    """The tokens that pass for function words where neither a list nor tags name them."""
    ranked = np.argsort(-totals, kind="stable")[: MOST_COMMONEST * (len(totals) >= LEAST_VOCABULARY)]
    return ranked[np.cumsum(totals[ranked]) <= COMMONEST_SHARE * totals.sum()]
