"""Mending words that are broken across lines, without fusing compounds that merely wrap at their hyphen."""

import re

import regex

HYPHENS = "-‐"
BREAK_SIGNS = "\u00ad¬⸗"  # these never make a compound
LINE_ENDS = ("\n", " \n", "\t\n")
_SIGN = f"[{HYPHENS}{BREAK_SIGNS}]"
_WITHIN_LINE = re.compile(r"-(?=[^\W\d_])")
_HEAD = regex.compile(rf"(?r)([\p{{L}}\p{{M}}]{{1,60}})({_SIGN})[ \t]?")
_TAIL = regex.compile(r"[ \t]*(\p{L}[\p{L}\p{M}]{0,60})")
NEARBY = 50_000  # characters on each side in which to look for the whole word


def rejoined(text: str) -> str:
    """A text that breaks words has many hyphens at line ends, beside those within lines.

    There, each break is mended unless the text also writes the compound within a line. In other texts, a break
    is mended only if the text also writes the word whole.
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\n" not in text:
        return text
    ends = _line_ends_after_hyphens(text)
    breaks = [
        (head, tail)
        for end in sorted(ends)
        if (head := _HEAD.match(text, 0, end - 1)) and (tail := _TAIL.match(text, end))
    ]
    if not breaks:
        return text
    breaks_words = 2 * len(breaks) >= text.count("-") - len(breaks)
    inner = _WITHIN_LINE.finditer(text) if breaks_words else ()
    compounds = {_compound_at(text, hyphen.end()) for hyphen in inner}

    pieces, done = [], 0
    for head, tail in breaks:
        if head[2] in BREAK_SIGNS:
            mend = True
        elif tail[1][0].isupper() and not head[1].isupper():
            mend = False
        elif breaks_words:
            mend = (head[1].lower(), tail[1].lower()) not in compounds
        else:
            mend = text.find(head[1] + tail[1], max(0, head.start() - NEARBY), tail.end() + NEARBY) >= 0
        if mend:
            pieces.append(text[done : head.start(2)])
            done = tail.start(1)
    return "".join([*pieces, text[done:]]) if pieces else text


def _line_ends_after_hyphens(text: str) -> list[int]:
    """A search for one character is several times as quick as a pattern that starts with it."""
    ends = []
    for sign in HYPHENS + BREAK_SIGNS:
        at = 0
        while at := text.find(sign, at) + 1:
            if text.startswith(LINE_ENDS, at):
                ends.append(text.index("\n", at) + 1)
    return ends


def _compound_at(text: str, after_hyphen: int) -> tuple[str, str] | None:
    head, tail = _HEAD.match(text, 0, after_hyphen), _TAIL.match(text, after_hyphen)
    return (head[1].lower(), tail[1].lower()) if head and tail else None
