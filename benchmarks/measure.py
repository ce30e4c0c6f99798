"""Timing whole processes, and the memory of all their descendants together."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

PYTHON = sys.executable
WORDTIDE = str(Path(PYTHON).with_name("wordtide"))
SNAKEMAKE = str(Path(PYTHON).with_name("snakemake"))
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode


class Cost(NamedTuple):
    seconds: float
    megabytes: float = float("nan")


def once(command, folder, memory=False):
    """Memory is the peak sum of proportional set sizes, so shared pages count once. Watching it costs time."""
    with tempfile.TemporaryFile("w+") as said:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=said, stderr=said)
        peaks = [0]
        if memory:
            threading.Thread(target=_watch, args=(process, peaks), daemon=True).start()
        process.wait()
        seconds = time.perf_counter() - start
        if process.returncode:
            said.seek(0)
            sys.exit(f"{command} failed:\n{said.read()}")
    return Cost(seconds, max(peaks) / 1e6) if memory else Cost(seconds)


def _watch(process, peaks):
    with suppress(psutil.Error):
        root = psutil.Process(process.pid)
        while process.returncode is None:
            total, start = 0, time.perf_counter()
            for member in [root, *root.children(recursive=True)]:
                with suppress(psutil.Error):
                    total += member.memory_full_info().pss
            peaks.append(total)
            time.sleep(max(0.03, 20 * (time.perf_counter() - start)))


def best(command, folder, before=lambda: None, repeats=3):
    """The least time of a few runs, each after `before`."""
    times = []
    for _ in range(repeats):
        before()
        os.sync()
        times.append(once(command, folder).seconds)
    return min(times)


def wordtide_of(checkout):
    """Another checkout's command: in its own .venv if it has one, and otherwise with this Python's libraries."""
    own = checkout / ".venv/bin/python"
    python = own if own.exists() else PYTHON
    return ["env", f"PYTHONPATH={checkout / 'src'}", python, "-P", "-m", "wordtide"]


def timed(call, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def row(*cells):
    print("| " + " | ".join(map(_shown, cells)) + " |", flush=True)


def _shown(cell):
    return (f"{cell:,.0f}" if cell >= 100 else f"{cell:.3g}") if isinstance(cell, float) else str(cell)


def heading(*names):
    print()
    row(*names)
    print("|" + "---|" * len(names))
