"""Imported by the fork server alone: loads the modules that workers.start names, and calls any `warm()` of theirs."""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module

from wordtide.pipeline.workers import PRELOAD

signal.signal(
    signal.SIGINT, signal.SIG_DFL
)  # Ctrl-C ends the server and its tasks at once, with no traceback
gc.set_threshold(200_000, 50, 100)  # imports make millions of objects, and no garbage
sys.modules["polars"] = None  # type: ignore[assignment]  # statsmodels would import it, and it starts threads
with suppress(Exception):  # the task itself will meet the same error, and report it
    for name in ["wordtide.pipeline.perform", *os.environ[PRELOAD].split()]:
        getattr(import_module(name), "warm", lambda: None)()
gc.freeze()
