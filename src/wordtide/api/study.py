"""A finished study, as DataFrames, figures and NLTK objects."""

from __future__ import annotations

import posixpath
from functools import cached_property
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pandas as pd

from wordtide import layout
from wordtide.api.search import SearchResult, search
from wordtide.config.load import load_config
from wordtide.corpus.corpus import Corpus
from wordtide.errors import UserError, suggest
from wordtide.files import arrow
from wordtide.job import Job
from wordtide.pipeline.launch import brought_up_to_date
from wordtide.pipeline.ledger import Ledger
from wordtide.pipeline.plan import Plan
from wordtide.pipeline.planning import make_plan

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from nltk import ConditionalFreqDist


def run(config: str | Path) -> Study:
    """Runs whatever is out of date in the study with this config file, and loads it."""
    return Study(brought_up_to_date(str(config), "report"))


def load(study: str | Path) -> Study:
    """Loads a study by its config file, or by its output folder, which is taken as it is."""
    if not Path(study).is_dir():
        return Study(make_plan(load_config(study), str(study)))
    if not Path(study, layout.PLAN).exists():
        raise UserError(f"{study} is not a folder that wordtide has written results to.")
    return Study(Plan.load(Path(study)))


class Study:
    """Nothing out of date is handed over: asking for it raises a UserError."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def __repr__(self) -> str:
        return f"<wordtide study in {self._plan.output}>"

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return sorted(self._task_of_table())

    def table(self, name: str) -> pd.DataFrame:
        """A result by its path under `output`, such as "variants/future/shares"."""
        name, tasks = name.removesuffix(".csv").removesuffix(".parquet"), self._task_of_table()
        if name not in tasks:
            hint = suggest(name, tasks) if tasks else "Run the study first."
            raise UserError(f"The study has no table '{name}'. {hint}")
        self._require(tasks[name])
        if (exact := self._plan.output / layout.exact(f"{name}.csv")).exists():
            return arrow.load_table(exact).to_pandas()
        return pd.read_parquet(self._plan.output / f"{name}.parquet")

    @property
    def documents(self) -> pd.DataFrame:
        """corpus/documents: a row for each document."""
        return self.table("corpus/documents")

    @property
    def periods(self) -> pd.DataFrame:
        """counts/periods: a row for each period."""
        return self.table("counts/periods")

    @property
    def frequencies(self) -> pd.DataFrame:
        """counts/frequencies: a row for each token in each period that has it."""
        return self.table("counts/frequencies")

    @property
    def trends(self) -> pd.DataFrame:
        """trends/trends: a row for each word or term that was analysed."""
        return self.table("trends/trends")

    @property
    def replacements(self) -> pd.DataFrame:
        """The pairs in which one form gave way to another, the best first."""
        return self.table("discoveries/replacements")

    @property
    def usage(self) -> pd.DataFrame:
        """Each frequent word's change of use, the greatest first."""
        return self.table("discoveries/usage")

    @property
    def phrases(self) -> pd.DataFrame:
        """Every phrase, with its verdict."""
        return self.table("discoveries/phrases")

    def collocates(self, term: str) -> pd.DataFrame:
        """The collocates of a term or concept, by the name that its section has."""
        return self.table(f"{layout.folder('trends/terms', term)}/collocates")

    def figures(self, analysis: str) -> dict[str, Figure]:
        """The figures of "overview", "trends", "replacements", "variants/NAME" and so on, by their files' names."""
        drawn = {id_: task for id_, task in self._plan.tasks.items() if task.chapter}
        if analysis not in drawn:
            raise UserError(f"The study has no analysis '{analysis}'. {suggest(analysis, drawn)}")
        self._require(analysis)
        with TemporaryDirectory() as unwanted:
            job = Job(self._plan.config, drawn[analysis], Path(unwanted), is_quiet=True)
            sections = import_module(job.task.module).run(job)
        top = posixpath.commonpath(list(sections))
        return {
            f"{folder.removeprefix(top)}/{name}".lstrip("/"): figure
            for folder, section in sections.items()
            for name, figure in section.figures().items()
        }

    def search(self, query: str, lines: int = 20) -> SearchResult:
        """A query's `counts` by period, and concordance `lines` spread over the periods."""
        return search(self._corpus, query, lines)

    def conditional_freq_dist(self) -> ConditionalFreqDist:
        """NLTK's counts of tokens, with the periods' labels as conditions."""
        from nltk import ConditionalFreqDist, FreqDist

        distribution = ConditionalFreqDist()
        by_period = self.frequencies.groupby("period")
        for period in self.periods["period"]:
            cells = by_period.get_group(period)
            distribution[period] = FreqDist(
                dict(zip(cells["token"].tolist(), cells["count"].tolist(), strict=True))
            )
        return distribution

    @cached_property
    def _corpus(self) -> Corpus:
        self._require("counts")
        return Corpus(self._plan.output, self._plan.config.tokens)

    def _require(self, task: str) -> None:
        if task not in self._plan.tasks or not self._plan.is_done(task):
            raise UserError(f"The results of '{task}' are missing or out of date. Run the study again.")

    def _task_of_table(self) -> dict[str, str]:
        return {
            name.rpartition(".")[0]: ledger.task
            for ledger in Ledger.all(self._plan.output)
            for name in ledger.files
            if layout.exact(name) in ledger.files
            or (name.endswith(".parquet") and not name.startswith(layout.PRIVATE))
        }
