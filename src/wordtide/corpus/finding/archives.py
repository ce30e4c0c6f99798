"""The files in a source, whether it is one file or an archive. Nothing is unpacked to disk."""

import bz2
import errno
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any, NamedTuple

from wordtide.corpus import limits
from wordtide.corpus.finding.filenames import ARCHIVES, is_hidden, suffix
from wordtide.corpus.model import Skipped
from wordtide.errors import UserError

# zipfile raises RuntimeError for a password or an unknown method.
DAMAGE = (
    *(UserError, UnicodeError, OSError, EOFError, RuntimeError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    **dict.fromkeys(("gz", "tgz"), gzip.open),
    **dict.fromkeys(("bz2", "tbz2"), bz2.open),
    **dict.fromkeys(("xz", "txz"), lzma.open),
}


class Entry(NamedTuple):
    """A file. One inside an archive can be opened only until the next is asked for."""

    id: str
    size: int  # as stored
    open: Callable[[], IO[bytes]]
    compressed: bool = False
    on_disk: bool = False

    def read(self, limit: int = limits.DOCUMENT_BYTES) -> bytes:
        """The file's bytes. Past `limit`, it is refused."""
        limits.check_size(self.size, limit)
        with self.open() as stream:
            if not self.compressed:
                return stream.read()
            held = io.BytesIO()
            while held.write(stream.read(1 << 20)):
                limits.check_size(held.tell(), limit)
            return held.getvalue()

    def open_seekable(self) -> IO[bytes]:
        """For formats that are read out of order, as zip files are."""
        return self.open() if self.on_disk else io.BytesIO(self.read())


def damaged(id: str, error: BaseException) -> Skipped:
    """Why a file is skipped. The system's own failures may pass, so they are raised again, and never cached."""
    cause: BaseException | None = error
    while cause:
        # Decompressors give no errno, and a damaged zip file can ask for an invalid seek.
        if isinstance(cause, OSError) and cause.errno not in (None, errno.EINVAL):
            raise OSError(cause.errno, cause.strerror, cause.filename or id) from None
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, UserError):
        return Skipped(id, str(error))
    if isinstance(error, UnicodeError):
        return Skipped(id, "mixed encodings: the rest of the file is not in the encoding that it begins in")
    return Skipped(id, f"damaged or unreadable file: {getattr(error, 'strerror', None) or error}")


def entries(id: str, path: str, size: int, prefix: str = "") -> Iterator[Entry | Skipped]:
    """A file itself, or an archive's visible files with `prefix` before their names."""
    return _unpacked(
        Entry(id, size, lambda: open(path, "rb", buffering=0), on_disk=True),
        prefix,
        limits.Allowance(size),
        0,
    )


def open_zip(stream: IO[bytes], allowance: limits.Allowance) -> zipfile.ZipFile:
    """A zip file, if what it expands to is within the allowance."""
    archive = zipfile.ZipFile(stream)
    allowance.spend(sum(member.file_size for member in archive.infolist()))  # zipfile reads no further
    return archive


def _unpacked(
    entry: Entry, prefix: str, allowance: limits.Allowance, depth: int
) -> Iterator[Entry | Skipped]:
    if decompress := _DECOMPRESSORS.get(entry.id.rpartition(".")[2].lower()):
        entry = Entry(entry.id, entry.size, partial(_expanding, entry.open, decompress, allowance), True)
    kind = suffix(entry.id)
    if kind not in ARCHIVES:
        yield entry
        return
    try:
        if depth == limits.ARCHIVE_DEPTH:
            raise UserError(f"archives nested too deep: the limit is {depth}")
        for member in (_zip_members if kind == ".zip" else _tar_members)(entry, allowance):
            parts = [part for part in member.id.replace("\\", "/").split("/") if part not in ("", ".", "..")]
            if not any(map(is_hidden, parts)):
                member = member._replace(id=prefix + "/".join(parts))
                if isinstance(member, Skipped):
                    yield member
                else:
                    yield from _unpacked(member, f"{member.id}/", allowance, depth + 1)
    except DAMAGE as error:
        yield damaged(entry.id, error)


def _zip_members(entry: Entry, allowance: limits.Allowance) -> Iterator[Entry | Skipped]:
    with entry.open_seekable() as stream, open_zip(stream, allowance) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            name = member.filename
            if not member.flag_bits & 0x800:  # macOS writes UTF-8 names without saying so
                utf8 = name.encode("cp437", "replace").decode(errors="replace")
                name = name if "\ufffd" in utf8 else utf8
            if member.external_attr >> 28 == 0o12:
                yield Skipped(name, "a link inside an archive")
            elif not member.is_dir():
                yield Entry(name, member.file_size, partial(archive.open, member))


def _tar_members(entry: Entry, allowance: limits.Allowance) -> Iterator[Entry | Skipped]:
    with entry.open() as stream, tarfile.open(fileobj=stream, mode="r|", errors="replace") as archive:
        for member in archive:
            if member.issparse():
                allowance.spend(member.size)
            if member.isfile():
                yield Entry(member.name, member.size, partial(archive.extractfile, member))  # type: ignore[arg-type]
            elif not member.isdir():
                yield Skipped(member.name, "a link inside an archive")


def _expanding(
    open_stored: Callable[[], IO[bytes]], decompress: Callable[[IO[bytes]], Any], allowance: limits.Allowance
) -> IO[bytes]:
    stored = open_stored()
    return io.BufferedReader(_Metered(stored, decompress(stored), allowance), 1 << 16)


class _Metered(io.RawIOBase):
    def __init__(self, stored: IO[bytes], expanded: io.BufferedIOBase, allowance: limits.Allowance) -> None:
        self._stored, self._expanded, self._allowance = stored, expanded, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._expanded.readinto1(buffer)
        self._allowance.spend(size)
        return size

    def close(self) -> None:
        self._stored.close()
        super().close()
