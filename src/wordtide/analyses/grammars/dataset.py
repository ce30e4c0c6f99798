"""A grammar's data, whatever their source: types as tableaux, and the names that go with them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from wordtide.analyses.grammars.tableaux import Clusters, Tableaux
from wordtide.corpus.choices.tokens import Predictor
from wordtide.errors import UserError

INTERCEPT = "(Intercept)"
MOST_CONSTRAINTS, MOST_CELLS = 200, 5_000_000


@dataclass(frozen=True)
class Dataset:
    """A table's types have a candidate for each form, and signed weights that are log odds."""

    tableaux: Tableaux
    constraints: pd.DataFrame  # constraint and role; for a table also form, predictor, level and reference
    candidates: pd.DataFrame  # in step with the tableaux: type (a description), form, series
    series_title: str
    counted: bool  # false for bare proportions, which allow no tests
    uncentring: np.ndarray  # from the weights of centred numeric predictors to those of the columns as given
    notes: list[str]
    forms: list[str] = field(default_factory=list)  # of a table
    predictors: list[Predictor] = field(default_factory=list)  # with a value for each type
    perturbers: list[str] = field(default_factory=list)  # the names of those that are no baseline
    clusters: Clusters | None = None
    speakers: Clusters | None = None
    rows: Clusters | None = None  # of a table of counts, or the tableaux of a file
    listing: pd.DataFrame | None = None  # a tableaux file's own candidates, and the `row` of each one's type

    @property
    def signed(self) -> bool:
        """Whether weights may be negative, as a table's log odds may."""
        return bool(self.forms)

    @property
    def perturbing(self) -> np.ndarray:
        """For each constraint, whether it is a perturber."""
        return (self.constraints.role == "perturber").to_numpy()

    def label(self, constraint: int) -> str:
        """A constraint's name, which among several forms needs its form beside it."""
        row = self.constraints.iloc[constraint]
        return f"{row.constraint} (for {row.form})" if len(self.forms) > 2 else row.constraint


def check_size(source: str, candidates: int, constraints: int, advice: str) -> None:
    """Refuses data past the limits, with `advice` on how to make them smaller."""
    if constraints > MOST_CONSTRAINTS:
        raise UserError(
            f"{source} gives {constraints:,} constraints; the limit is {MOST_CONSTRAINTS}. {advice}"
        )
    if candidates * constraints > MOST_CELLS:
        raise UserError(
            f"{source} gives {candidates:,} distinct candidates and {constraints} constraints, whose product "
            f"is over the limit of {MOST_CELLS:,}. {advice}"
        )
