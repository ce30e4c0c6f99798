"""What an analysis hands back: sentences, tables and charts, with no files and no HTML."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from wordtide.figures.chart import Chart
from wordtide.figures.sketch import Sketch

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Verdict = Literal["change", "no change", "unclear", "too little data", "result", "caution"]
GRAVE = 2  # the gravity of a caution without which a headline would mislead


@dataclass(frozen=True)
class Headline:
    """A finding in a few plain words, with which the report may open. It claims no more than the finding does."""

    text: str
    sketch: Sketch | None = None
    caution: str = ""  # gives way to any grave caution in a section that the study asked for
    size: float = 1  # from 0 to 1: within a chapter, larger changes come first
    is_minor: bool = False  # comes after all that are not


@dataclass(frozen=True)
class Finding:
    """A plain sentence or two, with the size, interval and evidence of what was found."""

    verdict: Verdict
    text: str
    headline: Headline | None = None
    gravity: int = 0  # of a caution, from 0 to 3: the report opens with the gravest
    words: list[str] = field(
        default_factory=list
    )  # whose change it tells: the report says if that is spelling


@dataclass(frozen=True)
class ResultTable:
    """Saved whole as NAME.csv. The report shows its first rows, one click away unless `prominent`."""

    name: str
    title: str
    frame: pd.DataFrame
    note: str = ""
    prominent: bool = False


@dataclass
class Section:
    """One analysis. `methods` are sentences for a paper, which cite report/templates/references.txt."""

    title: str
    findings: list[Finding] = field(default_factory=list)
    tables: list[ResultTable] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    scope: str = (
        ""  # what exactly was studied, such as a set's forms and exclusions. It opens the methods too
    )

    def figures(self) -> dict[str, Figure]:
        """Each chart as a matplotlib figure, by name."""
        from wordtide.figures.render import as_figure

        return {chart.name: as_figure(chart) for chart in self.charts}

    def table(self, name: str) -> pd.DataFrame:
        """The table with this name."""
        return {table.name: table.frame for table in self.tables}[name]
