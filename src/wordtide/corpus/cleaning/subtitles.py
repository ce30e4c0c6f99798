"""The spoken words of SRT and WebVTT subtitles, whatever the file is called, and however loosely it is written."""

import re
from itertools import pairwise

from wordtide.corpus.cleaning.sieve import Sieve

_TIME = r"(?:\d+:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
_TIMING = rf"{_TIME}[ \t]*-->[ \t]*{_TIME}.*"
_OPENING = re.compile(rf"[\s\ufeff]*(?:WEBVTT|(?:\d+\s+)?{_TIMING})")
# A cue's timing, after its number, or after the name that stands between it and an empty line.
_CUE = re.compile(rf"(?:^[ \t\ufeff]*\d+[ \t]*\n|(?<=\n\n).+\n)?^[ \t]*{_TIMING}", re.MULTILINE)
_BLOCK = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?=\s).*(?:\n.+)*")
_TAG = re.compile(r"</?[A-Za-z\d][^<>\n]{0,200}>|\{\\[^{}\n]{0,200}\}")
_WORD_TIMING = re.compile(rf"<{_TIME}>")
_SOUND = re.compile(r"\[[^\[\]]{1,80}\]")
# Automatic captions repeat a line in every cue or every other one. Dialogue seldom does so at all.
ROLLING_SHARE = 1 / 3


def without_timings(text: str, sieve: Sieve) -> str:
    """The cues' text, each line once. Any other text is returned whole."""
    if not _OPENING.match(text):
        return text
    _header, *payloads = _CUE.split(text.replace("\r\n", "\n").replace("\r", "\n"))
    if not payloads:
        return text
    cues = [_lines(payload) for payload in payloads]
    repeats = [0, *(_repeated(earlier, later) for earlier, later in pairwise(cues))]
    carried = sum(0 < count < len(cue) for count, cue in zip(repeats, cues, strict=True))
    if carried >= max(2, ROLLING_SHARE * len(cues)) or (carried and _WORD_TIMING.search(text)):
        cues = [cue[count:] for count, cue in zip(repeats, cues, strict=True)]
    spoken = "\n".join(line for cue in cues for line in cue)
    sieve.tally("subtitles", text, kept=spoken)
    if sieve.removes("stage_directions"):
        return sieve.cut("stage_directions", spoken, [sound.span() for sound in _SOUND.finditer(spoken)])
    return spoken


def _lines(payload: str) -> list[str]:
    lines = _TAG.sub("", _BLOCK.sub("", payload)).split("\n")
    return [" ".join(line.split()) for line in lines if line.strip()]


def _repeated(earlier: list[str], later: list[str]) -> int:
    """How many of a cue's first lines were the last lines of the cue before it."""
    most = min(len(earlier), len(later), 4)  # a screen shows no more
    return next((count for count in range(most, 0, -1) if earlier[-count:] == later[:count]), 0)
