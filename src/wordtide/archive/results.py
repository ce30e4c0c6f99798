"""The results for an archive. They are prepared in a folder of links, so the user's own are never touched."""

import os
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from glob import glob
from pathlib import Path

from threadpoolctl import threadpool_limits

from wordtide import layout
from wordtide.archive.screen import Screen, each_text, is_declared_free, screening_of
from wordtide.config.declarations import Task
from wordtide.config.study import Config
from wordtide.files.output import read_json, write_json
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.perform import perform
from wordtide.pipeline.plan import Plan


def work_of(plan: Plan) -> list[Task]:
    """The tasks that compute, as against those that report on them."""
    return [task for task in plan.tasks.values() if task.step not in ("report", "checksums", "provenance")]


def screen_files(plan: Plan, task: Task, screen: Screen) -> bool:
    """Rewrites the tables that this task declares as `screened`. Says whether any match was withheld."""
    rules = {name: screening_of(task, name) for name in Ledger.of(plan.output, task.id).files}
    withheld = [screen.rewrite(plan.output, name, rule) for name, rule in rules.items() if rule]
    return any(withheld)


def archived_results(plan: Plan, staged: Config, screen: Screen, moves: dict[str, str]) -> Plan:
    """Prepares the results under `staged.output`, and returns their plan.

    `staged` names the rewritten inputs. `moves` gives each input's name in the archive, by any path that it had.
    """
    _link(plan.output.resolve(), Path(staged.output))
    report = staged.report.model_copy(
        update={"concordances": staged.report.concordances and screen.with_text}
    )
    plan = replace(
        Plan.of(staged.model_copy(update={"report": report}), plan.files), keys=plan.keys, files=None
    )
    plan.save()
    with_withheld = [task for task in work_of(plan) if screen_files(plan, task, screen)]
    stale = {later.id for task in with_withheld for later in plan.downstream(task.id)}
    with threadpool_limits(1):
        # A value may be in any table or figure. Computed again from what is left, none of them can hold it.
        for task in work_of(plan) if not screen.with_text else ():
            if not task.reads_text and (screen.stand_ins or task.id in stale):
                perform(plan, task, os.cpu_count() or 1)
        move = _mover(moves)
        for task in work_of(plan):
            _screen_wording(plan, task, screen, lambda text: screen.message(move(text)))
        perform(plan, plan.tasks["report"], 1)
    return plan


def held_files(plan: Plan, task: Task, with_text: bool) -> list[str]:
    """Those of a task's files that the archive holds."""
    return [
        name
        for name in Ledger.of(plan.output, task.id).files
        if is_declared_free(task, name)
        or ((rule := screening_of(task, name)) and not rule.needs_corpus)
        or (with_text and not name.startswith(layout.PRIVATE))
    ]


def _screen_wording(plan: Plan, task: Task, screen: Screen, reword: Callable[[str], str]) -> None:
    """The report shows a table or figure only if the archive holds its file as it is."""
    ledger = Ledger.of(plan.output, task.id)
    ledger = replace(ledger, notes=list(map(reword, ledger.notes)))
    if task.chapter and task.reads_text and not screen.with_text:
        # These cannot be computed again from stand-ins. A figure goes with its data.
        tables = [name for name in ledger.files if name.endswith(".csv") and is_declared_free(task, name)]
        gone = tuple(name.removesuffix("csv") for name in tables if screen.finds_replaced(plan.output / name))
        ledger = replace(
            ledger, files={n: kept for n, kept in ledger.files.items() if not n.startswith(gone)}
        )
    write_json(plan.output / layout.ledger(task.id), asdict(ledger))
    if not task.chapter:
        return
    held = {name for name in held_files(plan, task, screen.with_text) if not screening_of(task, name)}
    sections = read_json(plan.output / layout.sections(task.id))
    for section in sections:
        section["tables"] = [table for table in section["tables"] if table["file"] in held]
        charts = [chart for chart in section["charts"] if f"{chart['stem']}.csv" in held]
        # A headline's sketch has the data of one of them.
        for finding in section["findings"] if len(charts) < len(section["charts"]) else ():
            finding["headline"] = finding["headline"] and finding["headline"] | {"sketch": None}
        section["charts"] = charts
        for key in ("findings", "methods", "scope"):
            section[key] = each_text(section[key], reword)
    write_json(plan.output / layout.sections(task.id), sections)


def _mover(moves: dict[str, str]) -> Callable[[str], str]:
    paths = "|".join(map(re.escape, sorted(moves, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<![\w/])(?:{paths})(?![\w/])")
    return lambda text: pattern.sub(lambda path: moves[path[0]], text)


def _link(output: Path, staged: Path) -> None:
    """Only wordtide's own files. The output folder may also hold the user's, even the corpus."""
    private = glob(f"{layout.PRIVATE}/**", root_dir=output, recursive=True, include_hidden=True)
    for name in {*private, *(name for ledger in Ledger.all(output) for name in ledger.files)}:
        if (output / name).is_file():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).symlink_to(output / name)
