"""Noticing that a file has changed, without reading it."""

import os
from contextlib import suppress


def stamp(path: str | os.PathLike[str]) -> tuple[int, ...]:
    """What changes when a file does. It is empty if there is no file."""
    with suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()
