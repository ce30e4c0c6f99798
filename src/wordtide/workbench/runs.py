"""`wordtide run` in the background, one at a time."""

import os
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress

import psutil

LINES_KEPT = 200
NICENESS = 10  # questions come first


class Runner:
    """Runs a study as the user would, so that its results are those of the command."""

    def __init__(self, config_file: str) -> None:
        self._command = [sys.executable, "-P", "-m", "wordtide", "run", os.path.join(".", config_file)]
        self._lock, self._is_wanted = threading.Lock(), False
        self._process: subprocess.Popen[str] | None = None
        self.is_running = self.has_failed = False
        self.said: deque[str] = deque(maxlen=LINES_KEPT)

    def start(self) -> None:
        """Begins a run, now or after the one that is under way."""
        with self._lock:
            self._is_wanted, self.has_failed = True, False
            if not self.is_running:
                self.is_running = True
                threading.Thread(target=self._work, daemon=True).start()

    def stop(self) -> None:
        """Ends any run, with its jobs. The next takes up what they had finished."""
        with self._lock, suppress(psutil.Error):
            self._is_wanted = False
            if self._process and self._process.poll() is None:
                run = psutil.Process(self._process.pid)
                for process in [run, *run.children(recursive=True)]:
                    with suppress(psutil.Error):
                        process.kill()

    def _work(self) -> None:
        while process := self._next():
            with process:
                assert process.stdout
                for line in process.stdout:
                    self.said.append(line.rstrip().removeprefix("wordtide: "))

    def _next(self) -> subprocess.Popen[str] | None:
        with self._lock:
            if not self._is_wanted:
                self.is_running, self.has_failed = False, bool(self._process and self._process.returncode)
                return None
            self._is_wanted = False
            self.said.clear()
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            )
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, os.nice(0) + NICENESS)
            return self._process
