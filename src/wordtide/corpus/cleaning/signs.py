"""One quick pass over a text's bytes, which tells which kinds of cleaning it may need.

A regular expression over all the text would take longer than counting it. Letters, spaces and commas are passed
over many at a time, and only the few other bytes are compared with the telltales.
"""

from collections.abc import Sequence

import numpy as np

from wordtide.compiled import U, compiled, trailing_zeros
from wordtide.corpus.cleaning.running_heads import PAGE_BYTES
from wordtide.corpus.tokens.hyphens import BREAK_SIGNS, HYPHENS, LINE_ENDS
from wordtide.corpus.tokens.lines import as_lines
from wordtide.files import cells

ADDRESS, SYMBOL, MARKUP, MARKDOWN, SUBTITLES, STARS, BRACKET, COPYRIGHT, MOJIBAKE, PAGES, BREAKS = (
    1 << bit for bit in range(11)
)
# Each has up to eight bytes, one of them unusual. A ? is any byte.
TELLTALES = {
    ADDRESS: ":/ s:… p:… @ www. WWW. .com .org .net .gov .edu .int .??/ .???/".encode().split(),
    SYMBOL: [*(b"/%d" % digit for digit in range(10)), b"/?.", b"/??.", b"/???."],
    MARKUP: [b"<", b"&"],
    MARKDOWN: [b"```", b"](/", b"](#"],
    SUBTITLES: [b"-->"],
    STARS: [b"*"],
    BRACKET: [b"\n["],
    COPYRIGHT: ["©".encode(), b"(c)", b"(C)", b"right 1", b"right 2"],
    # An accented letter and then a sign, as UTF-8 looks in Windows-1252; then as in Mac Roman and Windows-1251.
    MOJIBAKE: [
        *(b"\xc3?" + bytes([lead]) for lead in b"\xc2\xc5\xc6\xcb\xe2"),
        *("√".encode() + lead for lead in (b"\xc2", b"\xc3")),
        *(sign.encode() for sign in ("Ã ", "‚Ä", "Р°", "Рµ")),
    ],
    PAGES: [b"\f"],
    BREAKS: [b"\r", *((sign + end).encode() for sign in HYPHENS + BREAK_SIGNS for end in LINE_ENDS)],
}
LONGEST_HEAD = 70  # bytes in a running head, which must fit across a page
SHORTEST_PAGE = PAGE_BYTES.start
MARGIN = 8  # line ends around the texts: as many as a telltale has bytes
NEWLINE, RETURN, SPACE, COMMA, HYPHEN, STOP, SLASH, ZERO, NINE, COLON, AT, SMALL_A, SMALL_Z = (
    b"\n\r ,-./09:@az"
)


def scan(texts: Sequence[str]) -> tuple[np.ndarray, dict[int, list[tuple[int, int]]]]:
    """For each text, its signs as bits. And by text, the spans of the lines that may be numbered running heads."""
    signs, spans = _scan(as_lines(texts, MARGIN, MARGIN + 1), cells.sizes(texts), *_TABLE)
    lines: dict[int, list[tuple[int, int]]] = {}
    for text, start, end, _ in spans.tolist():
        lines.setdefault(text, []).append((start, end))
    return signs, lines


def _is_unusual(byte: int, following: int) -> bool:
    """Whether a byte is a digit, a sign that prose seldom has, or the first byte of some such sign."""
    letter = ((byte >= 0x61) & (byte <= 0x7A)) | ((byte >= 0x41) & (byte <= 0x5A))
    spacing = (byte == SPACE) | (byte == NEWLINE) | (byte == COMMA)
    ordinary = ((byte == STOP) & (following <= SPACE)) | ((byte == HYPHEN) & (following > SPACE))
    usual = letter | spacing | ordinary | (byte >= 128)
    # The last bytes of the two hyphens that lie beyond Latin-1.
    hyphen = ((byte == 0x90) | (byte == 0x97)) & (following <= SPACE)
    return (usual ^ True) | (byte == 0xC2) | (byte == 0xC3) | hyphen


def _table() -> tuple[np.ndarray, np.ndarray]:
    """Where each unusual byte's telltales start, and for each: that byte's place in it, bytes, mask and sign."""
    rows = []
    for sign, telltales in TELLTALES.items():
        for telltale in telltales:
            at = list(map(_is_unusual, telltale, telltale[1:] + b"a")).index(True)
            mask = int.from_bytes(bytes(255 * (byte != ord("?")) for byte in telltale), "little")
            rows.append((telltale[at], at, int.from_bytes(telltale, "little") & mask, mask, sign))
    table = np.array(sorted(rows), U)
    return np.searchsorted(table[:, 0], np.arange(257, dtype=U)), table[:, 1:].copy()


_TABLE = _table()
_unusual = compiled(_is_unusual)


@compiled
def _scan(
    text: np.ndarray, sizes: np.ndarray, firsts: np.ndarray, telltales: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each document's signs; and a row of document, start, end and hash for each numbered line that recurs."""
    flags = np.empty(len(text) // 8 * 8, np.uint8)
    for index in range(len(flags) - 1):
        flags[index] = _unusual(text[index], text[index + 1])
    flags[-1] = 0
    signs, lines = np.zeros(len(sizes), U), np.empty((len(text) // LONGEST_HEAD, 4), np.int64)
    document, start, line_end, count = 0, MARGIN, 0, 0
    eights = flags.view(U)
    for eight in range(len(eights)):
        bits = eights[eight]
        while bits:
            at = 8 * eight + int(np.int64(trailing_zeros(bits) >> U(3)))
            bits &= bits - U(1)
            while at > start + sizes[document]:
                start += sizes[document] + 1
                document += 1
            byte = text[at]
            if byte == AT and text[at - 1] <= SPACE:  # it names a user, and is in no address
                continue
            # A symbol begins with capitals, as an address does not.
            before = text[at - 1]
            possible = ~U(SYMBOL * (SMALL_A <= before <= SMALL_Z or before in (SLASH, COLON)))
            for row in range(firsts[byte], firsts[byte + 1]):
                octet, first = U(0), U(at) - telltales[row, 0]
                for place in range(8):
                    octet |= U(text[first + U(place)]) << U(8 * place)
                if octet & telltales[row, 2] == telltales[row, 1]:
                    signs[document] |= telltales[row, 3] & possible
            if (
                ZERO <= byte <= NINE
                and at > line_end
                and count < len(lines)
                and sizes[document] > SHORTEST_PAGE
            ):
                line_start, line_end, hashed = _numbered_line(text, at)
                if line_start:
                    lines[count, 0], lines[count, 3] = document, hashed + document
                    lines[count, 1], lines[count, 2] = line_start - start, line_end - start
                    count += 1
    return signs, _recurring(lines[:count])


@compiled
def _recurring(lines: np.ndarray) -> np.ndarray:
    """The rows whose hash another has too, and a few more by chance."""
    seen, kept = np.zeros(16 * len(lines) + 1, np.int32), 0
    for row in range(len(lines)):
        seen[lines[row, 3] % len(seen)] += 1
    for row in range(len(lines)):
        if seen[lines[row, 3] % len(seen)] > 1:
            for column in range(4):
                lines[kept, column] = lines[row, column]
            kept += 1
    return lines[:kept]


@compiled
def _numbered_line(text: np.ndarray, digit: int) -> tuple[int, int, int]:
    """The span of this digit's line, if that is short and the digit's number stands apart at one end of it.

    Then a hash of its letters in any order. For any other line, the span is from 0 to where to look on from.
    """
    before, after = digit, digit
    while ZERO <= text[after] <= NINE or text[after] == SLASH:
        after += 1
    if text[after] > SPACE:
        return 0, after, 0
    while text[before - 1] == SPACE:
        before -= 1
    while text[after] == SPACE or text[after] == RETURN:
        after += 1
    if text[before - 1] != NEWLINE and text[after] != NEWLINE:
        return 0, after - 1, 0
    while text[before - 1] != NEWLINE and after - before <= LONGEST_HEAD:
        before -= 1
    while text[after] != NEWLINE and after - before <= LONGEST_HEAD:
        after += 1
    hashed = 0
    for at in range(before, after):
        if text[at] > NINE:
            hashed += int(np.int64(text[at])) ** 3
    return (before, after, hashed) if after - before <= LONGEST_HEAD else (0, after, 0)
