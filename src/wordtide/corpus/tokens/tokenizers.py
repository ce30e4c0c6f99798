"""What a token is. Tokenisers see each distinct run of text between spaces once, a run a line."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

import regex

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.tokens.orthographies import ORTHOGRAPHIES, Orthography
from wordtide.errors import UserError

IDEOGRAPHS = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
# Transcribers of old print and manuscripts give ligatures private codes. Word's bullets are F000 to F0FF.
_PRIVATE_LETTERS = r"\ue000-\uefff\uf100-\uf7ff"
_LETTER = rf"[[\p{{L}}\p{{N}}{_PRIVATE_LETTERS}]--[{IDEOGRAPHS}]]"
# Thousands in the English, Indian and continental ways; decimals, dates and sections; times of day. Not 1,2,3.
_NUMBER = (
    r"(?=\d)(?<!\d[.,:])(?:\d{1,3}(?:[,٬]\d{2,3})*[,٬]\d{3}(?:[.٫]\d+)?|\d{1,3}(?:[.\xa0\u2009\u202f]\d{3})+(?:,\d+)?"
    r"|\d++(?:[.٫]\d++){1,8}|\d++,\d{1,2}|0,\d+|\d\d?(?::\d\d){1,2})(?![.,:]?\d)"
)
_NAME_WITH_DECIMALS = rf"(?!\d){_LETTER}++(?<=\d)(?:\.\d++){{1,8}}"  # PM2.5, v1.0.3
# Only a short cut: the rest would cut in the same places, in twice as many matches.
_COMMON = r"[A-Za-z0-9\n]+(?=[ -&(-/:-@\n])(?![.,:]\d)|[.,]\n?|\n"
OTHER_PATTERNS = {"wordpunct": r"\w+|[^\w\s]+", "whitespace": r"[^\s\x1c-\x1f]+"}
SEGMENTERS = {"zh": ("rjieba",), "ja": ("fugashi", "unidic-lite")}
_FULL_WIDTH = "".join(filter(str.isalnum, map(chr, range(0xFF10, 0xFF5B))))
# Two apostrophes, long s, ligatures, wide letters, and invisible signs that printers put inside words.
PLAIN_SPELLING = {
    **dict.fromkeys("’ʼ", "'"),
    **{sign: unicodedata.normalize("NFKC", sign) for sign in "ſﬀﬁﬂﬃﬄﬅﬆĳĲ" + _FULL_WIDTH},
    **dict.fromkeys("\u00ad\u2060\ufeff\u200e\u200f", ""),
}
_UNPLAIN = re.compile(f"[{''.join(PLAIN_SPELLING)}]")
_IDEOGRAPH = regex.compile(f"[{IDEOGRAPHS}]")

has_word = re.compile(rf"[^\W_]|[{_PRIVATE_LETTERS}]").search


class Tokenizer(NamedTuple):
    """The settings that decide where text is cut, and no others."""

    name: str
    segmenter: str = ""  # the language, where its words are not written apart
    orthography: str = ""  # the language, where it has rules of its own
    whole_numbers: bool = True

    @classmethod
    def of(cls, settings: TokenSettings) -> "Tokenizer":
        """The tokeniser that a study's settings ask for."""
        if settings.tokenizer != "words":
            return cls(settings.tokenizer)
        language = settings.language
        segmenter = language if language in SEGMENTERS else ""
        orthography = language if settings.language_rules and language in ORTHOGRAPHIES else ""
        return cls(settings.tokenizer, segmenter, orthography, settings.whole_numbers)

    def check_installed(self) -> None:
        """Stops if the language's segmenter is missing."""
        packages = SEGMENTERS.get(self.segmenter, ())
        if not all(find_spec(package.replace("-", "_")) for package in packages):
            raise UserError(
                f"tokens.language: {self.segmenter} needs a word segmenter, wordtide's '{self.segmenter}' extra. "
                f"Install it with: pip install {' '.join(packages)}"
            )

    def clean(self, text: str) -> str:
        """One spelling for what readers see as the same. The other tokenisers take text as it is."""
        if self.name != "words":
            return text
        if not text.isascii():
            text = unicodedata.normalize("NFC", _UNPLAIN.sub(lambda sign: PLAIN_SPELLING[sign[0]], text))
        for written, plain in ORTHOGRAPHIES[self.orthography].spellings if self.orthography else ():
            text = regex.sub(written, plain, text)
        return text

    def elided(self, words: set[str]) -> set[str]:
        """The clitics that a stop list names: as `l`, as `le`, or within `l'hi`."""
        if not self.orthography:
            return set()
        shortened = (f"{stem}'" for word in words for stem in (word, word.rstrip("aeio")) if stem.isalpha())
        pieces = {piece for word in words if "'" in word for piece in self.split(word)}
        return {*shortened, *(piece for piece in pieces if "'" in (piece[0], piece[-1]))}

    def split(self, text: str) -> list[str]:
        """The tokens, punctuation included. Line ends are kept, and may stand for the cuts beside them."""
        tokens = _pattern(self).findall(self.clean(text), concurrent=False)
        if not self.segmenter:
            return tokens
        segment = _segmenter(self.segmenter)
        return [word for run in tokens for word in (segment(run) if _IDEOGRAPH.match(run) else [run])]


@cache
def _pattern(tokenizer: Tokenizer) -> regex.Pattern[str]:
    if tokenizer.name in OTHER_PATTERNS:
        return regex.compile(OTHER_PATTERNS[tokenizer.name] + r"|\n", regex.V1)
    clitic, joiner, _ = ORTHOGRAPHIES.get(tokenizer.orthography, Orthography())
    rest = rf"(?:\p{{M}}+{_LETTER}*|(?:{joiner}|[\u200c\u200d]){_LETTER}+)*"
    ideograph = rf"[{IDEOGRAPHS}]\p{{M}}*"
    choices = [
        "" if tokenizer.segmenter else _COMMON,
        clitic,
        rf"(?:{_NUMBER}|{_NAME_WITH_DECIMALS}){_LETTER}*{rest}" if tokenizer.whole_numbers else "",
        rf"{_LETTER}+{rest}",
        f"(?:{ideograph})+" if tokenizer.segmenter else ideograph,
        r"[^\s\p{C}]|\n",
    ]
    return regex.compile("|".join(filter(None, choices)), regex.V1)


@cache
def _segmenter(language: str) -> Callable[[str], list[str]]:
    if language == "zh":
        import rjieba

        return rjieba.cut
    import fugashi

    tagger = fugashi.Tagger("-Owakati")
    return lambda run: tagger.parse(run).split()
