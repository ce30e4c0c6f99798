"""What the Snakefile asks of wordtide: the plan, the files of each rule, and the running of a task.

A task is named in a rule by its id, with `{name}` where a step has one for each set. It always makes a stamp, an
empty file that stands for all its results, and its rule may also name the main ones.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.io import ancient
from snakemake.utils import update_config

from wordtide import layout
from wordtide.config.declarations import Task, analyses
from wordtide.config.load import checked, read_settings
from wordtide.errors import UserError, reported
from wordtide.files.output import safe_name
from wordtide.pipeline import launch, output_folder, workers
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.plan import Plan, modules_of
from wordtide.pipeline.planning import guessed_encodings, make_plan

MOST_THREADS = 64  # where a cluster's cores are unlimited
# A cluster's job must ask for the threads that it was submitted with, not its node's.
CORES = "WORDTIDE_CORES"


class PlannedWorkflow:
    """Reads and checks the config, and plans the tasks. No result is touched before `start`."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self._workflow, self._is_module = workflow, not workflow.modifier.is_main_snakefile()
        self._is_one_job = not workflow.is_main_process  # on a cluster, say, where the plan is already made
        self._may_run = not (self._is_one_job or workflow.output_settings.dryrun)
        self._has_started = False
        if not (self._is_one_job and CORES in os.environ):
            os.environ[CORES] = str(min(workflow.resource_settings.cores or 1, MOST_THREADS))
        self._cores = int(os.environ[CORES])
        with reported():
            settings, self._config_file, self._is_example = _settings(workflow, config)
            study = checked(settings, self._config_file or "config")
            if self._is_one_job:
                self.plan = Plan.load(Path(study.output))
            elif launch.planned and launch.planned.config == study:
                self.plan = launch.planned
            else:
                self.plan = make_plan(study, self._config_file)
            self._by_stamp = {self.path(layout.stamp(id_)): task for id_, task in self.plan.tasks.items()}
            self._pending = {} if self._is_one_job else {task.id: task for task in self.plan.pending()}
            self._changed = self._mark_changes()

    def path(self, name: str) -> str:
        """A file under `output`."""
        return str(self.plan.output / name)

    def target(self, name: str) -> list[str]:
        """The stamps of all that a target calls for."""
        return [self.path(layout.stamp(task.id)) for task in self.plan.called_for([name])]

    def needs(self, task: str, *files: str) -> Callable[[Any], list[str]]:
        """A rule's input: the user's files, the stamps of earlier tasks, and `files` if there are such tasks."""

        def inputs(wildcards: Any) -> list[str]:
            # Snakemake calls no `onstart` of a module's, nor under --no-hooks. --dag and --list have no such settings.
            running = self._may_run and self._workflow.execution_settings
            if running and (running.no_hooks or self._is_module):
                self.start()
            found = self._task(task, wildcards)
            earlier = [name.format_map(dict(wildcards.items())) for name in files if found.needs]
            earlier += map(layout.stamp, found.needs)
            # The key follows their content, so their times are of no account. Snakemake fails on braces.
            own = [ancient(path) for path in found.files if not {"{", "}"} & set(path)]
            changed = [path if found.id in self._pending else ancient(path) for path in self._changed]
            return [*own, *map(self.path, earlier), *changed]

        return inputs

    def makes(self, task: str, *files: str) -> list[str]:
        """A rule's output: these results, which other workflows may then take as input, and the task's stamp."""
        with reported():  # Snakemake deletes outputs unasked, so a file of the user's must stop the run now
            for found in (found for found in self._pending.values() if found.step == task.partition("/")[0]):
                for name in files:
                    name = name.format(name=safe_name(found.name))
                    Ledger.of(self.plan.output, found.id).check_free(self.plan.output, name)
        return [*map(self.path, files), self.path(layout.stamp(task, is_pattern=True))]

    def log(self, task: str) -> str:
        """A rule's log, which holds the task's notes."""
        return self.path(f"{layout.PRIVATE}/logs/{task.replace('/', '.')}.log")

    def threads(self, *steps: str) -> int:
        """An even share of the cores for the tasks of these steps, which run side by side; with none, every core."""
        tasks = self.plan.called_for(launch.targets or ["all"])
        return max(1, self._cores // max(1, sum(task.step in steps for task in tasks)))

    def start(self) -> None:
        """Takes charge of the output folder, before the first job of a real run."""
        if self._has_started or self._is_one_job:
            return
        self._has_started = True
        with reported():
            output_folder.take_over(self.plan, self._config_file, self._is_example)
            # Each worker loads the script that started the run.
            script = [] if launch.targets else ["snakemake.cli"]
            workers.start(script + modules_of(self.plan.pending(launch.targets or ["all"])), self.plan.output)
            for caution in guessed_encodings(self.plan.config, self._config_file):
                print(caution, file=sys.stderr)

    def perform(self, output: list[str], log: list[str], threads: int) -> None:
        """Runs the task of the job with this output."""
        task = self._by_stamp[str(Path(output[-1]))]
        self.start()
        if self._is_one_job:
            workers.start(modules_of([task]), self.plan.output)
        if not workers.run(self.plan.output, task.id, threads, str(log[0])):
            raise WorkflowError(launch.STEP_FAILED)

    def finish(self) -> None:
        """Says where the results are."""
        print(self.plan.summary(repeat_notes=False), file=sys.stderr)

    def _task(self, pattern: str, wildcards: Any) -> Task:
        stamp = self.path(layout.stamp(pattern, is_pattern=True).format_map(dict(wildcards.items())))
        if stamp not in self._by_stamp:
            raise WorkflowError(f"The config calls for no task {Path(stamp).name}.")
        return self._by_stamp[stamp]

    def _mark_changes(self) -> list[str]:
        """A file that is newer than any result. As an input, it tells Snakemake that a task's key has changed."""
        mark = self.plan.output / layout.CHANGED
        if self._pending and (self._may_run or mark.parent.exists()):
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.write_text(str(time.time_ns()))  # Snakemake compares small files by content too
            for stamp in (self.plan.output / layout.stamp(task) for task in self._pending):
                if stamp.exists() and stamp.stat().st_mtime >= mark.stat().st_mtime:  # made by another clock
                    os.utime(stamp, (0, 0))
        return [str(mark)] if mark.exists() else []


def _settings(workflow: Any, config: dict[str, Any]) -> tuple[dict[str, Any], str, bool]:
    """The settings, their file, and whether they are the example's. Files are read again, as text."""
    files, given = [], dict(config)
    if workflow.modifier.is_main_snakefile():
        files = [str(path) for path in workflow.overwrite_configfiles or ()]
        given = dict(workflow.config_settings.config)
    if launch.STUDY_KEY in given:
        files.insert(0, str(given.pop(launch.STUDY_KEY)))
    if not files and not given.keys() & {"corpus", *analyses()}:
        if not launch.EXAMPLE.exists():
            raise UserError("Name a study, as in: snakemake --configfile study.yaml")
        files = [str(launch.EXAMPLE)]
    settings: dict[str, Any] = {}
    for layer in [*map(read_settings, files), given]:
        update_config(settings, layer)
    return settings, files[0] if files else "", [Path(file).resolve() for file in files] == [launch.EXAMPLE]
