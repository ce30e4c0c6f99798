"""A stream of bytes as a stream of text, for files too large to hold."""

import codecs
import io
from typing import IO, Any, NamedTuple, TextIO

from wordtide.errors import UserError
from wordtide.files.text import decode, require_text

HEAD_BYTES = 16 << 20  # in which the encoding and the dialect are judged
LINE_BYTES = 64 << 20  # a line is held whole, and a cell may be a long book


class TextStream(NamedTuple):
    """A file, open as text."""

    text: TextIO
    head: str  # the start of the text, for a look ahead
    encoding: str


def open_lines(
    stream: IO[bytes], encoding: str | None = None, newline: str | None = None, longest_line: int = 0
) -> TextStream:
    """The encoding is that of the first 16 MB. The stream need not be able to seek."""
    start = stream.read(HEAD_BYTES)
    whole = len(start) < HEAD_BYTES
    # A cut before a space or a line end, at a multiple of four, splits no character.
    cuts = (end for end in range(HEAD_BYTES - 4, 0, -4) if start[end] <= 0x20)
    head, used = decode(start if whole else start[: next(cuts, HEAD_BYTES)], encoding)
    used = encoding if encoding and not whole and start.isascii() else used
    mark = "\ufeff".encode(used, "ignore")
    # Bytes that do not fit a guess show that it was wrong. The user's word is taken.
    errors = (
        "replace" if encoding and (codecs.lookup(encoding).name == used or "\ufffd" in head) else "strict"
    )
    joined = io.BufferedReader(
        _Rejoined(start.removeprefix(mark), stream, longest_line or LINE_BYTES), 1 << 16
    )
    return TextStream(io.TextIOWrapper(joined, used, errors, newline), require_text(head), used)


class _Rejoined(io.RawIOBase):
    def __init__(self, start: bytes, rest: IO[bytes], longest_line: int) -> None:
        self._start, self._rest, self._longest_line = io.BytesIO(start), rest, longest_line
        self._line = 0  # bytes since the last line end

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        self._line = 0 if b"\n" in data or b"\r" in data else self._line + len(data)
        if self._line > self._longest_line:
            raise UserError(f"too large: a line is past the limit of {self._longest_line >> 20} MiB")
        buffer[: len(data)] = data
        return len(data)
