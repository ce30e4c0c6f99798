"""Settings for what counts as a token."""

from typing import Any, Literal

from pydantic import Field, field_validator

from wordtide.config.base import AnyCase, OneOrMore, Settings
from wordtide.errors import suggest

# What is left out of the text unless `tokens.keep` names it, and what a note calls it.
KINDS = {
    "addresses": "web and e-mail addresses",
    "markup": "tags and entities",
    "markdown": "Markdown's apparatus",
    "subtitles": "subtitles' timings and repeats",
    "gutenberg": "Project Gutenberg's wrapper",
    "placeholders": "placeholders for missing text",
    "copyright": "copyright notices",
    "running_heads": "running heads",
    "document_symbols": "document symbols",
    "mojibake": "garbled letters, which were mended",
    "speakers": "speakers' names",
    "stage_directions": "stage directions",
    "hidden_text": "hidden text and ruby in Word files",
}


# ISO 639-2's codes, as catalogues give them, and withdrawn ones, for the languages that have rules or a stemmer.
_SAME = """ara:ar aze:az cat:ca dan:da deu:de ger:de eng:en spa:es fin:fi fra:fr fre:fr heb:he iw:he hun:hu
    ita:it jpn:ja nld:nl dut:nl nob:nb nno:nn nor:no por:pt ron:ro rum:ro rus:ru swe:sv tur:tr yid:yi zho:zh
    chi:zh fil:tl in:id"""
SAME_LANGUAGE = dict(pair.split(":") for pair in _SAME.split())


class TokenSettings(Settings):
    """The config's `tokens`, which docs/tokens.md describes."""

    tokenizer: AnyCase[Literal["words", "wordpunct", "whitespace"]] = "words"
    language: str = "en"
    tagger: str | None = None
    keep: OneOrMore[AnyCase[str]] = []
    whole_numbers: bool = True
    language_rules: bool = True
    lowercase: bool = True
    letters_only: bool = False
    min_length: int = Field(1, ge=1)
    stopwords: bool | str | list[str] = Field(False, union_mode="left_to_right")
    spellings: str | None = None
    reduce: AnyCase[Literal["none", "lemma", "stem", "wordnet"]] = "none"

    @field_validator("language")
    @classmethod
    def _language_code(cls, given: str) -> str:
        code = given.lower().replace("_", "-").partition("-")[0]
        if not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
            raise ValueError(f"'{given}' is not a language code such as en, de, is or zh")
        return SAME_LANGUAGE.get(code, code)

    @field_validator("keep")
    @classmethod
    def _known_kinds(cls, given: list[str]) -> list[str]:
        for kind in given:
            if kind not in ("all", *KINDS):
                raise ValueError(f"'{kind}' is not a kind that is left out. {suggest(kind, ['all', *KINDS])}")
        return [kind for kind in KINDS if kind in given or "all" in given]

    @field_validator("stopwords", mode="before")
    @classmethod
    def _file_list_or_switch(cls, given: Any) -> Any:
        if isinstance(given, dict) or (
            isinstance(given, list) and any(isinstance(w, list | dict) for w in given)
        ):
            raise ValueError("give a file, a list of words, or true for the language's list")
        return given

    def files(self) -> list[str]:
        """Files that the settings name."""
        return [path for path in (self.stopwords, self.spellings) if isinstance(path, str)]
