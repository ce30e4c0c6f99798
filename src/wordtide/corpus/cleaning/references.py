"""Web and e-mail addresses, and documents' symbols such as `A/73/PV.5`.

Each pattern starts at the reference's sign, which is quick to find, and looks back from there for its `head`.
"""

from collections.abc import Iterator

import regex

from wordtide.corpus.cleaning.sieve import Sieve

# An address stops at a space, a quotation mark, a dash, or a script that is written without spaces.
_PATH = r"""[^\s<>"“”‘’«»—…()\[\]\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffef]"""
_REST = rf"{_PATH}*(?:\({_PATH}{{0,100}}\){_PATH}*){{0,3}}(?<![.,;:!?'*])"
_LABEL = r"[a-z\d][a-z\d-]{0,62}"
_ADDRESS = regex.compile(
    rf":(?<=(?P<head>(?i:https?|s?ftp|file)):)(?:/{{1,2}}{_REST}|(?=…))"
    r"|@(?<=(?P<head>(?:mailto:)?[A-Za-z\d][\w.+%-]{0,63})@)(?:[A-Za-z\d-]{1,63}\.){1,6}[A-Za-z]{2,20}\b"
    rf"|\.(?<=\b(?P<head>www|WWW)\.)(?=[\w-]+\.\w){_REST}"
    # A bare host is in lower case, so that Amazon.com stays, and has a path or an ending that is no word.
    rf"|\.(?=com|org|net|gov|edu|int|[a-z]{{2,3}}/)(?<=(?<![\w.@-])(?!dot\.)(?P<head>(?:{_LABEL}\.){{0,4}}{_LABEL})\.)"
    rf"(?:(?:com|org|net|gov|edu|int)(?:\.[a-z]{{2}})?\b(?:/{_REST})?"
    rf"|(?<=[a-z]\.)(?!and/|or/|s?he/|h[ei][rsm]/)[a-z]{{2,3}}/(?=\w){_REST})"
)

_PART = r"(?:(?:PV|SR|Add|Rev|Corr|Res|L)\. ?[\dlI]+\b|[A-Z\d][A-Za-z\d]{0,7}(?:[.-][\dIVX]+\b){0,4})"
# The UN's scheme, which other bodies follow: an organ's letters, then series, sessions and numbers. What tells it
# from HIV/AIDS or A/B is a number that stands alone, or a series with its number.
_SYMBOL = regex.compile(
    r"/(?<=(?<![\w/])(?P<head>[A-Z]{1,6})/)"
    r"(?:(?<=\b[A-Z]{1,2}/)(?=\d{3})|(?<=\b[A-Z]/)(?=\s*[A-Z][A-Za-z]{0,3}\. ?\d)|(?=(?:Res|Dec)\. ?\d)"
    r"|(?=[\w.-]{1,12}/\s*(?:\d|[A-Z][A-Za-z]{0,3}\. ?\d)|\d+/\s*[A-Z]))"
    rf"\s*{_PART}(?:/\s*{_PART}){{0,8}}"
)
# Brackets that hold only a citation go with it, or `see` and `para` would be left to rise and fall.
_OPENING = regex.compile(r"(?r)[(\[]\s*(?:[Ss]ee\s+(?:also\s+)?)?(?:document\s+)?")
_CLOSING = regex.compile(
    r"(?:[\s,.;\d–-]|\b(?:pp?|paras?|annex|chap|sect|vol|part|and|Add|Corr|Rev|[IVXl]+)\b){0,60}[)\]]"
)


def without_addresses(text: str, sieve: Sieve) -> str:
    """The text without web and e-mail addresses."""
    found = _ADDRESS.finditer(text, concurrent=False)
    return sieve.cut("addresses", text, [(address.start("head"), address.end()) for address in found])


def without_symbols(text: str, sieve: Sieve) -> str:
    """The text without documents' symbols."""
    return sieve.cut("document_symbols", text, _symbols(text))


def _symbols(text: str) -> Iterator[tuple[int, int]]:
    at = 0
    while (at := text.find("/", at + 1)) > 0:
        if text[at - 1].isupper() and (symbol := _SYMBOL.match(text, at, concurrent=False)):
            start, at = symbol.start("head"), symbol.end() - 1
            opening = _OPENING.match(text, 0, start, concurrent=False)
            closing = opening and _CLOSING.match(text, symbol.end(), concurrent=False)
            yield (opening.start(), closing.end()) if opening and closing else (start, symbol.end())
