"""The record of which files each task wrote. wordtide replaces or removes no others."""

from __future__ import annotations

import contextlib
import itertools
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from wordtide import layout
from wordtide.errors import UserError
from wordtide.files.output import QUICK, quick_checksum, read_json, sha256, write_json

Version = tuple[str, int, int]  # a file's checksum, size and time of writing


@dataclass
class Ledger:
    """The files of one task, by their paths under `output`."""

    task: str
    stamp: str = ""  # the file whose presence tells Snakemake that the task is done
    files: dict[str, Version] = field(default_factory=dict)
    earlier: dict[str, list[Version]] = field(default_factory=dict)  # only while files are being replaced
    notes: list[str] = field(default_factory=list)
    key: str = ""  # of all that the files were made from

    def __post_init__(self) -> None:
        self.key = self.key or self.stamp.rpartition(".")[2]  # where 0.2.0 kept it

    @classmethod
    def of(cls, output: Path, task: str) -> Ledger:
        """The task's ledger, which is empty if the task has not run."""
        return cls._read(output / layout.ledger(task)) or cls(task)

    @classmethod
    def all(cls, output: Path) -> Iterator[Ledger]:
        """The ledger of every task that has run in this folder."""
        for path in sorted((output / layout.ledger("")).parent.glob("*.json")):
            if ledger := cls._read(path):
                yield ledger

    @classmethod
    def _read(cls, path: Path) -> Ledger | None:
        """None if it is not there. The workbench reads while a run goes on, which may discard one at any moment."""
        try:
            return cls(**read_json(path))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def names(self) -> set[str]:
        """Every file that the task may have left."""
        return {*self.files, *self.earlier}

    def is_intact(self, output: Path) -> bool:
        """Whether all its files are as the task wrote them."""
        return not self.earlier and all(self._is_as_written(output, name) for name in self.files)

    def replace_with(
        self, output: Path, staging: Path, new: dict[str, Version], key: str, notes: list[str]
    ) -> None:
        """Moves finished files into place. Stopped at any point, it leaves a ledger that owns every one."""
        for name in new:
            self.check_free(output, name)
        self.set_edits_aside(output)
        self._withdraw_stamp(output)
        self.earlier = {name: self._versions(name) for name in self.names()}
        self.files, self.stamp, self.key, self.notes = new, layout.stamp(self.task), key, notes
        self._save(output)
        for name in self.earlier.keys() - new:
            _remove(output, name)
        for name in new:
            (output / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(output / name)
        self.earlier = {}
        self._save(output)
        (output / self.stamp).parent.mkdir(parents=True, exist_ok=True)
        (output / self.stamp).touch()

    def discard(self, output: Path) -> None:
        """Removes its files, and itself."""
        self._withdraw_stamp(output)
        self.set_edits_aside(output)
        for name in self.names():
            _remove(output, name)
        (output / layout.ledger(self.task)).unlink(missing_ok=True)

    def check_free(self, output: Path, name: str) -> None:
        """Refuses a name that belongs to a file of someone else's."""
        if name not in self.files and name not in self.earlier and os.path.lexists(output / name):
            raise UserError(
                f"{output / name} is in the way: wordtide did not write it, and will not overwrite it. "
                "Move it, or set `output` to another folder."
            )

    def set_edits_aside(self, output: Path) -> None:
        """A result that the user has edited is the user's, so it is kept under another name."""
        for name in sorted(self.names()):
            path = output / name
            if (
                not name.startswith(layout.PRIVATE)
                and path.exists()
                and not self._is_as_written(output, name)
            ):
                choices = (
                    path.with_stem(f"{path.stem}.edited{n if n > 1 else ''}") for n in itertools.count(1)
                )
                kept = path.rename(next(choice for choice in choices if not choice.exists()))
                print(
                    f"{path} was changed after wordtide wrote it. That version is now {kept}.",
                    file=sys.stderr,
                )

    def _versions(self, name: str) -> list[Version]:
        return self.earlier.get(name, []) + ([self.files[name]] if name in self.files else [])

    def _is_as_written(self, output: Path, name: str) -> bool:
        try:
            status = (output / name).stat()
            alike = [version for version in self._versions(name) if version[1] == status.st_size]
            return any(written == status.st_mtime_ns for _, _, written in alike) or any(
                checksum == (quick_checksum if checksum.startswith(QUICK) else sha256)(output / name)
                for checksum, _, _ in alike
            )
        except (FileNotFoundError, NotADirectoryError):
            return False

    def _withdraw_stamp(self, output: Path) -> None:
        if self.stamp:
            (output / self.stamp).unlink(missing_ok=True)

    def _save(self, output: Path) -> None:
        write_json(output / layout.ledger(self.task), asdict(self))


def version_of(path: Path, checksum: str) -> Version:
    """What a ledger records of the file with this checksum."""
    status = path.stat()
    return checksum, status.st_size, status.st_mtime_ns


def _remove(output: Path, name: str) -> None:
    """Also removes the folder of a set or term that this leaves empty."""
    (output / name).unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        for parent in Path(name).parents[:-1] if not name.startswith(layout.PRIVATE) else ():
            (output / parent).rmdir()
