"""What a token is. Tokenisers see each distinct run of text between spaces once, a run a line."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

import regex

from wordtide.config.tokens import TokenSettings
from wordtide.corpus.tokens.hyphens import rejoined
from wordtide.errors import UserError

IDEOGRAPHS = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{IDEOGRAPHS}]]"
_WORD = rf"{_LETTER}+(?:\p{{M}}+{_LETTER}*|['\u200c\u200d]{_LETTER}+)*"
# Only a short cut: the rest would cut in the same places, in twice as many matches.
_COMMON = r"[A-Za-z0-9\n]+(?=[ -&(-/:-@\n])|[.,]\n?|\n"
PATTERNS = {
    "words": rf"{_COMMON}|{_WORD}|[{IDEOGRAPHS}]\p{{M}}*|[^\s\p{{C}}]",
    "segmented": rf"{_WORD}|(?:[{IDEOGRAPHS}]\p{{M}}*)+|[^\s\p{{C}}]",
    "wordpunct": r"\w+|[^\w\s]+",
    "whitespace": r"[^\s\x1c-\x1f]+",
}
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

has_word = re.compile(r"[^\W_]").search


class Tokenizer(NamedTuple):
    name: str
    segmenter: str = ""  # the language, where its words are not written apart

    @classmethod
    def of(cls, settings: TokenSettings) -> "Tokenizer":
        segmented = settings.tokenizer == "words" and settings.language in SEGMENTERS
        return cls(settings.tokenizer, settings.language if segmented else "")

    def check_installed(self) -> None:
        packages = SEGMENTERS.get(self.segmenter, ())
        if not all(find_spec(package.replace("-", "_")) for package in packages):
            raise UserError(
                f"tokens.language: {self.segmenter} needs a word segmenter, wordtide's '{self.segmenter}' extra. "
                f"Install it with: pip install {' '.join(packages)}"
            )

    def clean(self, text: str) -> str:
        """One spelling for what readers see as the same. The other tokenisers take text as it is."""
        if self.name != "words" or text.isascii():
            return text
        return unicodedata.normalize("NFC", _UNPLAIN.sub(lambda sign: PLAIN_SPELLING[sign[0]], text))

    def split(self, text: str) -> list[str]:
        """The tokens, punctuation included. Line ends are kept, and may stand for the cuts beside them."""
        tokens = _pattern("segmented" if self.segmenter else self.name).findall(
            self.clean(text), concurrent=False
        )
        if not self.segmenter:
            return tokens
        segment = _segmenter(self.segmenter)
        return [word for run in tokens for word in (segment(run) if _IDEOGRAPH.match(run) else [run])]

    @property
    def rejoin(self) -> Callable[[str], str]:
        """Mends the words that are broken across lines, if this tokeniser does."""
        return rejoined if self.name == "words" else str


@cache
def _pattern(name: str) -> regex.Pattern[str]:
    return regex.compile(PATTERNS[name] + r"|\n", regex.V1)


@cache
def _segmenter(language: str) -> Callable[[str], list[str]]:
    if language == "zh":
        import rjieba

        return rjieba.cut
    import fugashi

    tagger = fugashi.Tagger("-Owakati")
    return lambda run: tagger.parse(run).split()
