"""Stop lists, stems and lemmas by language. Each library is slow to import, so is loaded when asked for."""

from collections.abc import Callable
from pathlib import Path

from wordtide.config.tokens import TokenSettings
from wordtide.errors import UserError

SNOWBALL = {
    **{"ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish"},
    **{"fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch", "pt": "portuguese"},
    **{"nb": "norwegian", "no": "norwegian", "ro": "romanian", "ru": "russian", "sv": "swedish"},
    "nn": "norwegian",
}
# The libraries file some languages under a close relative's code, or their macrolanguage's.
STOP_LIST_CODES = {"nb": "no", "nn": "no", "bs": "hr", "hbs": "hr", "sh": "hr"}
LEMMA_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs", "sh": "hbs"}
DOTLESS_I = ("tr", "az")


def lowercaser(settings: TokenSettings) -> Callable[[str], str]:
    """The function that puts a word of the study's language in lower case."""
    if settings.language_rules and settings.language in DOTLESS_I:
        return lambda word: word.replace("İ", "i").replace("I", "ı").lower()
    return str.lower


def own_list(language: str) -> tuple[set[str], set[str]]:
    """A language's determiners, and all its function words. Both are empty if function_words.txt lacks it."""
    for line in Path(__file__).with_name("function_words.txt").read_text("utf-8").splitlines():
        if line.startswith(f"{language}\t"):
            _, determiners, others = line.split("\t")
            return set(determiners.split()), {*determiners.split(), *others.split()}
    return set(), set()


def stop_list(language: str) -> set[str]:
    """A language's function words; or else its stopwords-iso list, which may have content words too."""
    if function_words := own_list(language)[1]:
        return function_words
    import stopwordsiso

    language = STOP_LIST_CODES.get(language, language)
    if not stopwordsiso.has_lang(language):
        raise UserError(f"tokens.stopwords: there is no list for '{language}'. Give a file of your own.")
    return stopwordsiso.stopwords(language)


def stemmer(language: str) -> Callable[[str], str]:
    """The Snowball stemmer for a language code."""
    if language not in SNOWBALL:
        raise UserError(
            f"tokens.reduce: there are stemmers for {', '.join(sorted(SNOWBALL))}, not '{language}'."
        )
    from nltk.stem.snowball import SnowballStemmer

    return SnowballStemmer(SNOWBALL[language]).stem


def lemmatizer(settings: TokenSettings) -> Callable[[str], str]:
    """From a word to its lemma in simplemma's dictionary. Case matters: German *Macht* is not *macht*."""
    from simplemma import Lemmatizer

    language, lower = settings.language, lowercaser(settings)
    lemmatize = Lemmatizer(cache_max_size=0).lemmatize
    code = LEMMA_CODES.get(language, language)
    try:
        lemmatize("a", code)
    except ValueError:
        raise UserError(
            f"The corpus has no lemmas of its own, and there is no dictionary for '{language}'."
        ) from None

    def lemma(word: str) -> str:
        found = lemmatize(word, code)
        # The dictionary tries a word in lower case too, but knows no dotless i.
        return lemmatize(lower(word), code) if lower(word) != word.lower() == found.lower() else found

    return lemma


def wordnet_lemmatizer(language: str) -> Callable[[str], str]:
    """From an English word to its lemma in WordNet, taking it for a noun."""
    if language != "en":
        raise UserError(f"tokens.reduce: wordnet is for English. For '{language}', use lemma or stem.")
    from nltk.stem import WordNetLemmatizer

    lemmatize = WordNetLemmatizer().lemmatize
    try:
        lemmatize("words")
    except LookupError:
        raise UserError(
            "tokens.reduce: wordnet needs NLTK's WordNet data. Get it with `python -m nltk.downloader wordnet`, "
            "point NLTK_DATA at a copy, or use `reduce: lemma`, which needs no download."
        ) from None
    except PermissionError as error:
        raise UserError(f"NLTK refuses its WordNet data: {error}") from None
    return lemmatize
