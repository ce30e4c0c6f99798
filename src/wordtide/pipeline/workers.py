"""A process for each task, from the standard library's fork server.

Importing numba, pandas and matplotlib takes longer than most tasks do, so the server imports them once.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from pathlib import Path

PRELOAD, OUTPUT = "WORDTIDE_PRELOAD", "WORDTIDE_OUTPUT"
ENVIRONMENT = {
    # Matrix products differ in their last bits with the number of threads.
    **dict.fromkeys(
        ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
    ),
    "ARROW_DEFAULT_MEMORY_POOL": "system",  # Arrow's own holds 25 MB more a process
    "JE_ARROW_MALLOC_CONF": "background_thread:false",  # or importing Arrow starts a thread
    "MPLBACKEND": "agg",
    "PYTHONSAFEPATH": "1",  # a script of the user's must not pass for a library
}


def start(modules: Iterable[str], output: Path) -> None:
    """Starts the server for a study's folder, unless it is running, and returns while it imports these modules."""
    forkserver.set_forkserver_preload(["wordtide.pipeline.preload"])
    before = dict(os.environ)
    os.environ.update(ENVIRONMENT | {PRELOAD: " ".join(dict.fromkeys(modules)), OUTPUT: str(output)})
    try:
        forkserver.ensure_running()
    finally:  # the user's own rules keep their environment
        for name in [*ENVIRONMENT, PRELOAD, OUTPUT]:
            del os.environ[name]
        os.environ.update(before)


def run(output: Path, task: str, threads: int, log: str) -> bool:
    """Performs a task of the plan saved in `output`, and says whether it succeeded. If not, it has said why."""
    # Not the exit code: that can be lost when several threads start and await processes.
    answer, sender = multiprocessing.Pipe(duplex=False)
    arguments = sender, output, task, threads, log
    process = multiprocessing.get_context("forkserver").Process(target=_work, args=arguments)
    with answer, suppress(EOFError, ConnectionError):
        with sender:
            process.start()
        return bool(answer.recv())  # the next job need not wait while this one's memory is freed
    if process.pid:
        process.join()
    advice = (
        "The same command goes on from there"
        if process.exitcode == -signal.SIGINT
        else "If memory ran out, try --cores 1"
    )
    print(f"wordtide: a step was stopped. {advice}.", file=sys.stderr)
    return False


def _work(sender: Connection, output: Path, task: str, threads: int, log: str) -> None:
    from wordtide.errors import reported
    from wordtide.parallel import end_with_parent
    from wordtide.pipeline.output_folder import join
    from wordtide.pipeline.perform import perform, saved_plan

    end_with_parent()
    has_succeeded = False
    try:
        with reported():
            join(output)
            plan = saved_plan(output)
            Path(log).write_text("\n".join(perform(plan, plan.tasks[task], threads)), errors="replace")
            has_succeeded = True
    finally:
        with suppress(ConnectionError):
            sender.send(has_succeeded)
