"""Stop lists, stems and lemmas by language. Each library is slow to import, so is loaded when asked for."""

from collections.abc import Callable

from wordtide.errors import UserError

SNOWBALL = {
    **{"ar": "arabic", "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish"},
    **{"fr": "french", "hu": "hungarian", "it": "italian", "nl": "dutch", "pt": "portuguese"},
    **{"nb": "norwegian", "no": "norwegian", "ro": "romanian", "ru": "russian", "sv": "swedish"},
}


def stop_list(language: str) -> set[str]:
    import stopwordsiso

    if not stopwordsiso.has_lang(language):
        raise UserError(f"tokens.stopwords: there is no list for '{language}'. Give a file of your own.")
    return stopwordsiso.stopwords(language)


def stemmer(language: str) -> Callable[[str], str]:
    if language not in SNOWBALL:
        raise UserError(
            f"tokens.reduce: there are stemmers for {', '.join(sorted(SNOWBALL))}, not '{language}'."
        )
    from nltk.stem.snowball import SnowballStemmer

    return SnowballStemmer(SNOWBALL[language]).stem


def lemmatizer(language: str) -> Callable[[str], str]:
    from simplemma import Lemmatizer

    lemmatize = Lemmatizer(cache_max_size=0).lemmatize
    code = "nb" if language == "no" else language
    try:
        lemmatize("a", code)
    except ValueError:
        raise UserError(
            f"The corpus has no lemmas of its own, and there is no dictionary for '{language}'."
        ) from None
    return lambda word: lemmatize(word, code)


def wordnet_lemmatizer(language: str) -> Callable[[str], str]:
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
