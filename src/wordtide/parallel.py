"""Spreading work over several cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_inherited: list[Any] = []


def forked_map(work: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """`map` in forked processes, which inherit the imports, `work` and `items` instead of loading them."""
    if min(workers, len(items)) < 2:
        yield from map(work, items)
        return
    _inherited[:] = work, items
    pool = ProcessPoolExecutor(min(workers, len(items)), multiprocessing.get_context("fork"), _follow_parent)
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


def exit_after(wait: Callable[[], object]) -> None:
    """Ends this process, whatever it is doing, when `wait` returns."""

    def watch() -> None:
        try:
            wait()
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():
        exit_after(parent.join)


def _call(index: int) -> Any:
    work, items = _inherited
    return work(items[index])
