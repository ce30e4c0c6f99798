"""Spreading work that holds Python's lock over several cores."""

import multiprocessing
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
    with ProcessPoolExecutor(min(workers, len(items)), multiprocessing.get_context("fork")) as pool:
        yield from pool.map(_call, range(len(items)))


def _call(index: int) -> Any:
    work, items = _inherited
    return work(items[index])
