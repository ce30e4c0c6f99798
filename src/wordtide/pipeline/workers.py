"""Processes for the tasks, from the standard library's fork server.

Importing numba, pandas and matplotlib takes longer than most tasks do, so the server imports them once. Even a fork and
cold caches cost a small task as much as its work, so a process goes on to the next task unless it has grown large.
"""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

MOST_GROWTH = 150_000_000  # bytes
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
    worker = _worker_for(output, threads)
    # Not the exit code: that can be lost when several threads start and await processes.
    with suppress(EOFError, ConnectionError):
        answer = worker.perform(task, threads, log)
        if answer.can_go_on:
            _idle.append(worker)
        else:
            worker.dismiss()  # the next job need not wait while its memory is freed
        return answer.has_succeeded
    worker.dismiss()
    if worker.process.pid:
        worker.process.join()
    advice = (
        "The same command goes on from there"
        if worker.process.exitcode == -signal.SIGINT
        else "If memory ran out, try --cores 1"
    )
    print(f"wordtide: a step was stopped. {advice}.", file=sys.stderr)
    return False


class _Answer(NamedTuple):
    """How a task ended, and the state in which it left its process."""

    has_succeeded: bool = False
    can_go_on: bool = False
    can_fork: bool = False


class _Worker:
    """A process that performs a study's tasks, one at a time, until it is dismissed."""

    def __init__(self, output: Path) -> None:
        self.output, self.last = output, _Answer()
        self._own_end, self._its_end = multiprocessing.Pipe()
        context = multiprocessing.get_context("forkserver")
        self.process = context.Process(target=_work, args=(self._its_end, output))

    def perform(self, task: str, threads: int, log: str) -> _Answer:
        if not self.process.pid:
            with self._its_end:
                self.process.start()
        self._own_end.send((task, threads, log))
        self.last = self._own_end.recv()
        return self.last

    def dismiss(self) -> None:
        self._own_end.close()


_idle: list[_Worker] = []


def _worker_for(output: Path, threads: int) -> _Worker:
    """An idle worker that is of no use makes way, so that there are never more workers than cores."""
    with suppress(IndexError):
        worker = _idle.pop()
        if worker.output == output and (threads == 1 or worker.last.can_fork):
            return worker
        worker.dismiss()
    return _Worker(output)


@atexit.register  # so it runs before multiprocessing, which was imported first, waits for them
def _dismiss_all() -> None:
    while _idle:
        _idle.pop().dismiss()


def _work(orders: Connection, output: Path) -> None:
    from wordtide.corpus.corpus import Corpus
    from wordtide.errors import reported
    from wordtide.parallel import can_fork, end_with_parent
    from wordtide.pipeline.output_folder import join
    from wordtide.pipeline.perform import perform, saved_plan

    end_with_parent()
    most, step = _own_memory() + MOST_GROWTH, ""
    try:
        with reported():
            join(output)
            plan = saved_plan(output)
            for id_, threads, log in _received(orders):
                if (task := plan.tasks[id_]).step != step:  # what another step opened may be out of date
                    step, corpus = task.step, Corpus(output, plan.config.tokens)
                Path(log).write_text("\n".join(perform(plan, task, threads, corpus)), errors="replace")
                # The reading starts before the server has the other tasks' libraries.
                orders.send(_Answer(True, step != "read" and _own_memory() < most, can_fork()))
                gc.collect()
    finally:
        with suppress(ConnectionError):
            orders.send(_Answer())


def _own_memory() -> int:
    """Bytes held, less the pages of libraries and mapped files, which some kernels map in by the megabyte."""
    import psutil

    held = psutil.Process().memory_info()
    return int(held.rss - getattr(held, "shared", 0))  # only Linux tells them apart


def _received(orders: Connection) -> Iterator[tuple[str, int, str]]:
    with suppress(EOFError):
        while True:
            yield orders.recv()
