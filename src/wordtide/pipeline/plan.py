"""The tasks that a config calls for, in an order that they can run in, and which of them are done.

Snakemake misses many kinds of change, such as an edited module or an edited file with an old time. So each task
has a key, made from its code, its settings, its input files and the keys of the tasks that it needs. A task is
done if the ledger has its files under that key.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from wordtide import layout
from wordtide.config.declarations import Screened, Task, analyses
from wordtide.config.study import Config
from wordtide.corpus.layout import REPEATED_COUNTS, REPEATS, WORD_KINDS
from wordtide.errors import suggest
from wordtide.files.output import fingerprint, read_json, sha256, write_json
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.versions import code_fingerprint, installed_versions

STEPS = "wordtide.pipeline.steps"
READ, PUBLISH = f"{STEPS}.read", "wordtide.pipeline.publish"


def modules_of(tasks: Iterable[Task]) -> list[str]:
    """The modules that these tasks run."""
    return [module for task in tasks for module in [task.module, *[PUBLISH] * bool(task.chapter)]]


class CorpusFiles(NamedTuple):
    """A corpus's files, in batches that are named by all that bears on reading them."""

    inventory: Any  # as corpus.finding.sources.find_sources gives it
    shares: Sequence[dict[str, Any]]  # for each reading task, its batches' sources
    order: Sequence[str]  # the batches, in the order of their files


@dataclass
class Plan:
    """`tasks` and `keys` are by the tasks' ids. A plan that was loaded has no `files`."""

    config: Config
    tasks: dict[str, Task]
    keys: dict[str, str] = field(default_factory=dict)
    checksums: dict[str, str] = field(default_factory=dict)  # of the files that the config names
    files: CorpusFiles | None = None

    @classmethod
    def of(cls, config: Config, files: CorpusFiles | None) -> Plan:
        """The plan for these settings. Without `files`, it has only the tasks that read no text."""
        shares = [list(share) for share in files.shares] if files else []
        tasks = _tasks(config, shares, files and fingerprint(files.order, files.inventory.skipped))
        kept = {id_: task for id_, task in tasks.items() if files or not task.reads_text}
        plan = cls(config, {}, {}, {path: sha256(path) for path in set(config.files())}, files)
        drawing = config.report.formats, config.tokens.language  # the language chooses the font
        for id_, task in kept.items():
            plan.tasks[id_] = task = replace(task, needs=[need for need in task.needs if need in kept])
            # How the reading is dealt to tasks has no bearing on what is read.
            upstream = [plan.keys[need] for need in task.needs if kept[need].step != "read"]
            code = [code_fingerprint(name) for name in modules_of([task])]
            inputs = task.settings, [plan.checksums[path] for path in task.files], task.chapter and drawing
            # The report names the versions, as provenance does.
            plan.keys[id_] = fingerprint(
                id_, code, inputs, upstream, id_ == "report" and installed_versions()
            )
        return plan

    @classmethod
    def outline(cls, config: Config) -> Plan:
        """The tasks that the config calls for, with no keys, and without a look at the corpus."""
        return cls(config, _tasks(config, [[]] if config.corpus else [], None))

    @classmethod
    def load(cls, output: Path) -> Plan:
        """The plan that was last run in this folder."""
        saved = read_json(output / layout.PLAN)
        config = Config.of(saved["config"] | {"output": str(output)})
        # 0.2.0 saved whole tasks, with their keys in the third place.
        keys = saved.get("keys") or {id_: task[2] for id_, task in saved["tasks"].items()}
        declared = _tasks(config, [[] for id_ in keys if id_.startswith("read/")], None)
        tasks = {id_: task for id_, task in declared.items() if id_ in keys}
        return cls(config, tasks, keys, saved.get("checksums", {}))

    def save(self) -> None:
        """Writes what the steps need to know."""
        saved = {"config": self.config.model_dump(mode="json", exclude_none=True), "keys": self.keys}
        write_json(self.output / layout.PLAN, saved | {"checksums": self.checksums})
        if self.files:
            inventory, shares, order = self.files
            reading = {"format": inventory.format, "code": code_fingerprint(READ), "jobs": shares}
            write_json(self.output / layout.JOBS, reading)
            write_json(self.output / layout.BATCHES, {"order": order, "skipped": inventory.skipped})

    @property
    def output(self) -> Path:
        """The results folder."""
        return Path(self.config.output)

    def is_done(self, task: str) -> bool:
        """Whether the task's results are there, whole and up to date."""
        ledger = Ledger.of(self.output, task)
        is_current = ledger.key == self.keys[task] and (self.output / ledger.stamp).exists()
        return is_current and ledger.is_intact(self.output)

    def pending(self, targets: Iterable[str] = ("all",)) -> list[Task]:
        """The tasks that are not done, among those that the targets call for."""
        return [task for task in self.called_for(targets) if not self.is_done(task.id)]

    def called_for(self, targets: Iterable[str]) -> list[Task]:
        """The tasks of these targets, with all that they need. A target may also be a step."""
        wanted: set[str] = set()
        for target in targets:
            if target in analyses():
                wanted.update(task.id for task in analyses()[target].tasks(self.config))
            else:
                step = "provenance" if target in ("all", "report") else target
                wanted.update(id_ for id_, task in self.tasks.items() if task.step == step)
        for task in reversed(self.tasks.values()):
            wanted.update(task.needs if task.id in wanted else ())
        return [task for task in self.tasks.values() if task.id in wanted]

    def downstream(self, task: str) -> list[Task]:
        """The tasks that need this one, directly or not."""
        reached = {task}
        for other in self.tasks.values():
            if reached.intersection(other.needs):
                reached.add(other.id)
        return [other for other in self.tasks.values() if other.id in reached and other.id != task]

    def summary(self, repeat_notes: bool) -> str:
        """Where the results are, after what the steps had to say if they have not just said it."""
        notes = [note for task in self.tasks if repeat_notes for note in Ledger.of(self.output, task).notes]
        if self.is_done("report"):
            return "\n".join([*notes, f"The report is {(self.output / layout.REPORT).resolve()}"])
        return "\n".join([*notes, f"The results are in {self.output.resolve()}"])


def _tasks(config: Config, shares: list[list[str]], listing: str | None) -> dict[str, Task]:
    """Every task, each after those that it needs. `listing` is a fingerprint of all the corpus's files."""
    reads = [Task(f"read/{n}", READ, [], share, reads_text=True) for n, share in enumerate(shares)]
    read_ids = [task.id for task in reads]
    work = [*_counting_tasks(config, read_ids, (shares, listing))]
    work += [task for analysis in analyses().values() for task in analysis.tasks(config)]
    settings = config.model_dump(mode="json", exclude={"output"}), [task.chapter for task in work]
    closing = [
        Task(
            "report", f"{STEPS}.report", [task.id for task in work], settings, free_of_text=[layout.FINDINGS]
        ),
        # Checksums wait for the reading, which can use every core.
        Task("checksums", f"{STEPS}.checksums", read_ids, (listing, config.files()), config.files()),
        Task("provenance", f"{STEPS}.provenance", ["report", "checksums"]),
    ]
    declared = {task.id: task for task in [*reads, *work, *closing]}
    ordered: dict[str, Task] = {}

    def place(task: Task) -> None:
        for need in task.needs:
            if need not in declared:
                raise LookupError(
                    f"The task '{task.id}' needs an unknown '{need}'. {suggest(need, declared)}"
                )
            if need not in ordered:
                place(declared[need])
        ordered[task.id] = task

    for task in declared.values():
        place(task)
    return ordered


def _counting_tasks(config: Config, reads: list[str], files: Any) -> Iterator[Task]:
    if not (corpus := config.corpus):
        return
    dating = corpus.model_dump(exclude={"cluster", "adjust", "name", "credit"}), config.time.model_dump()
    yield Task(
        "catalogue",
        f"{STEPS}.catalogue",
        needs=reads,
        settings=(files, dating),
        files=corpus.files(),
        reads_text=True,
        free_of_text=["corpus/left_out.csv"],
    )
    yield Task(
        "counts",
        f"{STEPS}.counts",
        needs=["catalogue"],
        settings=config.tokens.model_dump(),
        files=config.tokens.files(),
        reads_text=True,
        free_of_text=[
            f"counts/{name}" for name in ("by_document.*", "vocabulary.*", "frequencies.*", "periods.*")
        ],
        screened=[
            Screened("counts/documents.parquet", ["id", "date", "period", "time", "ordinal", "tokens"]),
            Screened("corpus/documents.csv", ["id", "date", "period", "tokens"]),
            Screened("corpus/skipped.csv", ["id", "reason"], left_out=True),
        ],
    )
    yield Task("kinds", f"{STEPS}.kinds", needs=["counts"], reads_text=True, free_of_text=[WORD_KINDS])
    yield Task("repeats", f"{STEPS}.repeats", needs=["catalogue"], reads_text=True)
    yield Task(
        "repeat_counts",
        f"{STEPS}.repeat_counts",
        needs=["counts", "repeats"],
        reads_text=True,
        free_of_text=[REPEATS, REPEATED_COUNTS],
    )
