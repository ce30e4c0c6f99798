"""The study that is open, kept in step with its files, whoever changes them."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from wordtide import layout
from wordtide.config.load import load_config
from wordtide.config.study import Config
from wordtide.errors import UserError
from wordtide.pipeline.planning import make_plan
from wordtide.workbench.runs import Runner
from wordtide.workbench.stamps import stamp

if TYPE_CHECKING:
    from wordtide.workbench.counted.desk import Desk

NEEDED = ("scan", "kinds")  # the tasks after which questions can be answered


class OpenStudy:
    """`lock` is held while the user's files are changed, or the plan is made anew."""

    def __init__(self, config_file: str) -> None:
        self.file, self.runner, self.lock = config_file, Runner(config_file), threading.RLock()
        self._opening = threading.Lock()
        self._desk: Desk | None = None
        self._problem = ""
        self._last_run: dict[str, tuple[int, ...]] = {}  # the stamps with which it began
        self._stamps = {config_file: stamp(config_file)}
        self.plan = make_plan(load_config(config_file), config_file)
        self._stamps |= {path: stamp(path) for path in self.plan.config.files()}

    @property
    def config(self) -> Config:
        """As it now stands on disk."""
        self._follow_config()
        if self._problem:
            raise UserError(self._problem)
        return self.plan.config

    @property
    def desk(self) -> Desk:
        """The counted corpus."""
        from wordtide.workbench.counted.desk import Desk

        if not self.config.corpus:
            raise UserError("This study has tables but no corpus, so there is no text to search.")
        with self._opening:
            # A run from the terminal may have counted other texts, of which the plan knows nothing.
            key = self._key, stamp(self.plan.output / layout.ledger("counts"))
            if not (self._desk and self._desk.key == key):
                self._desk = None
                if not self._is_ready():
                    raise UserError("The corpus has yet to be counted as it now is.")
                self._desk = Desk(self.plan.config, key)
                threading.Thread(target=self._desk.warm, daemon=True).start()
            return self._desk

    def begin(self) -> None:
        """Counts the corpus if need be, or else readies it while the page loads."""
        if not (self._is_ready() and (self.plan.output / layout.PLAN).exists()):
            self._run()
        threading.Thread(target=self._open, daemon=True).start()

    def close(self) -> None:
        """Stops any run."""
        self.runner.stop()

    def status(self) -> dict[str, Any]:
        """How far the results are. `version` changes whenever the page should look at the study again."""
        self._follow_config()
        plan, runner = self.plan, self.runner
        is_running, is_edited = runner.is_running, self._is_edited()
        pending = {task.id for task in plan.pending()}
        is_ready = not pending.intersection(NEEDED)
        return {
            "file": self.file,
            "problem": self._problem,
            "ready": is_ready,
            "running": is_running,
            # A run also stops when its files change, as they do while hits are coded. That is no failure.
            "failed": runner.has_failed
            and bool(pending)
            and not is_edited
            and self._stamps == self._last_run,
            "outdated": bool(pending or is_edited),
            "done": 1 - len(pending) / len(plan.tasks),
            "said": list(runner.said),
            "report": (plan.output / layout.REPORT).exists(),
            "corpus": self._key,
            "version": str([self._stamps[self.file], self._key, is_ready, "replacements" in pending]),
        }

    def update(self) -> dict[str, Any]:
        """Brings the results up to date, in the background. Gives the `status`."""
        self.replan()
        if not self._problem:
            self._run()
        return self.status()

    def replan(self) -> None:
        """Reads the config and its files again. While they have a mistake, the last plan stands."""
        with self.lock:
            self._stamps = {path: stamp(path) for path in self._stamps}
            try:
                config = load_config(self.file)
                self._stamps = {path: stamp(path) for path in config.files()} | {
                    self.file: self._stamps[self.file]
                }
                self.plan, self._problem = make_plan(config, self.file), ""
            except (UserError, OSError) as error:
                self._problem = str(error)

    @property
    def _key(self) -> str:
        return "".join(self.plan.keys.get(task, "") for task in NEEDED)

    def _run(self) -> None:
        self._last_run = self._stamps
        self.runner.start()

    def _is_ready(self) -> bool:
        return all(self.plan.is_done(task) for task in NEEDED if task in self.plan.tasks)

    def _is_edited(self) -> bool:
        return any(stamp(path) != known for path, known in self._stamps.items())

    def _follow_config(self) -> None:
        with self.lock:
            if stamp(self.file) != self._stamps[self.file] or (self._problem and self._is_edited()):
                self.replan()

    def _open(self) -> None:
        with suppress(UserError, OSError):  # the first question meets the same, and tells the user
            self.desk  # noqa: B018
