"""Cutting a corpus into cache entries, at places that depend on its content and not on the machine.

A new file therefore changes one batch, or seldom a few, and all others are found in the cache.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from wordtide.corpus.finding.sources import Inventory
from wordtide.corpus.model import Source

T = TypeVar("T")
MEGABYTE = 1 << 20
COST_OF_A_DOCUMENT = 500  # in bytes of text, so that a cache entry holds only so many short documents
# A corpus has a second job from this size, and a third from four times as much. Tagging is far slower than reading.
JOB_BYTES, TAGGED_JOB_BYTES = 256 * MEGABYTE, 16 * MEGABYTE


def cut(items: Iterable[T], describe: Callable[[T], tuple[bytes, int]], target: int) -> Iterator[list[T]]:
    """Groups of a half to about five quarters of `target` bytes. `describe` gives an item's identity and size."""
    group: list[T] = []
    total = 0
    for item in items:
        identity, size = describe(item)
        size += COST_OF_A_DOCUMENT
        group.append(item)
        total += size
        # A cut is never certain, or one more item would shift every later cut.
        if 2 * total > target and (_draw(identity) < min(4 * size / target, 0.5) or 4 * total > 5 * target):
            yield group
            group, total = [], 0
    if group:
        yield group


def _draw(identity: bytes) -> float:
    return (zlib.crc32(identity) * 0x9E3779B1 & 0xFFFFFFFF) / 2**32


def jobs_of_batches(inventory: Inventory, will_tag: bool = False) -> list[list[list[Source]]]:
    """The sources in batches, the largest first, dealt to a few jobs. Each job must learn the vocabulary afresh."""
    if not inventory.divisible:
        return [[inventory.sources]]
    total = sum(source.size for source in inventory.sources)
    target = min(max(1 << (total // 32).bit_length(), MEGABYTE // 4), 16 * MEGABYTE)
    batches = list(cut(inventory.sources, lambda s: (s.id.encode(errors="replace"), s.size), target))
    job_bytes = TAGGED_JOB_BYTES if will_tag else JOB_BYTES
    count = max(1, min(math.ceil(math.sqrt(total / job_bytes)), len(batches)))
    jobs: list[list[list[Source]]] = [[] for _ in range(count)]
    loads = [0] * count
    for batch in sorted(batches, key=lambda batch: -sum(source.size for source in batch)):
        lightest = loads.index(min(loads))
        jobs[lightest].append(batch)
        loads[lightest] += sum(source.size for source in batch)
    return jobs
