"""Stopping work that nobody is waiting for. A thread cannot be killed, so it looks up between shards."""

from contextvars import ContextVar
from threading import Event

unwanted: ContextVar[Event | None] = ContextVar("unwanted", default=None)


class Cancelled(Exception):
    """The page has stopped waiting for this answer."""


def stop_if_unwanted() -> None:
    """Raises Cancelled if the request that this thread works for is gone."""
    if (gone := unwanted.get()) and gone.is_set():
        raise Cancelled
