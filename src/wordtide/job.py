"""What a task's `run` is given."""

import sys
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordtide import layout
from wordtide.config.corpus import CorpusSettings
from wordtide.config.declarations import Task
from wordtide.config.study import Config
from wordtide.corpus.corpus import Corpus
from wordtide.files import arrow
from wordtide.files.output import quick_checksum, sha256, write_csv, write_json


@dataclass
class Job:
    """One run of a task. It reads earlier results from `output`, and writes its own to `staging`."""

    config: Config
    task: Task
    staging: Path
    threads: int = 1
    notes: list[str] = field(default_factory=list)
    is_quiet: bool = False
    opened: Corpus | None = None
    _checksums: dict[str, Future[str]] = field(default_factory=dict)

    @property
    def corpus(self) -> CorpusSettings:
        """The corpus's settings, in a study that has one."""
        assert self.config.corpus
        return self.config.corpus

    @property
    def output(self) -> Path:
        """The results folder."""
        return Path(self.config.output)

    def open_corpus(self) -> Corpus:
        """The corpus, as far as the tasks that this one needs have made it."""
        return self.opened or Corpus(self.output, self.config.tokens)

    def new(self, name: str) -> Path:
        """Where to write the result `name`. It moves under `output` when the whole task has succeeded."""
        (self.staging / name).parent.mkdir(parents=True, exist_ok=True)
        return self.staging / name

    def save_table(self, name: str, table: pa.Table) -> None:
        """As CSV for spreadsheets, and with exact values and types for the Python API."""
        write_csv(self.new(name), table)
        arrow.save_table(self.new(layout.exact(name)), table)

    def finished(self, name: str, pool: Executor) -> None:
        """Takes a large result's checksum beside the rest of the work, and not after it."""
        self._checksums[name] = pool.submit(self._take_checksum, name)

    def checksum(self, name: str) -> str:
        """Of a file that this job has written."""
        return self._checksums[name].result() if name in self._checksums else self._take_checksum(name)

    def _take_checksum(self, name: str) -> str:
        return (quick_checksum if name.startswith(layout.PRIVATE) else sha256)(self.staging / name)

    def save_lines(self, lines: dict[str, Any]) -> None:
        """Concordance lines by heading, which the report shows with the section that this task is for."""
        write_json(self.new(layout.lines(self.task.id)), lines)

    def say(self, progress: str) -> None:
        """Tells the user what is being done."""
        if not self.is_quiet:
            print(progress + "\n", end="", file=sys.stderr, flush=True)

    def note(self, caution: str) -> None:
        """Something that the user must see, now and in the report."""
        self.notes.append(caution)
        self.say(caution)
