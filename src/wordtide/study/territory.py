"""Taking charge of a study's output folder before a run."""

import fcntl
import os
import shutil
import sys
from pathlib import Path
from typing import IO

from wordtide.config.study import Config
from wordtide.errors import UserError
from wordtide.files.output import read_json, write_json
from wordtide.study import layout
from wordtide.study.ledger import Ledger
from wordtide.study.plan import Plan

STAGING = f"{layout.PRIVATE}/staging"

# The system frees these locks when the process ends, however it ends.
_held: list[IO[str]] = []


def own_files(config: Config) -> set[str]:
    """The results, which are not documents even where `output` lies within the corpus."""
    output = Path(config.output)
    names = {name for ledger in Ledger.all(output) for name in ledger.names()}
    return {os.path.abspath(output / name) for name in names}


def claim(plan: Plan, config_file: str, disposable: bool) -> None:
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
    """Removes results that the config no longer calls for, and withdraws the stamps of damaged ones."""
    output = plan.output
    for ledger in Ledger.all(output):
        if ledger.task not in plan.tasks:
            ledger.discard(output)
        elif not ledger.is_intact(output):
            ledger.set_edits_aside(output)
            (output / ledger.stamp).unlink(missing_ok=True)
    shutil.rmtree(output / STAGING, ignore_errors=True)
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
        _lock(output, "jobs", fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        print("Waiting for the jobs of an earlier run to end ...", file=sys.stderr)
        _lock(output, "jobs", fcntl.LOCK_EX)
    _held.pop().close()


def _lock(output: Path, name: str, mode: int) -> None:
    (output / layout.PRIVATE).mkdir(parents=True, exist_ok=True)
    file = (output / layout.PRIVATE / f"{name}.lock").open("a+")
    try:
        fcntl.lockf(file, mode)
    except OSError:
        file.close()
        raise
    _held.append(file)
