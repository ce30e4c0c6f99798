"""The tasks that a config calls for, and what each depends on.

Snakemake misses many kinds of change, such as an edited module or an edited file with an old time. So each task
has a key, made from the code, its settings, its input files and the keys of the tasks that it needs, and the
key is in the name of a stamp file that the task leaves. Any change then asks for a stamp that is not there.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from wordtide.config.study import Config
from wordtide.files.output import fingerprint, read_json, sha256, write_json
from wordtide.pipeline import layout
from wordtide.pipeline.ledger import Ledger

QUERY_SETTINGS = {"forms", "exclude", "coded", "contexts", "context", "items", "where", "recode", "cluster"}


class Task(NamedTuple):
    step: str  # a module of wordtide.pipeline.steps
    name: str  # which set, grammar or share of the corpus
    key: str
    needs: list[str]

    @property
    def id(self) -> str:
        return f"{self.step}/{self.name}" if self.name else self.step

    @property
    def stamp(self) -> str:
        # Deleting the cache of shards must undo the reading.
        folder = layout.SHARDS if self.step == "read" else f"{layout.PRIVATE}/done"
        return f"{folder}/{self.step}.{self.key}"


class Reading(NamedTuple):
    """What the plan needs to know of a corpus's files."""

    jobs: list[list[str]]  # the names of each job's batches
    listing: str  # a fingerprint of all files found, skipped ones included


@dataclass
class Plan:
    config: Config
    code: str
    tasks: dict[str, Task] = field(default_factory=dict)

    @classmethod
    def of(cls, config: Config, code: str, reading: Reading | None) -> Plan:
        """Without `reading`, only the tasks that need no running text."""
        plan = cls(config, code)
        if reading:
            plan._add_text_tasks(reading)
        plan._add_analyses()
        analyses = [task.id for task in plan.tasks.values() if task.step != "read"]
        plan._add("report", analyses, config.model_dump(mode="json", exclude={"output"}))
        named = [path for paths in config.files().values() for path in paths]
        # Checksums wait for the reading, which can use every core.
        reads = [task.id for task in plan.tasks.values() if task.step == "read"]
        plan._add("checksums", reads, reading and reading.listing, named, _contents(named))
        plan._add("provenance", ["report", "checksums"])
        return plan

    @property
    def output(self) -> Path:
        return Path(self.config.output)

    def is_done(self, task: str) -> bool:
        return (self.output / self.tasks[task].stamp).exists() and Ledger.of(self.output, task).is_intact(
            self.output
        )

    def pending_steps(self) -> list[str]:
        return list(dict.fromkeys(task.step for task in self.tasks.values() if not self.is_done(task.id)))

    def summary(self, repeat_notes: bool) -> str:
        """Where the results are, after what the steps had to say if they have not just said it."""
        notes = [note for task in self.tasks if repeat_notes for note in Ledger.of(self.output, task).notes]
        if (self.output / self.tasks["report"].stamp).exists():
            return "\n".join([*notes, f"The report is {(self.output / layout.REPORT).resolve()}"])
        return "\n".join([*notes, f"The results are in {self.output.resolve()}"])

    def downstream(self, task: str) -> list[Task]:
        reached = {task}
        for other in self.tasks.values():
            if reached.intersection(other.needs):
                reached.add(other.id)
        return [other for other in self.tasks.values() if other.id in reached - {task}]

    def save(self) -> None:
        config = self.config.model_dump(mode="json", exclude_none=True)
        write_json(self.output / layout.PLAN, {"config": config, "code": self.code, "tasks": self.tasks})

    @classmethod
    def load(cls, output: Path) -> Plan:
        saved = read_json(output / layout.PLAN)
        config = Config.model_validate(saved["config"] | {"output": str(output)})
        return cls(config, saved["code"], {id_: Task(*task) for id_, task in saved["tasks"].items()})

    def _add(self, id_: str, needs: list[str], *settings: Any) -> None:
        step, _, name = id_.partition("/")
        needs = [need for need in needs if need in self.tasks]
        # How the reading is dealt to jobs has no bearing on what is read.
        upstream = [self.tasks[need].key for need in needs if self.tasks[need].step != "read"]
        self.tasks[id_] = Task(step, name, fingerprint(self.code, id_, upstream, settings), needs)

    def _add_text_tasks(self, reading: Reading) -> None:
        config, corpus, tokens = self.config, self.config.corpus, self.config.tokens
        assert corpus
        for number, batches in enumerate(reading.jobs):
            self._add(f"read/{number}", [], batches)
        dating = corpus.model_dump(exclude={"cluster", "adjust", "credit"}), config.time.model_dump()
        self._add("catalogue", list(self.tasks), reading, dating, _contents(corpus.files()))
        self._add("counts", ["catalogue"], tokens.model_dump(), _contents(tokens.files()))
        self._add("terms", ["counts"], config.trends.terms, config.trends.concepts)
        spelling = (
            tokens.language,
            tokens.lowercase,
            _contents([tokens.spellings] if tokens.spellings else []),
        )
        for name, variant in config.variants.items():
            if not variant.table:
                queries = variant.model_dump(include=QUERY_SETTINGS), _contents(variant.files())
                self._add(f"hits/{name}", ["catalogue"], queries, spelling, corpus.cluster, corpus.adjust)

    def _add_analyses(self) -> None:
        config = self.config
        drawing = config.report.formats, config.tokens.language  # the language chooses the font
        if corpus := config.corpus:
            tests = config.trends.model_dump(exclude={"terms", "concepts"}), corpus.cluster, corpus.adjust
            self._add("scan", ["counts"], tests, config.seed)
            self._add("overview", ["counts"], corpus.adjust, drawing)
            self._add("trends", ["scan", "terms"], drawing)
        for name, variant in config.variants.items():
            settings = variant.model_dump(), _contents(variant.files())
            self._add(f"variants/{name}", [f"hits/{name}"], settings, drawing)
        for name, grammar in config.grammars.items():
            source = config.variants[grammar.variants] if grammar.variants else None
            inputs = _contents(grammar.files()), source and (source.model_dump(), _contents(source.files()))
            self._add(
                f"grammars/{name}",
                [f"hits/{grammar.variants}"],
                grammar.model_dump(),
                inputs,
                config.seed,
                drawing,
            )


def _contents(paths: list[str]) -> list[str]:
    return [sha256(path) for path in paths]
