"""Finds a corpus's files. This runs before every command, so it reads little and imports little."""

import glob
import os
import re
import stat
from collections.abc import Callable
from typing import NamedTuple

from wordtide.config.corpus import CorpusSettings
from wordtide.corpus.finding.filenames import (
    ARCHIVES,
    FORMAT_OF,
    is_hidden,
    is_totals,
    stem,
    suffix,
    why_not_read,
)
from wordtide.corpus.finding.formats import choose_format
from wordtide.corpus.model import Skipped, Source
from wordtide.errors import UserError

Ignore = Callable[[str], bool]


class Inventory(NamedTuple):
    """A corpus's format, the files to read, and the files that are not read."""

    format: str
    sources: list[Source]
    skipped: list[Skipped]

    @property
    def divisible(self) -> bool:
        """Whether any subset of the sources can be read without the rest."""
        return self.format not in ("ngrams", "zotero")


def find_sources(settings: CorpusSettings, ignore: Ignore) -> Inventory:
    """`ignore` is given absolute paths, and says which files and folders are not the corpus's."""
    own = {os.path.abspath(os.path.expanduser(path)) for path in settings.files()}
    given = [os.path.abspath(os.path.expanduser(path)) for path in settings.path]
    walk = _Walk(
        os.path.commonpath([folder_of(path) for path in given]), lambda path: path in own or ignore(path)
    )
    for path, typed in zip(given, settings.path, strict=True):
        if not walk.add(path):
            raise UserError(f"corpus.path: there is no file or folder '{typed}'.")
    if not walk.files:
        raise UserError(f"corpus.path: there are no files in '{', '.join(settings.path)}'.")

    implied = "ngrams" if settings.totals else "table" if settings.text else None
    format, suffixes = choose_format(list(walk.files.values()), settings.format or implied)
    if format == "zotero":
        _add_attachments(walk)
    if format == "ngrams":
        _add_totals(walk, settings.totals)
    sources = _select(walk, format, suffixes, named=set(given))
    if not sources:
        raise UserError(
            f"corpus.path: no file in '{', '.join(settings.path)}' can be read. wordtide reads "
            f"{', '.join(FORMAT_OF)} and Google Books n-grams, also inside .gz, .zip and .tar files."
        )
    return Inventory(format, sources, sorted(walk.skipped))


def folder_of(path: str) -> str:
    """The folder itself, or the one that holds a file or a glob's matches. Ids are relative to it."""
    while path and not os.path.isdir(path):
        path = os.path.dirname(path)
    return path


class _Walk:
    """The visible files under some paths, each once."""

    def __init__(self, root: str, ignore: Ignore) -> None:
        self.root, self._ignore = os.path.join(root, ""), ignore
        self.files: dict[str, Source] = {}
        self.skipped: set[Skipped] = set()
        self.folders: set[str] = set()

    def add(self, path: str) -> bool:
        """Adds a file, a folder or a glob's matches. False if there is no such thing."""
        if os.path.isdir(path):
            self._add_folder(path)
        elif os.path.exists(path):
            self.add_file(path)
        else:
            root = folder_of(path)
            matches = sorted(glob.glob(os.path.relpath(path, root), root_dir=root, recursive=True))
            for match in matches:
                parts = match.rstrip(os.sep).split(os.sep)
                steps = [os.path.join(root, *parts[: n + 1]) for n in range(len(parts))]
                if not any(map(is_hidden, parts)) and not any(map(self._ignore, steps)):
                    self.add(steps[-1])
            return bool(matches)
        return True

    def add_file(self, path: str, id: str = "") -> None:
        id = id or self._id(path)
        try:
            status = os.stat(path)
        except OSError as error:
            self.skipped.add(Skipped(id, f"damaged or unreadable file: {error.strerror}"))
            return
        if not os.access(path, os.R_OK):  # asked anew in each run, so the file returns once it may be read
            self.skipped.add(Skipped(id, "damaged or unreadable file: Permission denied"))
        elif stat.S_ISREG(status.st_mode):
            stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
            self.files[path] = Source(id, path, status.st_size, stamp)
        else:
            self.skipped.add(Skipped(id, "not a document: not an ordinary file"))

    def _add_folder(self, folder: str) -> None:
        real = os.path.realpath(folder)
        if real in self.folders:  # a link back to a folder already seen
            return
        self.folders.add(real)
        try:
            with os.scandir(folder) as listing:
                visible = [
                    item for item in listing if not is_hidden(item.name) and not self._ignore(item.path)
                ]
        except OSError as error:
            self.skipped.add(Skipped(self._id(folder), f"unreadable folder: {error.strerror}"))
            return
        for item in sorted(visible, key=lambda item: (item.is_symlink(), item.name)):
            if os.path.isdir(item.path) if item.is_symlink() else item.is_dir():
                self._add_folder(item.path)
            else:
                self.add_file(item.path)

    def _id(self, path: str) -> str:
        id = path.removeprefix(self.root).replace(os.sep, "/")
        return id if id.isascii() else os.fsencode(id).decode(errors="backslashreplace")


def _select(walk: _Walk, format: str, suffixes: list[str], named: set[str]) -> list[Source]:
    """The files to read, in order of id. The others are added to `walk.skipped`."""
    wanted: dict[str, Source] = {}
    rank = {ending: place for place, ending in enumerate(FORMAT_OF)}
    for file in sorted(walk.files.values()):
        if suffix(file.id) in ARCHIVES:
            unpacked = file.path not in named and os.path.realpath(stem(file.path)) in walk.folders
            reason = "a copy of other files: it is unpacked beside itself" if unpacked else ""
            prefix = "" if named == {file.path} else f"{file.id}/"
            members = "|".join(suffixes)
            file = file._replace(stamp=f"{file.stamp}:{prefix}:{members}", prefix=prefix, suffixes=members)
            key = file.id
        else:
            reason = "" if file.path in named else why_not_read(file.id, format, suffixes)
            key = file.id if format == "zotero" else stem(file.id)
        if not reason and key in wanted:
            wanted[key], file = sorted(
                [wanted[key], file], key=lambda file: rank.get(suffix(file.id), len(rank))
            )
            reason = f"a copy of other files: {wanted[key].id} is read instead"
        if reason:
            walk.skipped.add(Skipped(file.id, reason))
        else:
            wanted[key] = file
    return sorted(wanted.values())


def _add_attachments(walk: _Walk) -> None:
    """The files beside a Zotero export, and those that a CSV export names in Zotero's own storage."""
    for export in [file for file in walk.files.values() if suffix(file.id) in (".rdf", ".csv")]:
        for name in ("files", "storage"):
            if os.path.isdir(folder := os.path.join(os.path.dirname(export.path), name)):
                walk.add(folder)
        if export.id.lower().endswith(".csv"):
            with open(export.path, encoding="utf-8", errors="replace") as stream:
                stored = re.findall(
                    r'(?<=[" ,])((?:/|\w:\\)[^";\n]*?\W(storage\W[A-Z0-9]{8}\W[^";\n]+))', stream.read()
                )
            for path, tail in stored:
                if path not in walk.files and ".." not in re.split(r"[/\\]", path) and os.path.isfile(path):
                    walk.add_file(path, tail.replace("\\", "/"))


def _add_totals(walk: _Walk, totals: str | None) -> None:
    """The file named, or else any that lie beside the n-grams."""
    if totals:
        walk.files = {path: file for path, file in walk.files.items() if not is_totals(file.id)}
        name = os.path.basename(totals)
        walk.add_file(
            os.path.abspath(os.path.expanduser(totals)), name if is_totals(name) else f"totalcounts-{name}"
        )
        return
    for folder in {os.path.dirname(path) for path in walk.files}:
        for name in os.listdir(folder):
            if is_totals(name) and not is_hidden(name):
                walk.add_file(os.path.join(folder, name))
