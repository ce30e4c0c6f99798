"""Opening an archive from a stranger: it is data, and stays within its folder."""

import json
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from wordtide import layout
from wordtide.archive import crate
from wordtide.config.load import checked, read_settings
from wordtide.config.study import Config
from wordtide.errors import UserError

MOST_MEMBERS = 2_000_000  # ten times the files of the largest corpus that was timed
MOST_EXPANSION = 200  # times the archive's own size, once past SMALL
SMALL = 1 << 30  # what any archive may expand to
LARGEST_MANIFEST = 500_000_000  # 250 bytes for each member


class Manifest(BaseModel):
    """What an archive's manifest.json says. The defaults are what format 1 left unsaid."""

    format: int
    sha256: dict[str, str]  # of every file, by name
    corpus_included: bool = False
    corpus_cut: bool = False  # its files or settings are not those that the study read
    text_included: bool = False  # values were not screened
    from_text: list[str] | None = None  # the results that only the corpus can give again


def unpack(path: Path, folder: Path) -> Manifest:
    """Unpacks the archive into a new folder, and returns its manifest."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            _check_entries(path, entries, folder)
            manifest = _manifest(path, archive)
            archive.extractall(folder, entries)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise UserError(f"{path} is damaged, or is not a zip file: {error}") from None
    return manifest


def archived_config(folder: Path) -> Config:
    """The archive's settings, with every path inside `folder`."""

    def inside(path: str) -> str:
        check_inside([path], crate.CONFIG)
        return str(folder / path)

    return checked(read_settings(folder / crate.CONFIG), f"The archive's {crate.CONFIG}", inside)


def check_inside(names: Iterable[str], place: str) -> None:
    """Refuses any of these names that would leave the folder that it is joined to. `place` is where they stand."""
    for name in names:
        if os.path.isabs(name) or ".." in name.split("/"):
            raise UserError(f"The archive's {place} names '{name}', which is outside the archive.")


def _check_entries(path: Path, entries: list[zipfile.ZipInfo], folder: Path) -> None:
    size = sum(entry.file_size for entry in entries)
    if len(entries) > MOST_MEMBERS or size > max(SMALL, MOST_EXPANSION * path.stat().st_size):
        raise UserError(
            f"{path} has over {MOST_MEMBERS:,} files or expands over {MOST_EXPANSION}-fold, the limits."
        )
    if size > shutil.disk_usage(folder.parent).free:
        raise UserError(f"{path} needs {size / 1e9:.1f} GB, more than is free here.")
    check_inside((entry.filename for entry in entries), "list of files")


def _manifest(path: Path, archive: zipfile.ZipFile) -> Manifest:
    try:
        with archive.open(crate.MANIFEST) as file:
            fields = json.loads(file.read(LARGEST_MANIFEST))
        if int(fields["format"]) > layout.FORMAT:
            raise UserError(
                f"{path} has format {fields['format']}, from a later wordtide than this one. Upgrade wordtide."
            )
        manifest = Manifest.model_validate(fields)
    except (KeyError, ValueError, TypeError, RecursionError):
        raise UserError(f"{path} is not a wordtide archive: it has no readable {crate.MANIFEST}.") from None
    check_inside(manifest.sha256, crate.MANIFEST)
    return manifest
