"""What the Snakefile asks of wordtide: the config, the plan, and the files of each rule."""

from __future__ import annotations

import os
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wordtide import layout
from wordtide.config.load import checked, merged, read_settings
from wordtide.errors import UserError, reported
from wordtide.pipeline import launch
from wordtide.pipeline import output_folder as output_folder
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.planning import guessed_encodings, make_plan
from wordtide.pipeline.steps import standby

# Snakemake reads the Snakefile before it tells it whether anything is to be run.
ONLY_LOOKS = re.compile(
    r"--(list|lint|dag|d3dag|rulegraph|filegraph|summary|detailed-summary|report)|-[lSD]$"
)
# The results that rules declare, so that other workflows can depend on them. Snakemake deletes these unasked.
DECLARED = {
    "counts": [
        "corpus/documents.csv",
        "corpus/skipped.csv",
        "counts/periods.csv",
        "counts/frequencies.parquet",
    ],
    "trends": ["trends/trends.csv"],
    "report": [layout.REPORT],
    "provenance": [layout.PROVENANCE],
}


class Study:
    """Reads and checks the config, plans the tasks and, in a real run, readies the output folder."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self._workflow = workflow
        with reported():
            settings, config_file, is_example = _settings(workflow, config)
            checked_config = checked(settings, config_file or "config")
            launched = launch.planned
            is_planned = launched and launched.config == checked_config
            self.plan = launched if launched and is_planned else make_plan(checked_config, config_file)
            if not workflow.is_main_process:
                os.environ.pop(standby.ADDRESS, None)  # a cluster's job does its own work
                return
            self._check_declared_results()
            if not (workflow.output_settings.dryrun or any(map(ONLY_LOOKS.match, sys.argv))):
                output_folder.claim(self.plan, config_file, disposable=is_example)
                output_folder.sweep(self.plan)
                standby.start(pending := self.plan.pending())
                self.plan.save()
                for caution in guessed_encodings(checked_config, config_file):
                    print(caution, file=sys.stderr)
                if not pending:
                    print(self.plan.summary(repeat_notes=True), file=sys.stderr)

    def stamps(self, *steps: str) -> list[str]:
        """The stamps of all tasks of these steps, or of every step."""
        tasks = self.plan.tasks.values()
        return [
            str(self.plan.output / self.plan.stamp(task.id))
            for task in tasks
            if not steps or task.step in steps
        ]

    def stamp(self, step: str) -> str:
        """A rule's own stamp. A step with several tasks, or none, has the key as a wildcard."""
        pattern = (layout.SHARDS if step == "read" else f"{layout.PRIVATE}/done") + f"/{step}.{{key}}"
        return str(self.plan.output / (self.plan.stamp(step) if step in self.plan.tasks else pattern))

    def results(self, step: str) -> list[str]:
        return [str(self.plan.output / name) for name in DECLARED[step] if step in self.plan.tasks]

    def needs(self, step: str) -> Callable[[Any], list[str]]:
        by_key = {self.plan.keys[task.id]: task for task in self.plan.tasks.values() if task.step == step}

        def stamps(wildcards: Any) -> list[str]:
            task = self.plan.tasks.get(step) or by_key[wildcards.key]
            return [str(self.plan.output / self.plan.stamp(need)) for need in task.needs]

        return stamps

    def log(self, step: str) -> str:
        return str(
            self.plan.output
            / layout.PRIVATE
            / "logs"
            / (step if step in self.plan.tasks else step + ".{key}")
        )

    def threads(self, *steps: str) -> int:
        """An even share of the cores for the tasks of these steps, which run side by side; with none, every core."""
        cores = self._workflow.resource_settings.cores or 1
        tasks = sum(task.step in steps for task in self.plan.tasks.values())
        return max(1, min(cores, 64) // max(1, tasks))

    def finish(self) -> None:
        # Snakemake's scheduler leaves a timer running, which would hold the process for a second more.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer) and "JobScheduler" in thread.function.__qualname__:
                thread.cancel()
        print(self.plan.summary(repeat_notes=False), file=sys.stderr)

    def _check_declared_results(self) -> None:
        for step in DECLARED.keys() & self.plan.tasks:
            ledger = Ledger.of(self.plan.output, step)
            for name in DECLARED[step]:
                ledger.check_free(self.plan.output, name)


def _settings(workflow: Any, config: dict[str, Any]) -> tuple[dict[str, Any], str, bool]:
    """The settings, their file, and whether they are the example's. Files are read again, as text."""
    if not workflow.modifier.is_main_snakefile():
        files, given = [], dict(config)
    else:
        files, given = (
            [str(path) for path in workflow.overwrite_configfiles or ()],
            dict(workflow.config_settings.config),
        )
    if launch.STUDY_KEY in given:
        files.insert(0, str(given.pop(launch.STUDY_KEY)))
    example = launch.shipped("workflow").parent / "config" / "config.yaml"
    if not files and not given.keys() & {"corpus", "variants", "grammars"}:
        if not example.exists():
            raise UserError("Name a study, as in: snakemake --configfile study.yaml")
        files = [str(example)]
    is_example = [Path(file).resolve() for file in files] == [example.resolve()]
    settings: dict[str, Any] = {}
    for layer in [*map(read_settings, files), given]:
        settings = merged(settings, layer)
    return settings, files[0] if files else "", is_example
