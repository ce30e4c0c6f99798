"""Taking charge of a study's output folder before a run."""

import fcntl
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wordtide import layout
from wordtide.config.study import Config
from wordtide.errors import UserError
from wordtide.files.output import read_json, write_json
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.plan import Plan


def results_in(output: str | Path) -> set[str]:
    """The absolute paths of the files that wordtide wrote there."""
    return {
        os.path.abspath(Path(output, name)) for ledger in Ledger.all(Path(output)) for name in ledger.names()
    }


def is_archive(path: str | Path) -> bool:
    """Whether `wordtide archive` wrote this file."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == layout.ARCHIVE_MARK
    return False


class OwnFiles:
    """Says whether a path is a result or an archive of any study, and so no document, wherever it lies.

    It learns of an output folder from the paths directly in it, which a walk meets first.
    """

    def __init__(self, output: str, others: Iterable[str]) -> None:
        self._paths = results_in(output) | {os.path.abspath(path) for path in others if path}
        self._folders: set[str] = set()

    def __call__(self, path: str) -> bool:
        """Whether a run wrote the file at this path."""
        if (folder := path.rpartition(os.sep)[0]) not in self._folders:
            self._folders.add(folder)
            if os.path.isdir(os.path.join(folder, layout.PRIVATE)):
                self._paths |= results_in(folder)
        result = re.sub(r"\.edited\d*(?=\.\w+$)", "", path) if ".edited" in path else path
        return result in self._paths or (path.endswith(".zip") and is_archive(path))


def take_over(plan: Plan, config_file: str, disposable: bool) -> None:
    """Readies the folder for a run of this plan. A `disposable` study's results give way to any other's."""
    _claim(plan, config_file, disposable)
    sweep(plan)
    plan.save()


def _claim(plan: Plan, config_file: str, disposable: bool) -> None:
    """Makes sure that the folder is this study's, and that nothing else is writing to it."""
    output = plan.output
    owner = read_json(output / layout.OWNER) if (output / layout.OWNER).exists() else None
    mine = os.path.relpath(os.path.realpath(config_file), output.resolve()) if config_file else ""
    if owner and not owner["disposable"] and owner["config"] != mine:
        other = os.path.normpath(output.resolve() / owner["config"])
        if os.path.isfile(other) and _still_uses(other, output):
            raise UserError(
                f"{output} holds the results of {os.path.relpath(other)}. Give this study a folder of its own, "
                f"with a line such as `output: results-{Path(config_file).stem or 'new'}`."
            )
    try:
        _lock(output, "run", fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError) as error:
        if error.filename:
            raise
        raise UserError(f"Another run is writing to {output}. Wait for it to end.") from None
    _await_strays(output)
    write_json(output / layout.OWNER, {"config": mine, "disposable": disposable})


def join(output: Path) -> None:
    """Marks a job as at work, for as long as its process lives."""
    _lock(output, "jobs", fcntl.LOCK_SH)


def sweep(plan: Plan) -> None:
    """Removes results that the config no longer calls for, and sets edited ones aside."""
    output = plan.output
    for ledger in Ledger.all(output):
        if ledger.task not in plan.tasks:
            ledger.discard(output)
        elif not ledger.is_intact(output):
            ledger.set_edits_aside(output)
    shutil.rmtree(output / layout.STAGING, ignore_errors=True)
    for scratch in (output / layout.SHARDS).glob(".*.part"):
        scratch.unlink()


def _still_uses(config_file: str, output: Path) -> bool:
    from wordtide.config.load import read_settings

    try:
        named = read_settings(config_file).get("output") or Config.model_fields["output"].default
    except UserError:
        return True
    return Path(str(named)).name == output.name


def _await_strays(output: Path) -> None:
    """The jobs of a run that was killed may live on."""
    try:
        os.close(_lock(output, "jobs", fcntl.LOCK_EX | fcntl.LOCK_NB))
    except (BlockingIOError, PermissionError):
        print("Waiting for the jobs of an earlier run to end ...", file=sys.stderr)
        os.close(_lock(output, "jobs", fcntl.LOCK_EX))


def _lock(output: Path, name: str, mode: int) -> int:
    """A locked file's descriptor. The system frees the lock when the process ends, however it ends."""
    (output / layout.PRIVATE).mkdir(parents=True, exist_ok=True)
    descriptor = os.open(output / layout.PRIVATE / f"{name}.lock", os.O_RDWR | os.O_CREAT, 0o666)
    fcntl.lockf(descriptor, mode)
    return descriptor
