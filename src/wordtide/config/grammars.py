"""Settings of one grammar."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from wordtide.config.base import OneOrMore, Settings
from wordtide.config.choices import ChoiceTableSettings

# What each source of data has no use for.
FOREIGN_KEYS = {
    "table": "",
    "variants": "counts outcome proportions time",
    "tableaux": "counts outcome proportions time forms where recode cluster speaker categorical",
}


class PriorSettings(Settings):
    mu: OneOrMore[Annotated[float, Field(ge=-1e3, le=1e3)]] = Field([0], min_length=1)
    sigma: OneOrMore[Annotated[float, Field(ge=1e-6, le=1e9)]] = Field(min_length=1)


class GrammarSettings(ChoiceTableSettings):
    tableaux: str | None = None
    variants: str | None = None
    proportions: OneOrMore[str] = []
    forms: list[str] = []
    baseline: OneOrMore[str] = []
    perturbers: OneOrMore[str] = []
    categorical: OneOrMore[str] = []
    speaker: str | None = None
    prior: PriorSettings | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        sources = [key for key in FOREIGN_KEYS if getattr(self, key)]
        if len(sources) != 1:
            found = f", not {' and '.join(sources)}" if sources else ""
            raise ValueError(f"give one source of data: table, tableaux or variants{found}")
        for key in FOREIGN_KEYS[sources[0]].split():
            if getattr(self, key):
                raise ValueError(f"`{key}` does not go with `{sources[0]}`; it describes a `table`")
        return self

    @model_validator(mode="after")
    def _whole_table(self) -> Self:
        if len(self.forms) == 1 or len(set(self.forms)) < len(self.forms):
            raise ValueError("`forms` lists two or more different forms")
        if not self.table:
            return self
        if sum(map(bool, [self.outcome, self.counts, self.proportions])) != 1:
            raise ValueError(
                "a table needs one of `outcome` (the column that holds each token's form), `counts` "
                "(a column for each form) or `proportions`"
            )
        columns = self.counts or self.proportions
        if len(self.counts) == 1 or len(set(columns)) < len(columns):
            raise ValueError("`counts` names a different column for each form; one share is `proportions`")
        if columns and self.forms and len(self.forms) != max(2, len(columns)):
            raise ValueError(f"`forms` has {len(self.forms)} names, but needs {max(2, len(columns))}")
        if len(self.time) > 2:
            raise ValueError("`time` is one column, or two for the start and end of a span")
        if not (self.baseline or self.perturbers or self.time):
            raise ValueError("name the columns that bear on the choice, under `baseline` or `perturbers`")
        return self

    @model_validator(mode="after")
    def _one_role_each(self) -> Self:
        predictors = [*self.baseline, *self.perturbers]
        named = [*predictors, *self.counts, *self.proportions, *filter(None, [self.outcome, self.speaker])]
        for name in named:
            if named.count(name) > 1:
                raise ValueError(f"'{name}' is named twice; a column or constraint has one role")
        for name in self.categorical:
            if name not in predictors:
                raise ValueError(f"'{name}' is under `categorical`, but not under `baseline` or `perturbers`")
        return self

    def files(self) -> list[str]:
        """Files that the settings name."""
        return [path for path in (self.table, self.tableaux) if path]
