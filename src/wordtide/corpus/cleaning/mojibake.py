"""Mending UTF-8 that was once read in an older encoding, so that `é` became `Ã©`."""

import re

from wordtide.corpus.cleaning.sieve import Sieve

_LATER_BYTE = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"  # 0x80 to 0xBF, in Latin-1 and Windows-1252
# ftfy judges and mends. It is slow, so it sees only the lines that have the shape of a misread character.
_SUSPECT = re.compile(
    rf"[Â-ô‚√Р](?:(?<=[Â-ß]){_LATER_BYTE}|(?<=[à-ô]){_LATER_BYTE}{{2}}|(?<=â)€|(?<=Ã) |(?<=‚)Ä|(?<=√)[^ -~]|(?<=Р)[°µ])"
)
_CLOSING_QUOTE = re.compile(
    "â€[?\ufffd]?"
)  # its last byte is no character in Windows-1252, and is often lost


def mended(text: str, sieve: Sieve) -> str:
    """The text, with its garbled lines restored."""
    pieces, done = [], 0
    while suspect := _SUSPECT.search(text, done):
        from ftfy import fix_encoding

        start = max(done, text.rfind("\n", done, suspect.start()) + 1)
        end = text.find("\n", suspect.start()) + 1 or len(text)
        line = text[start:end]
        restored = _CLOSING_QUOTE.sub("”", fix_encoding(line))
        if restored != line:
            sieve.tally("mojibake", "")
        pieces += [text[done:start], restored]
        done = end
    return "".join([*pieces, text[done:]]) if pieces else text
