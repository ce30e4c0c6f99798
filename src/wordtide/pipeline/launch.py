"""Starting Snakemake on wordtide's workflow, from any folder."""

import io
import logging
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

from wordtide import layout
from wordtide.config.declarations import analyses
from wordtide.config.load import load_config, read_settings
from wordtide.errors import UserError, suggest
from wordtide.pipeline import output_folder, workers
from wordtide.pipeline.plan import Plan, modules_of
from wordtide.pipeline.planning import make_plan

STUDY_KEY = "wordtide_study"  # names a config to the Snakefile without Snakemake's own parser reading it
TARGETS = ("all", "counts", *analyses(), "report")
UP_TO_DATE = "Nothing to be done: the results are up to date."
STEP_FAILED = "A step failed, for the reason above."

# Handed to the Snakefile, which runs in this process.
planned: Plan | None = None
targets: list[str] = []


def shipped(name: str) -> Path:
    """`workflow` or `profiles`: inside the package when installed from a wheel, else in the checkout."""
    package = Path(__file__).parents[1]
    checkout = package.parents[1]
    return checkout / name if (checkout / "workflow" / "rules" / "corpus.smk").exists() else package / name


EXAMPLE = shipped("workflow").resolve().parent / "config" / "config.yaml"


def snakefile() -> str:
    """The workflow's path, for Snakemake's `module` directive."""
    return str(shipped("workflow") / "Snakefile")


def run_here(study: str, arguments: list[str]) -> int:
    """Runs the study with this config file, given targets and Snakemake's flags. Returns an exit status."""
    global planned, targets
    targets = list(takewhile(str.isalpha, arguments)) or ["all"]
    for word in targets:
        if word not in TARGETS:
            raise UserError(f"There is no target '{word}'. {suggest(word, TARGETS)}")
    if cores := re.search(r"(?:^| )(?:-c|--cores)[ =]?(?![ =]|all|[1-9])(\S+)", " ".join(arguments)):
        raise UserError(f"--cores takes `all` or a number from 1, not '{cores[1]}'.")
    if all(word in targets or re.fullmatch(r"(-c|--cores=?)?(\d*|all)", word) for word in arguments):
        # With the plan known early, the workers warm up while Snakemake starts, or neither is needed.
        config = load_config(study)
        if not Path(config.output, layout.PLAN).exists():  # a first run needs them all, whatever the plan
            workers.start(modules_of(Plan.outline(config).called_for(targets)), Path(config.output))
        planned = make_plan(config, study)
        if not (pending := planned.pending(targets)):
            if Plan.load(planned.output).keys != planned.keys:
                output_folder.take_over(planned, study, Path(study).resolve() == EXAMPLE)
            print(UP_TO_DATE, planned.summary(repeat_notes=True), sep="\n", file=sys.stderr)
            return 0
        workers.start(modules_of(pending), planned.output)
    from snakemake import cli

    parser, options = _parsed(study, arguments)
    if not (options.directory or os.access(".snakemake" if os.path.isdir(".snakemake") else ".", os.W_OK)):
        raise UserError(
            f"{os.getcwd()} cannot be written to, and Snakemake keeps its records in the folder that you run in. "
            "Run in a folder of your own, with the corpus's full path in the config."
        )
    if options.executor in (None, "local"):
        options.force_use_threads = True  # or each job would start Snakemake anew
        options.max_jobs_per_timespan = None  # it spares a cluster's queue, and delays the exit by a second
        if not (options.dryrun or options.printshellcmds or options.verbose or options.quiet is not None):
            logging.getLogger("snakemake.logging").addFilter(_is_news)
    return 0 if cli.args_to_api(options, parser) else 1


def _parsed(study: str, given: list[str]) -> tuple[Any, Any]:
    """Snakemake's parser and options, for the user's arguments with wordtide's workflow and profiles."""
    from snakemake import cli

    arguments = [part for word in given for part in (word.split("=", 1) if word[:2] == "--" else [word])]
    usual: dict[str, str] = {}
    for at, (before, word) in enumerate(pairwise(["", *arguments])):
        if before == "--profile" and not os.path.exists(word) and (shipped("profiles") / word).is_dir():
            arguments[at] = str(shipped("profiles") / word)
            usual = read_settings(Path(arguments[at], "config.yaml")).get("default-resources", {})
    # Snakemake would let the user's default resources replace the profile's, and with them the time limit.
    for flag in {"--default-resources", "--default-res"}.intersection(arguments):
        after = arguments.index(flag) + 1
        arguments[after:after] = [f"{name}={value}" for name, value in usual.items()]
    if not {"--profile", "--workflow-profile"}.intersection(arguments):
        arguments += ["--workflow-profile", str(shipped("profiles") / "default")]
    said = io.StringIO()  # on success, only which profile is in use
    try:
        with redirect_stderr(said):
            parser, options = cli.parse_args([*arguments, "--snakefile", snakefile()])
        path = os.path.abspath(study) if options.directory else study
        options.config = [f"{STUDY_KEY}={path}", *(options.config or ())]
        cli.parse_config(options.config)  # later, Snakemake would show a traceback for a bad entry
    except SystemExit as stop:
        if stop.code:
            raise UserError(said.getvalue().rpartition("error: ")[2].strip()) from None
        raise
    except ValueError as error:
        raise UserError(str(error)) from None
    return parser, options


def brought_up_to_date(study: str, target: str) -> Plan:
    """The plan of the study with this config file, after running what the target lacks."""
    plan = make_plan(load_config(study), study)
    if target not in plan.tasks:
        raise UserError(f"{study} has no corpus.")
    command = [sys.executable, "-P", "-m", "wordtide", "run", study, target]
    if plan.pending([target]) and subprocess.call(command):
        raise UserError(f"The study {study} did not run to its end, for the reason above.")
    return plan


def _is_news(record: logging.LogRecord) -> bool:
    """Steps report their own progress and errors, so Snakemake's account of them is only noise."""
    if str(record.msg).startswith("Nothing to be done"):
        return True
    repeat = re.search(rf"At least one job did not|Exiting because a job|{STEP_FAILED}", str(record.msg))
    return record.levelno >= logging.ERROR and not repeat and getattr(record, "event", None) != "job_error"
