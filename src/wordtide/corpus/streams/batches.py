"""Cutting a corpus into cache entries, at places that depend on its content and not on the machine.

A new file therefore changes one batch, or seldom a few, and all others are found in the cache.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from wordtide.corpus.finding.filenames import ARCHIVES, COMPRESSED
from wordtide.corpus.finding.sources import Inventory
from wordtide.corpus.model import Source
from wordtide.files.names import WORKBOOKS

T = TypeVar("T")
MEGABYTE = 1 << 20
COST_OF_A_DOCUMENT = 500  # in bytes of text, so that a cache entry holds only so many short documents
# A corpus has a second job from this size, and a third from four times as much. Tagging is far slower than reading.
JOB_BYTES, TAGGED_JOB_BYTES = 1024 * MEGABYTE, 16 * MEGABYTE
LONG_TEXT_BYTES = 64 * MEGABYTE  # a text that is read whole takes five times its size in memory
PART_BYTES, TAGGED_PART_BYTES = 32 * MEGABYTE, 4 * MEGABYTE  # a larger table is read in parts of this size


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
    """The sources in batches, dealt to a few jobs, largest first in each. Each must learn the vocabulary afresh."""
    if not inventory.divisible:
        return [[inventory.sources]]
    total = sum(source.size for source in inventory.sources)
    target = min(max(1 << (total // 32).bit_length(), MEGABYTE // 4), 16 * MEGABYTE)
    job_bytes, part_bytes = (TAGGED_JOB_BYTES, TAGGED_PART_BYTES) if will_tag else (JOB_BYTES, PART_BYTES)

    def is_large(source: Source) -> bool:
        return has_parts(source, inventory.format, part_bytes) or is_long_text(source, inventory.format)

    batches: list[list[Source]] = []
    for are_large, sources in groupby(inventory.sources, is_large):
        if not are_large:
            batches += cut(sources, lambda source: (source.id.encode(errors="replace"), source.size), target)
        elif inventory.format == "table":
            batches += ([part] for source in sources for part in parts(source, part_bytes))
        else:
            batches += ([source] for source in sources)
    # A job's batches are neighbours, since it must pass over all of a table that comes before its last part.
    count, done = math.ceil(math.sqrt(total / job_bytes)), 0
    jobs: dict[int, list[list[Source]]] = {}
    for batch in batches:
        jobs.setdefault(count * (done + _size(batch) // 2) // (total + 1), []).append(batch)
        done += _size(batch)
    return [sorted(job, key=_size, reverse=True) for job in jobs.values()]


def is_long_text(source: Source, format: str) -> bool:
    """Whether a file is to be read in pieces, and so has a batch to itself."""
    return (
        source.size > LONG_TEXT_BYTES and format == "text" and source.id.lower().endswith((".txt", ".text"))
    )


def has_parts(source: Source, format: str, size: int) -> bool:
    """Whether a file is a table that can be read in several parts of this size."""
    is_packed = source.id.lower().endswith((*COMPRESSED, *ARCHIVES, *WORKBOOKS))
    return format == "table" and source.size > size and not is_packed


def parts(table: Source, size: int) -> Iterator[Source]:
    """A table's parts, in order."""
    return (table._replace(part=(at, min(at + size, table.size))) for at in range(0, table.size, size))


def _size(batch: list[Source]) -> int:
    return sum(source.part[1] - source.part[0] if source.part else source.size for source in batch)
