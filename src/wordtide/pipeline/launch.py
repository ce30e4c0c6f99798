"""Starting Snakemake on wordtide's workflow, from any folder."""

import io
import logging
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr
from itertools import takewhile
from pathlib import Path

from wordtide.config.declarations import analyses
from wordtide.config.load import load_config
from wordtide.errors import UserError, suggest
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.planning import make_plan
from wordtide.pipeline.steps import standby

STUDY_KEY = "wordtide_study"  # names a config to the Snakefile without Snakemake's own parser reading it
WANTS_SNAKEMAKE_OUTPUT = {
    "-n",
    "--dry-run",
    "--dryrun",
    "-p",
    "--printshellcmds",
    "--verbose",
    "-q",
    "--quiet",
}
WANTS_SNAKEMAKE_OUTPUT |= {"-e", "--executor", "--profile", "--lint"}
TARGETS = ("all", "counts", *analyses(), "report")
UP_TO_DATE = "Nothing to be done: the results are up to date."

planned: Plan | None = None  # handed to the Snakefile, which runs in this process


def shipped(name: str) -> Path:
    """`workflow` or `profiles`: inside the package when installed from a wheel, else in the checkout."""
    package = Path(__file__).parents[1]
    checkout = package.parents[1]
    return checkout / name if (checkout / "workflow" / "rules" / "corpus.smk").exists() else package / name


def snakefile() -> str:
    """The workflow's path, for Snakemake's `module` directive."""
    return str(shipped("workflow") / "Snakefile")


def run_here(study: str, arguments: list[str]) -> int:
    """Runs Snakemake in this process, and returns its exit status."""
    global planned
    flags = {argument.partition("=")[0] for argument in arguments if argument.startswith("-")}
    for word in takewhile(str.isalpha, arguments):
        if word not in TARGETS:
            raise UserError(f"There is no target '{word}'. {suggest(word, TARGETS)}")
    if cores := re.search(r"(?:^| )(?:-c|--cores)[ =]?(?![ =]|all|[1-9])(\S+)", " ".join(arguments)):
        raise UserError(f"--cores takes `all` or a number from 1, not '{cores[1]}'.")
    if flags & {"-d", "--directory"}:
        study = os.path.abspath(study)
    if flags <= {"-c", "--cores"}:
        # With the plan known early, the standby warms up while Snakemake starts, or neither is needed.
        planned = make_plan(load_config(study), study)
        pending = planned.pending([word for word in arguments if word in TARGETS] or ["all"])
        standby.start(pending)
        is_plain = all(word in TARGETS or word.isdigit() or word in flags for word in arguments)
        if is_plain and not planned.pending() and Plan.load(planned.output).keys == planned.keys:
            print(UP_TO_DATE, planned.summary(repeat_notes=True), sep="\n", file=sys.stderr)
            return 0
    from snakemake import cli

    arguments, setting = list(arguments), f"{STUDY_KEY}={study}"
    for at, argument in enumerate(arguments):
        if at and arguments[at - 1] == "--profile" and not os.path.exists(argument):
            arguments[at] = str(bundled if (bundled := shipped("profiles") / argument).is_dir() else argument)
    if flag := next((flag for flag in ("--config", "-C") if flag in arguments), None):
        arguments.insert(arguments.index(flag) + 1, setting)
    else:
        arguments += ["--config", setting]
    arguments += ["--snakefile", snakefile()]
    if not {"--profile", "--workflow-profile"}.intersection(arguments):
        arguments += ["--workflow-profile", str(shipped("profiles") / "default")]
    if not WANTS_SNAKEMAKE_OUTPUT & flags:
        logging.getLogger("snakemake.logging").addFilter(_is_news)
    said = io.StringIO()  # on success, only which profile is in use
    try:
        with redirect_stderr(said):
            parser, options = cli.parse_args(arguments)
        cli.parse_config(options.config)  # later, Snakemake would show a traceback for a bad entry
    except SystemExit as stop:
        if stop.code:
            raise UserError(said.getvalue().rpartition("error: ")[2].strip()) from None
        raise
    except ValueError as error:
        raise UserError(str(error)) from None
    return 0 if cli.args_to_api(options, parser) else 1


def run_apart(study: str, *arguments: str) -> None:
    """Runs a study in a process of its own, whose messages go to this one's error stream."""
    if subprocess.run(
        [sys.executable, "-P", "-m", "wordtide", "run", study, *arguments], check=False
    ).returncode:
        raise UserError(f"The study {study} did not run to its end, for the reason above.")


def brought_up_to_date(study: str, target: str) -> Plan:
    """The plan of the study with this config file, after running what the target lacks."""
    plan = make_plan(load_config(study), study)
    if target not in plan.tasks:
        raise UserError(f"{study} has no corpus.")
    if plan.pending([target]):
        run_apart(study, target)
    return plan


def _is_news(record: logging.LogRecord) -> bool:
    """Steps report their own progress and errors, so Snakemake's account of them is only noise."""
    repeat = re.search(r"At least one job did not|Exiting because a job|\bRuleException", str(record.msg))
    return record.levelno >= logging.ERROR and not repeat and getattr(record, "event", None) != "job_error"
