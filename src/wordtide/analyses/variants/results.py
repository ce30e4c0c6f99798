"""Gathers what the analyses of a variant set find, and says what each table holds."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from wordtide.section import Chart, Finding, ResultTable

ALWAYS = ("shares", "stretches", "estimates", "models", "verdicts")


class Layout(NamedTuple):
    """A table's title, its leading columns, and what a reader should know of it."""

    title: str
    columns: str
    note: str


TABLES = {
    "verdicts": Layout(
        "Verdicts",
        "context form against count shape model p logistic_fits dispersion status mix",
        "The shape that the share of `form` takes beside `against`, and the model that it rests on. "
        "Dispersion is how many times more the data vary than independent tokens would.",
    ),
    "stretches": Layout(
        "Shares quoted in the findings",
        "context form against dates count total share low high",
        "The stretches of time that a course runs between or, if no change is shown, the lowest and highest fifth "
        "of the span. They are picked by looking at the data, so the gaps between them tend to be overstated.",
    ),
    "shares": Layout(
        "Shares by period",
        "context period form count total share low high odds log_odds time effective_total",
        "Low and high are a 95% Wilson interval on the effective total, which is smaller than the total "
        "where a few clusters supply many tokens. Odds are 0 or infinite where a form has none or all. "
        "Any adjusted shares are standardised for the mix of groups; `share` is as observed.",
    ),
    "differences": Layout(
        "Differences between periods",
        "context form against compared from to difference low high significant",
        "95% Newcombe-Wilson intervals. Among many comparisons, about one in twenty is significant by chance.",
    ),
    "estimates": Layout(
        "Estimates",
        "model context form parameter estimate low high against status",
        "Maximum likelihood, with 95% intervals that allow for overdispersion. Where the data name their "
        "sources, the intervals allow for those too, and large ones may be weighed down. "
        "Slopes are per year, or per unit of the predictor.",
    ),
    "models": Layout(
        "Models compared",
        "model parameters loglik aic status context form against qaic r_squared deviance",
        "Compare rows of one context and form only. Lower is better for QAIC, which is AIC with an "
        "allowance for clusters and overdispersion, and is what the verdicts use.",
    ),
    "rates": Layout(
        "Constant rate against variable rate",
        "form against contexts verdict p chi_squared df p_independent dispersion dates left_out limits",
        "p allows for clusters and overdispersion; p_independent is the textbook test, which does not. "
        "Both are for `dates`, without the contexts `left_out`, and mean nothing where no S-curve fits.",
    ),
    "context_pairs": Layout(
        "Differences between contexts",
        "form against context compared_with slope_difference low high p lag lag_low lag_high status",
        "The lag is how much later the change reaches `context`, if the rate is constant.",
    ),
    "leads": Layout(
        "Who leads",
        "form against context share date lag lag_low lag_high p",
        "When each context's fitted curve passes `share`, and how long after the first context's. A date beyond the "
        "span that was fitted only extends the curve: the counts may never reach that share.",
    ),
    "trees": Layout(
        "Possible trees",
        "tree parameters loglik aic qaic behind_best",
        "Fit alone does not choose a baseline: a tree needs a linguistic reason.",
    ),
    "items": Layout(
        "Items",
        "item count slope midpoint p q slope_low slope_high share midpoint_status status",
        "A logistic for each item. q allows for the number of items tested.",
    ),
    "increments": Layout(
        "Selection against drift",
        "form against bins mean_increment t p normality_p",
        "The frequency increment test; the first row has the usual number of bins. It treats tokens as "
        "independent, and is unsound where normality_p is small or a share is near 0 or 1.",
    ),
}


@dataclass
class SectionDraft:
    """A section in the making. A table grows by rows or by frames."""

    findings: list[Finding] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    rows: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    frames: dict[str, list[pd.DataFrame]] = field(default_factory=lambda: defaultdict(list))

    def add(self, table: str, row: dict[str, Any]) -> None:
        """Appends a row."""
        self.rows[table].append(row)

    def has(self, table: str) -> bool:
        """Whether anything was added to a table."""
        return table in self.rows or table in self.frames

    def tables(self) -> list[ResultTable]:
        """Those that have rows, and those that every set has."""
        return [
            ResultTable(name, layout.title, self._frame(name), layout.note, prominent=name == "items")
            for name, layout in TABLES.items()
            if name in ALWAYS or self.has(name)
        ]

    def _frame(self, name: str) -> pd.DataFrame:
        parts = self.frames.get(name, [])
        frame = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(self.rows.get(name, []))
        frame = frame.reindex(columns=list(dict.fromkeys([*TABLES[name].columns.split(), *frame.columns])))
        return frame.astype({"parameters": "Int64"}) if "parameters" in frame else frame
