"""Settings of one model."""

from typing import Literal, Self

from pydantic import model_validator

from wordtide.analyses.models.formula.terms import parse
from wordtide.config.base import AnyCase
from wordtide.config.choices import PredictedChoiceSettings, refuse_repeats


class ModelSettings(PredictedChoiceSettings):
    """One entry under `models`."""

    formula: str
    approximation: AnyCase[Literal["auto", "laplace", "quadrature"]] = "auto"

    @model_validator(mode="after")
    def _one_choice_of_two(self) -> Self:
        if bool(self.table) == bool(self.variants):
            raise ValueError("give one source of data: table or variants")
        refuse_repeats("forms", self.forms)
        for key in ("forms", "counts"):
            if len(getattr(self, key)) not in (0, 2):
                raise ValueError(f"a model sets one form against another, so `{key}` needs two names")
        return self

    def files(self) -> list[str]:
        """Files that the settings name."""
        return [self.table] if self.table else []

    def formula_columns(self) -> list[str]:
        """The columns that the formula reads."""
        formula = parse(self.formula)
        return [name.text for name in (*formula.predictors, *formula.groups)]

    def named_columns(self) -> list[str | None]:
        """The columns of metadata that it reads."""
        return [self.cluster, *self.where, *self.recode, *self.formula_columns()] if self.variants else []
