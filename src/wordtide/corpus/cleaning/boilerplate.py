"""What a database or publisher writes into a text: placeholders for missing text, and copyright notices."""

import re
from collections.abc import Iterator

from wordtide.corpus.cleaning.sieve import Sieve

LONGEST_PLACEHOLDER = 60  # letters: only a text this short can be nothing else
_THING = (
    r"(?:abstract|summary|description|text|content|transcript|title|comment|message|post|tweet|media|image)"
)
_GONE = r"(?:deleted|removed|omitted|withheld|unavailable|not (?:available|provided|found))"
_MISSING = (
    rf"no {_THING}(?: is| was)?(?: available| provided| found)(?: for this \w+)?|no abstract"
    rf"|(?:this )?{_THING} (?:is |was |has been )?{_GONE}"
)
# Any line in brackets; or without them, a whole text.
_BRACKETED = re.compile(
    rf"\[(?<![^\n]\[) ?(?:{_MISSING}|no {_THING}|{_GONE}(?: by \w+)?)\.? ?\]\.?(?=[ \t\r]*$)", re.I | re.M
)
_NOTHING = rf"(?i:[<(]?(?:{_MISSING})\.?[>)]?|#?n/a|(?-i:NA|NaN|nan|NULL|null))"
_WHOLE = re.compile(rf"\s*{_NOTHING}\s*")
MAY_BE_PLACEHOLDER = rf"^\W*{_NOTHING}"  # for RE2, which can try a whole column

_YEAR = r"(?:1[5-9]|20)\d\d\b"
_NOTICE = re.compile(
    r"(?:\(Psyc\w+ Database Record |(?:Crown )?Copyright:? ?)?"
    rf"(?:©|(?P<plain>\([cC]\)(?=,? ?{_YEAR})))|(?:Crown )?Copyright,? (?=\([cC]\)|{_YEAR})"
)
_SENTENCE = re.compile(r".{1,400}?(?:\.\)?(?=\s*[A-Z(\[]|\s*$)|$)", re.M)
_LEGAL = re.compile(
    r"rights reserved|droits réservés|rechte vorbehalten|derechos reservados|published by|on behalf of|\bpart of Spr"
    r"|\blicen[cs]e|open access article|creative commons|copyright|for permissions|trading as|author\(s\)"
    r"|^[\W\d]*(?:by )?the (?:paper.s )?authors?\W*$",
    re.I,
)
_LINKING = frozenset(["of", "and", "the", "for", "by", "in", "on", "et", "al", "de", "und", "s", "c"])


def without_placeholders(text: str, sieve: Sieve) -> str:
    """The text without lines such as `[deleted]`, or nothing if it only says that there is no text."""
    if len(text) <= LONGEST_PLACEHOLDER and _WHOLE.fullmatch(text):
        return sieve.cut("placeholders", text, [(0, len(text))])
    if "]" not in text:
        return text
    return sieve.cut("placeholders", text, [line.span() for line in _BRACKETED.finditer(text)])


def without_copyright(text: str, sieve: Sieve) -> str:
    """The text without notices such as `© 2012 Example Press. All rights reserved.`"""
    return sieve.cut("copyright", text, _notices(text))


def _notices(text: str) -> Iterator[tuple[int, int]]:
    """A notice starts a sentence, and goes on for as long as the sentences of its line are names or legal terms."""
    for start, stop in _near_signs(text):
        opening = _NOTICE.search(text, start, stop)
        if not opening:
            continue
        before = text[max(0, opening.start() - 20) : opening.start()].rstrip(" \t")
        dated = re.match(rf"©,? ?{_YEAR}", text[opening.end() - 1 : opening.end() + 8])
        if before[-1:].isalnum() and not dated:
            continue
        end = opening.end()
        while (sentence := _SENTENCE.match(text, end)) and _is_of_a_notice(sentence[0]):
            end = sentence.end()
        rest = text[opening.end() : end]
        # A bare (c) may be the third item of a list.
        if re.search(r"[A-Z]\w" if opening["plain"] else rf"[A-Z]\w|author|{_YEAR}", rest):
            yield opening.start(), end


def _near_signs(text: str) -> list[tuple[int, int]]:
    """Where a notice may open. Plain searches are far quicker than the pattern."""
    places = []
    for sign in ("©", "(c)", "(C)", "Copyright"):
        at = -1
        while (at := text.find(sign, at + 1)) >= 0:
            places.append((max(0, at - 30), at + 20))
    return sorted(places)


def _is_of_a_notice(sentence: str) -> bool:
    words = [word for word in re.findall(r"[^\W\d_]+", sentence) if word not in _LINKING]
    return bool(_LEGAL.search(sentence)) or 3 * sum(word.islower() for word in words) <= len(words)
