"""Settings of one grammar."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from wordtide.config.base import OneOrMore, Settings
from wordtide.config.choices import PredictedChoiceSettings, refuse_repeats

# What each source of data has no use for.
FOREIGN_KEYS = {
    "table": "",
    "variants": "proportions",
    "tableaux": "proportions forms where recode cluster speaker categorical",
}


class PriorSettings(Settings):
    """A Gaussian prior: one mean and SD for all weights, or one for each."""

    mu: OneOrMore[Annotated[float, Field(ge=-1e3, le=1e3)]] = Field([0], min_length=1)
    sigma: OneOrMore[Annotated[float, Field(ge=1e-6, le=1e9)]] = Field(min_length=1)


class GrammarSettings(PredictedChoiceSettings):
    """One entry under `grammars`."""

    tableaux: str | None = None
    proportions: OneOrMore[str] = []
    baseline: OneOrMore[str] = []
    perturbers: OneOrMore[str] = []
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
                raise ValueError(f"`{key}` does not go with `{sources[0]}`")
        return self

    @model_validator(mode="after")
    def _describes_its_table(self) -> Self:
        if not self.proportions:
            return super()._describes_its_table()  # type: ignore[operator]
        if self.counts or self.outcome:
            raise ValueError("`proportions` takes the place of `counts` or `outcome`; give only one of them")
        return self

    @model_validator(mode="after")
    def _has_forms_and_predictors(self) -> Self:
        refuse_repeats("forms", self.forms)
        columns = self.counts or self.proportions
        if len(self.forms) == 1 or (columns and len(self.forms) not in (0, max(2, len(columns)))):
            raise ValueError(f"`forms` needs {max(2, len(columns))} names, not {len(self.forms)}")
        if self.table and not (self.baseline or self.perturbers or self.time):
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

    def named_columns(self) -> list[str | None]:
        """The columns of metadata that it reads."""
        if not self.variants:
            return []
        return [self.cluster, self.speaker, *self.where, *self.recode, *self.baseline, *self.perturbers]
