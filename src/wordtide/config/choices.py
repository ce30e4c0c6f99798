"""Settings that variant sets, grammars and models share: a user's table of choices between forms."""

from collections.abc import Iterable
from typing import Self

from pydantic import model_validator

from wordtide.config.base import OneOrMore, Settings, Where


def refuse_repeats(key: str, names: Iterable[str]) -> None:
    """Raises a ValueError if a name under this key is empty or comes twice."""
    seen = set()
    for name in names:
        if not name:
            raise ValueError(f"`{key}` has an empty name")
        if name in seen:
            raise ValueError(f"`{key}` names '{name}' twice")
        seen.add(name)


class ChoiceTableSettings(Settings):
    """A table of choices, and which of its columns and rows to read."""

    table: str | None = None
    counts: OneOrMore[str] = []
    outcome: str | None = None
    time: OneOrMore[str] = []
    where: Where = {}
    recode: dict[str, dict[str, str]] = {}
    cluster: str | None = None

    @model_validator(mode="after")
    def _describes_its_table(self) -> Self:
        if not self.table:
            for key in ("counts", "outcome", "time"):
                if getattr(self, key):
                    raise ValueError(f"`{key}` names a column of a table, but there is no `table`")
            return self
        if bool(self.counts) == bool(self.outcome):
            raise ValueError(
                "a table needs either `counts` (a column of counts for each form) "
                f"or `outcome` (the column that names each token's form){', not both' if self.counts else ''}"
            )
        if len(self.counts) == 1:
            raise ValueError(
                "`counts` needs a column for each of two or more forms, as in `counts: [old, new]`"
            )
        if len(self.time) > 2:
            raise ValueError("`time` is one column, or two for the start and end of a span")
        refuse_repeats("counts", self.counts)
        for key, columns in (("time", self.time), ("cluster", [self.cluster])):
            if shared := {*self.counts, self.outcome}.intersection(filter(None, columns)):
                raise ValueError(f"the column '{shared.pop()}' cannot both hold the forms and be `{key}`")
        return self


class ChoiceSetSettings(ChoiceTableSettings):
    """What makes a variant set's observations, which a grammar may read too."""

    forms: dict[str, OneOrMore[str]] | list[str] = []
    context: OneOrMore[str] = []
    adjust: OneOrMore[str] = []
    items: str | None = None


class PredictedChoiceSettings(ChoiceTableSettings):
    """Where a grammar or a model finds its tokens: in a table, or among the hits of a variant set."""

    variants: str | None = None
    forms: list[str] = []
    categorical: OneOrMore[str] = []
