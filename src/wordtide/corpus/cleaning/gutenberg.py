"""Project Gutenberg's wrapper: the header, the makers' credits and the licence around a book."""

import re

from wordtide.corpus.cleaning.sieve import Sieve

# A licence and the next book's header have about 20,000 characters, so more is a book.
LONGEST_WRAPPER = 50_000
_TITLE = r"(?:[^*]{0,300}\*{3}|.*)"  # which may run over lines
_MARKER = re.compile(
    rf"^[ \t]*(?:(?P<start>\*{{3}} ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG{_TITLE}"
    r"|\*+END\W{1,3}THE SMALL PRINT.*)"  # until about 2002
    rf"|\*{{3}} ?END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG{_TITLE}"
    r"|\**(?:The )?(?:End|Ende|Fin) (?:of|de|dieses) (?:the |this )?Proje[ck]t Gutenberg.*)",
    re.IGNORECASE | re.MULTILINE,
)
_SMALL_PRINT = re.compile(r"\*+START\W{1,3}THE SMALL PRINT")
_PARAGRAPH = re.compile(r"\s*(\S.{0,800}?)(?=\n\s*\n)", re.DOTALL)
_CREDIT = re.compile(
    r"^(?:Produced|Transcribed|Scanned|Prepared|Digiti[sz]ed) (?:by|from)|\be-?(?:text|book)\b|Gutenberg"
    r"|Proofread|Internet\s+Archive",
    re.IGNORECASE,
)
_INSERTED_NOTICE = re.compile(r"<<THIS ELECTRONIC VERSION [^<>]{0,1000}>>")  # between Shakespeare's scenes


def without_wrapper(text: str, sieve: Sieve) -> str:
    """The book or books between Gutenberg's markers. Any other text is returned whole."""
    if "GUTENBERG" not in text and "Gutenberg" not in text:
        return text
    markers = list(_MARKER.finditer(text))
    spans = [notice.span() for notice in _INSERTED_NOTICE.finditer(text)]
    for at, marker in enumerate(markers):
        start, end = marker.span()
        earlier = markers[at - 1].end() if at else 0
        later = markers[at + 1].start() if at + 1 < len(markers) else len(text)
        if not marker["start"]:
            end = later if later - end < LONGEST_WRAPPER else end
        elif (small_print := _SMALL_PRINT.search(text, earlier, start)) and not text[end:].strip():
            start = small_print.start()  # a few books have it at their end
        else:
            start, end = (
                earlier if start - earlier < LONGEST_WRAPPER else start,
                _after_credits(text, end, later),
            )
        spans.append((start, end))
    return sieve.cut("gutenberg", text, _joined(sorted(spans)), "\n")


def _after_credits(text: str, at: int, end: int) -> int:
    while (paragraph := _PARAGRAPH.match(text, at, end)) and _CREDIT.search(paragraph[1]):
        at = paragraph.end()
    return at


def _joined(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Spans that touch become one, so that a footer with two markers is tallied once."""
    joined = spans[:1]
    for start, end in spans[1:]:
        if start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
