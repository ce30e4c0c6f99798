"""What a step is given, and how its files become results."""

import os
import shutil
import sys
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

import pyarrow as pa

from wordtide.config.corpus import CorpusSettings
from wordtide.config.study import Config
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.files.output import write_csv
from wordtide.pipeline import layout, territory
from wordtide.pipeline.ledger import Ledger, Version, version_of
from wordtide.pipeline.plan import Plan, Task


@dataclass
class Job:
    plan: Plan
    task: Task
    threads: int = 1
    notes: list[str] = field(default_factory=list)
    _versions: dict[Path, Future[Version]] = field(default_factory=dict)

    @property
    def config(self) -> Config:
        return self.plan.config

    @property
    def corpus(self) -> CorpusSettings:
        assert self.config.corpus
        return self.config.corpus

    @property
    def output(self) -> Path:
        return self.plan.output

    @property
    def staging(self) -> Path:
        return self.output / territory.STAGING / self.task.key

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
        self._versions[self.staging / name] = pool.submit(version_of, self.staging / name)

    def commit(self) -> None:
        new = {
            path.relative_to(self.staging).as_posix(): (
                self._versions[path].result() if path in self._versions else version_of(path)
            )
            for path in sorted(self.staging.rglob("*"))
            if path.is_file()
        }
        ledger = Ledger.of(self.output, self.task.id)
        ledger.replace_with(self.output, self.staging, new, self.task.stamp, self.notes)

    def say(self, progress: str) -> None:
        print(progress + "\n", end="", file=sys.stderr, flush=True)

    def note(self, caution: str) -> None:
        """Something that the user must see, now and in the report."""
        self.notes.append(caution)
        self.say(caution)


def perform(plan: Plan, task: Task, threads: int) -> list[str]:
    """Runs a task and puts its results in place. Returns its notes."""
    job = Job(plan, task, threads)
    try:
        import_module(f"wordtide.pipeline.steps.{task.step}").run(job)
        # New results never stand beside old ones that were computed from what they replace.
        for later in plan.downstream(task.id):
            if (ledger := Ledger.of(plan.output, later.id)).stamp not in (
                "",
                later.stamp,
            ) and task.step != "read":
                ledger.discard(plan.output)
        job.commit()
    except UserError as error:
        group = {"hits": "variants", "variants": "variants", "grammars": "grammars"}.get(task.step)
        raise UserError(f"{group}.{task.name}: {error}" if group else error) from None
    finally:
        shutil.rmtree(job.staging, ignore_errors=True)
    return job.notes


def perform_stamped(stamp: str, threads: str = "1", log: str = os.devnull) -> None:
    """Runs the task that leaves this stamp."""
    output = Path(stamp).parents[2]
    territory.join(output)
    plan = Plan.load(output)
    task = next(task for task in plan.tasks.values() if output / task.stamp == Path(stamp))
    Path(log).write_text("\n".join(perform(plan, task, int(threads))), errors="replace")
