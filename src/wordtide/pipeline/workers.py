"""Processes for the tasks, from the standard library's fork server.

Importing numba, pandas and matplotlib takes longer than most tasks do, so the server imports them once. A step may have
hundreds of tasks, so those follow one another in a process, which keeps the corpus open and its libraries' caches full.
"""

import atexit
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from pathlib import Path

Post = tuple[Path, str, int]  # a study's folder, a step, and the threads of each of its tasks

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
    step, _, name = task.partition("/")
    worker = _worker_for((output, step, threads))
    # Not the exit code: that can be lost when several threads start and await processes.
    with suppress(EOFError, ConnectionError):
        has_succeeded = worker.perform(task, log)
        # A task with several threads must be able to fork, which a process that has been used may not.
        if has_succeeded and name and threads == 1:
            _idle.append(worker)
        else:
            worker.dismiss()  # the next job need not wait while its memory is freed
        return has_succeeded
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


class _Worker:
    """A process that performs tasks of one step, until it is dismissed."""

    def __init__(self, post: Post) -> None:
        self.post, (self._own_end, self._its_end) = post, multiprocessing.Pipe()
        output, _, threads = post
        arguments = self._its_end, output, threads
        self.process = multiprocessing.get_context("forkserver").Process(target=_work, args=arguments)

    def perform(self, task: str, log: str) -> bool:
        if not self.process.pid:
            with self._its_end:
                self.process.start()
        self._own_end.send((task, log))
        return bool(self._own_end.recv())

    def dismiss(self) -> None:
        self._own_end.close()


_idle: list[_Worker] = []


def _worker_for(post: Post) -> _Worker:
    """An idle worker of another step makes way, so that there are never more workers than jobs at once."""
    with suppress(IndexError):
        if (worker := _idle.pop()).post == post:
            return worker
        worker.dismiss()
    return _Worker(post)


@atexit.register  # so it runs before multiprocessing, which was imported first, waits for them
def _dismiss_all() -> None:
    while _idle:
        _idle.pop().dismiss()


def _work(orders: Connection, output: Path, threads: int) -> None:
    from wordtide.corpus.corpus import Corpus
    from wordtide.errors import reported
    from wordtide.parallel import end_with_parent
    from wordtide.pipeline.output_folder import join
    from wordtide.pipeline.perform import perform, saved_plan

    end_with_parent()
    try:
        with reported():
            join(output)
            plan = saved_plan(output)
            corpus = Corpus(output, plan.config.tokens)
            for task, log in _received(orders):
                notes = perform(plan, plan.tasks[task], threads, corpus)
                Path(log).write_text("\n".join(notes), errors="replace")
                orders.send(True)
    finally:
        with suppress(ConnectionError):
            orders.send(False)


def _received(orders: Connection) -> Iterator[tuple[str, str]]:
    with suppress(EOFError):
        while True:
            yield orders.recv()
