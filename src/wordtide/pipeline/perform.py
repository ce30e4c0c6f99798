"""Running one task, and putting its files in place."""

import shutil
from functools import lru_cache
from importlib import import_module
from pathlib import Path

from wordtide import layout
from wordtide.config.declarations import Task
from wordtide.config.study import Config
from wordtide.corpus.corpus import Corpus
from wordtide.errors import changed_meanwhile, placed
from wordtide.files.output import sha256
from wordtide.job import Job
from wordtide.pipeline.ledger import Ledger, version_of
from wordtide.pipeline.plan import PUBLISH, Plan


def warm() -> None:
    """Builds the config's schema, and loads psutil, as each worker would otherwise do."""
    import_module("psutil")
    Config.of({"corpus": {"path": "."}})


def saved_plan(output: Path) -> Plan:
    """`Plan.load`, remembered while the file stays the same: with hundreds of sets, it is slow beside a task."""
    return _loaded(output, (output / layout.PLAN).read_bytes())


@lru_cache(1)
def _loaded(output: Path, _content: bytes) -> Plan:
    return Plan.load(output)


def perform(plan: Plan, task: Task, threads: int, corpus: Corpus | None = None) -> list[str]:
    """Runs a task on so many threads, and makes its files results. Returns its notes.

    `corpus` may have been opened by an earlier task of the same step.
    """
    key = plan.keys[task.id]
    job = Job(plan.config, task, plan.output / layout.STAGING / key, threads, opened=corpus)
    try:
        with placed(task.place):
            sections = import_module(task.module).run(job)
            if task.chapter:
                import_module(PUBLISH).publish(job, sections)  # its libraries are slow to load
        for path in task.files:
            if sha256(path) != plan.checksums[path]:
                raise changed_meanwhile(path)
        # New results never stand beside old ones that were computed from what they replace.
        for later in plan.downstream(task.id) if task.step != "read" else ():
            if (ledger := Ledger.of(plan.output, later.id)).key not in ("", plan.keys[later.id]):
                ledger.discard(plan.output)
        paths = filter(Path.is_file, sorted(job.staging.rglob("*")))
        names = (path.relative_to(job.staging).as_posix() for path in paths)
        written = {name: version_of(job.staging / name, job.checksum(name)) for name in names}
        ledger = Ledger.of(plan.output, task.id)
        ledger.replace_with(plan.output, job.staging, written, key, job.notes)
    finally:
        shutil.rmtree(job.staging, ignore_errors=True)
    return job.notes
