"""Spreading work that holds Python's lock over several cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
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
