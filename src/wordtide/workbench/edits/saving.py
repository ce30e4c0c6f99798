"""Replacing one of the user's files: whole or not at all, and never over what somebody else has just written."""

import codecs
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from wordtide.errors import UserError
from wordtide.files.output import atomic

_MARKED = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def encoded_like(old: bytes, text: str, encoding: str) -> bytes:
    """The text in the encoding of the old bytes, with any byte-order mark."""
    for mark, marked in _MARKED.items():
        if old.startswith(mark):
            return mark + text.encode(marked)
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        # An old encoding is only ever guessed, and to convert the file would make a wrong guess lasting.
        raise UserError(
            f"The file is in an old encoding that has no “{text[error.start]}”, so nothing was saved. Save it as UTF-8."
        ) from None


def line_end(text: str) -> str:
    """The one that this text uses."""
    return next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")


def replace(path: str, old: bytes | None, new: bytes, check: Callable[[Path], object]) -> None:
    """Puts `new` in place of a file that still holds `old`, or that is absent if `old` is None.

    `check` is given a draft, and may refuse it. When this returns, the file is on the disk.
    """
    file = Path(path).resolve()  # a link stays a link
    if old is not None and not os.access(file, os.W_OK):
        raise UserError(f"{path} is read-only, so nothing was saved.")
    with atomic(file) as draft:
        with draft.open("wb") as stream:
            stream.write(new)
            stream.flush()
            os.fsync(stream.fileno())
        try:
            check(draft)
        except UserError as error:
            raise UserError(str(error).replace(str(draft), path)) from None
        if old is not None:
            shutil.copymode(file, draft)
        if (file.read_bytes() if file.exists() else None) != old:
            raise UserError(
                f"{path} was changed by another program just now, so this was not saved. Try again."
            )
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
