"""Bytes to text."""

import codecs
from contextlib import suppress

from wordtide.errors import UserError

FEW_ACCENTS = 10  # with fewer, the guess is little better than chance
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding. With `encoding`, a file is in that, unless it is sound Unicode."""
    if not encoding and b"\0" not in data[:1000] and b"\x1b" not in data[:1000]:
        with suppress(UnicodeDecodeError):  # chardet's own answer for these, in an eighth of its time
            return data.removeprefix(codecs.BOM_UTF8).decode(), "utf-8"
    from chardet import EncodingEra, detect  # most corpora never need it

    # A table with one accent would pass for an old Macintosh, regional or mainframe encoding, so those take more.
    usual_eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.DOS
    is_telling = len(data) - len(data.decode("ascii", "ignore")) >= FEW_ACCENTS
    found = detect(
        data,
        encoding_era=EncodingEra.ALL if encoding or is_telling else usual_eras,
        include_encodings=(encoding, *_UNICODE) if encoding else None,
        no_match_encoding=encoding or "cp1252",
        prefer_superset=not encoding,
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    used = codecs.lookup(found["encoding"] or encoding or "utf-8").name
    return data.decode(used, "replace").removeprefix("\ufeff"), used.removesuffix("-sig")


def decode_typed(data: bytes) -> str:
    """The text of a config or a word list, where a misread letter would make a word match nothing, unseen."""
    text, encoding = decode(data)
    unusual = not encoding.startswith("utf") and text != data.decode("cp1252", "replace")
    if unusual and sum(sign > "\x7f" for sign in text) < FEW_ACCENTS:
        raise UserError("it has too few accented letters to tell its encoding by. Save it as UTF-8")
    return require_text(text)


def require_text(text: str) -> str:
    """Refuses what is plainly not text. A stray NUL, as some exports leave, is let through."""
    if (
        text.startswith(("%PDF-", "PK\3\4", "{\\rtf"))
        or text.count("\0", 0, 1000) > 1 + min(len(text), 1000) // 50
    ):
        raise UserError("not plain text: it is another kind of file, or UTF-16 with no byte-order mark")
    return text
