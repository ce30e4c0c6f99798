"""How particular languages part and join their words."""

from typing import NamedTuple


class Orthography(NamedTuple):
    """A language's departures from the default tokeniser, as patterns for the `regex` module."""

    clitic: str = ""  # a token of its own, which takes its apostrophe with it
    joiner: str = "'"  # what may stand between two letters of a word
    spellings: tuple[tuple[str, str], ...] = ()  # patterns, and the one way to write each


_HEBREW = r"[\u05d0-\u05f2]"
_ENCLITIC = r"(?i:ls|ns|[lmnst])\b"
_HEBREW_SCRIPT = Orthography(
    # Gershayim mark an acronym, near its end. After nothing but prefixes, and before a word, they open a quotation.
    joiner=rf"""'|(?<={_HEBREW}\p{{M}}*)"(?={_HEBREW})(?!(?<=\b[והבכלמש]{{1,3}}")(?:{_HEBREW}\p{{M}}*){{3}})""",
    spellings=(("׳", "'"), (rf"״|(?<={_HEBREW})(?:[“”]|'')(?={_HEBREW})", '"')),
)
ORTHOGRAPHIES = {
    # A closed list, so that aujourd'hui, quelqu'un and presqu'île stay whole.
    "fr": Orthography(clitic=r"(?i:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu)'"),
    # Almost any word may lose its vowel before another. Articles do so before numbers and quotations too.
    "it": Orthography(clitic=r"(?i:\p{L}+'(?=[aeiouhàèéìòù])|(?:[cdl]|un|(?:a|da|de|ne|su|que)ll|quest)')"),
    "ca": Orthography(
        clitic=rf"(?i:[dlmnst])'(?!{_ENCLITIC})|(?<=\p{{L}})'{_ENCLITIC}",
        joiner=rf"'(?!{_ENCLITIC})|(?<=[lL])·(?=[lL])",
        spellings=(("ŀ", "l·"), ("Ŀ", "L·"), (r"(?<=\p{L}[lL])[•∙‧⋅](?=[lL])|(?<=\p{L}l)\.(?=l\p{L})", "·")),
    ),
    "he": _HEBREW_SCRIPT,
    "yi": _HEBREW_SCRIPT,
}
