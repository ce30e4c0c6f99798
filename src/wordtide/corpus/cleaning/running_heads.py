"""Running heads and feet: short lines that come back on page after page, changed only in their page number."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from wordtide.corpus.cleaning.sieve import Sieve

EDGE_LINES = 2  # at the top of a page, and at its foot
LONGEST_HEAD = 120
PAGE_BYTES = range(1200, 9000)  # from a small novel's page to two close columns
UNEVENNESS = 0.25  # full pages differ in length by less than this share; chapters and articles differ by more
_NUMBER = re.compile(r"\d{1,9}")
_HEADING = re.compile(
    r"\s*(?:chap|sect|part|book|art|canto|psalm|sonnet|letter|table|fig|no\b|§)\w*\W*\d+\W*", re.I
)


def without_page_edges(text: str, sieve: Sieve) -> str:
    """A text whose pages are parted by form feeds, without the lines that recur at their edges."""
    pages = text.split("\f")
    cleaned = pages_without_heads(pages, sieve)
    return text if cleaned is pages else "\n".join(cleaned)


def pages_without_heads(texts: list[str], sieve: Sieve) -> list[str]:
    """Each page's text, without the lines that recur at the pages' edges."""
    pages = [page.split("\n") for page in texts]
    edges: dict[tuple[str, ...], list[tuple[int, int]]] = {}
    for page, lines in enumerate(pages):
        filled = [at for at, line in enumerate(lines) if line.strip()]
        for at in sorted({*filled[:EDGE_LINES], *filled[-EDGE_LINES:]}):
            if len(filled) > 1 and len(" ".join(lines[at].split())) <= LONGEST_HEAD:
                edges.setdefault(_shape(lines[at]), []).append((page, at))
    everywhere = Counter(line.strip() for lines in pages for line in lines)
    heads = []
    for places in edges.values():
        lines = [pages[page][at].strip() for page, at in places]
        # A line that never changes may be a refrain or a speaker's name, which also stand within pages.
        fixed = len(set(lines)) == 1 and 3 <= len(lines) > 0.8 * everywhere[lines[0]]
        if fixed or _follow_the_pages(lines, [page for page, _ in places]):
            heads += places
    for page, at in heads:
        sieve.tally("running_heads", pages[page][at])
        pages[page][at] = ""
    # A word may be broken across pages, so its halves must meet.
    return ["\n".join(lines).strip() for lines in pages] if heads else texts


def without_numbered_heads(text: str, utf8: bytes, spans: list[tuple[int, int]], sieve: Sieve) -> str:
    """A text with no page breaks, without the lines whose number rises by one for each page's worth of text.

    `spans` are those in `utf8` of the short lines that start or end in a number.
    """
    if len(spans) < 2 or not sieve.removes("running_heads"):
        return text
    alike: dict[tuple[str, ...], list[tuple[int, int, str]]] = {}
    for start, end in spans:
        line = utf8[start:end].decode()
        alike.setdefault(_shape(line), []).append((start, end, line))
    heads = sorted(
        line for lines in alike.values() if len(lines) > 1 and _mark_pages(lines) for line in lines
    )
    if not heads:
        return text
    pieces, done = [], 0
    for start, end, line in heads:
        sieve.tally("running_heads", line)
        pieces.append(utf8[done:start])
        done = end
    return b"\n".join(piece.strip() for piece in [*pieces, utf8[done:]]).decode()


def _shape(line: str) -> tuple[str, ...]:
    """What the heads of left and right pages share: their words, in any order, and with any numbers."""
    return tuple(sorted(_NUMBER.sub("0", line).split()))


def _page_numbers(lines: list[str]) -> list[int]:
    """The one number that changes among lines of one shape, or none if that is not how they differ."""
    numbers = [Counter(map(int, _NUMBER.findall(line))) for line in lines]
    constant = numbers[0].copy()
    for each in numbers:
        constant &= each
    changing = [list((each - constant).elements()) for each in numbers]
    return [each[0] for each in changing] if all(len(each) == 1 for each in changing) else []


def _follow_the_pages(lines: list[str], pages: list[int]) -> bool:
    offsets = Counter(number - page for number, page in zip(_page_numbers(lines), pages, strict=False))
    return max(offsets.values(), default=0) >= max(2, len(lines) / 2)


def _mark_pages(lines: list[tuple[int, int, str]]) -> bool:
    """Whether most of these lines are a page's length apart for each step in their number."""
    texts = [line for _, _, line in lines]
    # Two lines can be so by chance, unless they have no words and share another number, such as a printer's.
    coded = not re.search(r"[^\W\d]", texts[0]) and len(texts[0].split()) > 1
    if (len(lines) < 3 and not coded) or _HEADING.fullmatch(texts[0]):
        return False
    marks = zip(_page_numbers(texts), (start for start, _, _ in lines), strict=False)
    lengths = [
        (end - start) / (last - first)
        for (first, start), (last, end) in pairwise(marks)
        if 0 < last - first <= 4
    ]
    if not lengths or int(usual := median(lengths)) not in PAGE_BYTES:
        return False
    return sum(abs(length / usual - 1) <= UNEVENNESS for length in lengths) > 0.6 * (len(lines) - 1)
