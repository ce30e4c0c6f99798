"""Imported by the fork server alone: loads the plan and the modules that workers.start names, with any `warm()`."""

import gc
import os
import signal
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from wordtide.pipeline.plan import READ
from wordtide.pipeline.workers import OUTPUT, PRELOAD

PERFORM = "wordtide.pipeline.perform"
_waiting = [PERFORM, *os.environ[PRELOAD].split()]


def _load() -> None:
    """Stops after the reading's module. The rest, which take a second more, are loaded once that has forked."""
    name = ""
    gc.disable()  # imports make millions of objects, and no garbage
    with suppress(Exception):  # the task itself will meet the same error, and report it
        while _waiting and name != READ:
            getattr(import_module(name := _waiting.pop(0)), "warm", lambda: None)()
        import_module(PERFORM).saved_plan(Path(os.environ[OUTPUT]))
    gc.freeze()
    gc.enable()


# Ctrl-C ends the server and its tasks at once, with no traceback.
signal.signal(signal.SIGINT, signal.SIG_DFL)
gc.set_threshold(200_000, 50, 100)  # for the tasks, whose memory is in a few large arrays
_load()
os.register_at_fork(after_in_parent=_load, after_in_child=_waiting.clear)
