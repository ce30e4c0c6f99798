"""Settings of one grammar."""

from wordtide.config.base import OneOrMore, Settings
from wordtide.config.choices import ChoiceTableSettings


class PriorSettings(Settings):
    mu: OneOrMore[float] = [0]
    sigma: OneOrMore[float]


class GrammarSettings(ChoiceTableSettings):
    tableaux: str | None = None
    variants: str | None = None
    forms: list[str] = []
    baseline: OneOrMore[str] = []
    perturbers: OneOrMore[str] = []
    speaker: str | None = None
    prior: PriorSettings | None = None

    def files(self) -> list[str]:
        """Files that the settings name."""
        return [path for path in (self.table, self.tableaux) if path]
