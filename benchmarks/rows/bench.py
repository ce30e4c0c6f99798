"""What every row has to work with: inputs that are made once, commands that run by turns, and a verdict."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measure import PYTHON, SNAKEMAKE, WORDTIDE, once, wordtide_of

PEERS = Path(__file__).resolve().parents[1] / "peers"
# Like wordtide's, it does not wait for the timer that Snakemake leaves running, so the baseline is no padding.
EMPTY = """import threading
rule all:
    input: []
onsuccess:
    [thread.cancel() for thread in threading.enumerate() if isinstance(thread, threading.Timer)]
"""


class Lacking(Exception):
    """A row needs something that was not given."""


def times_as_fast(work, ours, theirs, least):
    """A row's cells, where `theirs` is to be at least so many times `ours`."""
    ratio = theirs / ours
    return work, ours, theirs, f"{ratio:.3g} times as fast", f"{least:g} or more", _verdict(ratio >= least)


def times_as_much(work, ours, theirs, most):
    """A row's cells, where `ours` is to be at most so many times `theirs`."""
    ratio = ours / theirs
    return work, ours, theirs, f"{ratio:.3g} times as much", f"{most:g} or less", _verdict(ratio <= most)


def _verdict(is_met):
    return "met" if is_met else "**missed**"


class Command(NamedTuple):
    """A whole command in a folder of its own, and what is done, untimed, before each run."""

    words: list
    folder: Path
    before: Callable = lambda: None

    def run(self, memory=False):
        self.before()
        os.sync()
        return once(self.words, self.folder, memory)

    @property
    def results(self):
        return self.folder / "results"

    def configure(self, study):
        (self.folder / "study.yaml").write_text(json.dumps(study, default=str))


@dataclass
class Bench:
    """`scale` shrinks the made-up inputs, for a quick look. The targets are for a scale of 1."""

    given_ungdc: Path | None
    release: Path | None
    inputs: Path
    scratch: Path
    scale: float = 1
    turns: int | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def ungdc(self):
        if not self.given_ungdc:
            raise Lacking("needs UNGDC, the corpus's folder")
        return self.given_ungdc

    def scaled(self, count):
        return max(1, round(count * self.scale))

    def made(self, name, make):
        """The path of an input. If it is not yet there, `make(path)` writes it."""
        path = self.inputs / (name if self.scale == 1 else f"scale{self.scale}/{name}")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent) as unfinished:
                make(Path(unfinished, name))
                Path(unfinished, name).rename(path)
        return path

    def study(self, study, *target, of_release=False):
        """`wordtide run`, from nothing."""
        if of_release and not self.release:
            raise Lacking("needs RELEASE, a checkout of 0.2.0")
        folder, program = self._folder(), wordtide_of(self.release) if of_release else [WORDTIDE]

        def clear():
            for made in ("results", ".snakemake"):
                shutil.rmtree(folder / made, ignore_errors=True)

        command = Command([*program, "run", "study.yaml", *target], folder, clear)
        command.configure(study)
        return command

    def peer(self, name, corpus):
        """A script in peers/, which writes its answer to `results`."""
        return Command([PYTHON, PEERS / f"{name}.py", corpus, "results"], self._folder())

    @cached_property
    def empty_snakefile(self):
        folder = Path(tempfile.mkdtemp(dir=self.scratch.parent))
        (folder / "Snakefile").write_text(EMPTY)
        return Command([SNAKEMAKE, "-c", "all"], folder)

    def by_turns(self, *commands, turns=3):
        """Each command's median seconds. A slow spell of the machine falls on all alike."""
        times = [[command.run().seconds for command in commands] for _ in range(self.turns or turns)]
        return np.median(times, axis=0).tolist()

    def _folder(self):
        self.scratch.mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self.scratch))
