"""Spreading work over several cores."""

import fcntl
import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

SLICES = 8  # for each worker, since some take longer than others

_inherited: list[Any] = []


def forked_map(
    work: Callable[[Item], Result], items: Sequence[Item], workers: int, even_one: bool = False
) -> Iterator[Result]:
    """`map` in forked processes, which inherit the imports, `work` and `items` instead of loading them.

    A process that has threads cannot be forked safely, and does the work itself. So does one with a single
    item, unless `even_one`.
    """
    if workers < 2 or len(items) < 2 - even_one or not can_fork():
        yield from map(work, items)
        return
    _inherited[:] = work, items
    pool = ProcessPoolExecutor(min(workers, len(items)), multiprocessing.get_context("fork"), end_with_parent)
    try:
        yield from pool.map(_call, range(len(items)))
    finally:
        pool.shutdown(cancel_futures=True)


def threaded_map(work: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """`map` in threads, for work in numpy or scipy. It runs only a little ahead, so that memory stays level."""
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def in_slices(work: Callable[[slice], tuple], count: int, workers: int) -> tuple[np.ndarray, ...]:
    """The arrays that `work` gives for `count` rows, made a slice at a time in threads."""
    edges = np.linspace(0, count, max(1, min(count, SLICES * workers)) + 1).astype(int)
    parts = threaded_map(work, map(slice, edges[:-1], edges[1:]), workers)
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def end_with_parent() -> None:
    """Ends this process when the one that asked for it does. It uses a signal, as a thread would forbid forking."""
    parent = multiprocessing.parent_process()
    assert parent
    signal.signal(signal.SIGIO, lambda *_: parent.is_alive() or os._exit(1))
    fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
    signal.raise_signal(signal.SIGIO)  # it may have ended already


def can_fork() -> bool:
    """Whether this process has no other threads."""
    import psutil  # unlike `threading`, it sees those of Arrow and other libraries

    return bool(psutil.Process().num_threads() == 1)


def _call(index: int) -> Any:
    work, items = _inherited
    return work(items[index])
