"""Bytes to text."""

import codecs
import logging

from bs4 import UnicodeDammit

from wordtide.errors import UserError

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

# The detector often takes a short Windows-1252 text for one of these, and real files in them are rare.
UNLIKELY = [
    *(f"mac{name}" for name in ("latin2", "iceland", "cyrillic", "greek", "turkish")),
    *(f"iso{dash}8859-{part}" for dash in ("", "-") for part in (3, 4, 10, 14, 16)),
    *(f"cp{page}" for page in (37, 273, 424, 437, 500, 720, 737, 775, 875, 1006, 1026, 1125, 1140)),
    *(f"cp{page}" for page in (*range(850, 866), 869)),
    *("hp-roman8", "koi8-t", "kz1048", "ptcp154", "ibm855", "windows-1257"),
]
PASS_FOR_UTF8 = ("utf-16", "utf-32", "utf-7", "iso2022", "hz")


def decode(data: bytes, encoding: str | None = None, html: bool = False) -> tuple[str, str]:
    """The text, and the encoding used. `encoding` is for files that are not plainly Unicode."""
    order = ["utf-8", encoding] if encoding else ["utf-8"]
    if encoding and codecs.lookup(encoding).name.startswith(PASS_FOR_UTF8):
        order.reverse()
    read = UnicodeDammit(data, user_encodings=order, exclude_encodings=UNLIKELY, is_html=html)
    return read.unicode_markup or "", read.original_encoding or "utf-8"


def require_text(text: str) -> str:
    """Refuses what is plainly not text. A stray NUL, as some exports leave, is let through."""
    if (
        text.startswith(("%PDF-", "PK\3\4", "{\\rtf"))
        or text.count("\0", 0, 1000) > 1 + min(len(text), 1000) // 50
    ):
        raise UserError("not plain text: it is another kind of file, or UTF-16 with no byte-order mark")
    return text
