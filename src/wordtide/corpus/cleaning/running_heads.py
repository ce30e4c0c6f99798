"""Running heads and feet: short lines that come back on page after page, changed only in their page number."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from wordtide.corpus.cleaning.sieve import Sieve

EDGE_LINES = 2  # at the top of a page, and at its foot
LONGEST_HEAD = 100  # characters, but for spaces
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
            if len(filled) > 1 and len(lines[at]) - lines[at].count(" ") <= LONGEST_HEAD:
                edges.setdefault(_shape(lines[at]), []).append((page, at))
    heads = []
    for places in edges.values():
        lines = [pages[page][at].strip() for page, at in places]
        if len(lines) > 1 and (_is_fixed(lines, pages) or _follow_the_pages(lines, [at for at, _ in places])):
            heads += places
    for page, at in heads:
        sieve.tally("running_heads", pages[page][at])
        pages[page][at] = ""
    # A word may be broken across pages, so its halves must meet.
    return ["\n".join(lines).strip() for lines in pages] if heads else texts


def without_numbered_heads(utf8: bytes, spans: list[tuple[int, int]], sieve: Sieve) -> bytes:
    """A text with no page breaks, without the lines whose number rises by one for each page's worth of text.

    `spans` are those of the short lines that start or end in a number.
    """
    if len(spans) < 2 or not sieve.removes("running_heads"):
        return utf8
    alike: dict[tuple[str, ...], list[tuple[int, int, str]]] = {}
    for start, end in spans:
        line = utf8[start:end].decode()
        alike.setdefault(_shape(line), []).append((start, end, line))
    heads = sorted(
        line for lines in alike.values() if len(lines) > 1 and _mark_pages(lines) for line in lines
    )
    if not heads:
        return utf8
    pieces, done = [], 0
    for start, end, line in heads:
        sieve.tally("running_heads", line)
        pieces.append(utf8[done:start])
        done = end
    return b"\n".join(piece.strip() for piece in [*pieces, utf8[done:]])


def _shape(line: str) -> tuple[str, ...]:
    """What the heads of left and right pages share: their words, in any order, and with any numbers."""
    return tuple(sorted(_NUMBER.sub("0", line).split()))


def _page_numbers(lines: list[str]) -> list[int]:
    """The one number that changes among lines of one shape, or none if that is not how they differ."""
    numbers = [_NUMBER.findall(line) for line in lines]
    for constant in set(numbers[0]).intersection(*numbers):
        for each in numbers:
            each.remove(constant)
    return [int(each[0]) for each in numbers] if len(numbers[0]) == 1 else []


def _is_fixed(lines: list[str], pages: list[list[str]]) -> bool:
    """Whether these are one title or date. A refrain or a speaker's name would also stand within the pages."""
    if len({tuple(sorted(line.split())) for line in lines}) > 1 or (
        len(lines) < 3 and not _NUMBER.search(lines[0])
    ):
        return False
    written = set(lines)
    return len(lines) > 0.8 * sum(line.strip() in written for page in pages for line in page)


def _follow_the_pages(lines: list[str], pages: list[int]) -> bool:
    """Whether most of these lines' numbers go up with the pages that they are on."""
    offsets = Counter(number - page for number, page in zip(_page_numbers(lines), pages, strict=False))
    return max(offsets.values(), default=0) >= max(2, len(lines) / 2)


def _mark_pages(lines: list[tuple[int, int, str]]) -> bool:
    """Whether most of these lines are a page's length apart for each step in their number."""
    texts = [line for _, _, line in lines]
    # Two lines can be so by chance, unless they share a date or code, or are long and have capitals as a title has.
    words = re.findall(r"\w+", texts[0])
    titled = len(words) > 4 and 2 * sum(word.islower() for word in words) < len(words)
    coded = len(words) > 2 and all(map(str.isdigit, words))
    if (len(lines) < 3 and not (titled or coded)) or _HEADING.fullmatch(texts[0]):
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
