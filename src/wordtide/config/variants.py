"""Settings of one variant set."""

from typing import Any

from wordtide.config.base import OneOrMore
from wordtide.config.choices import ChoiceTableSettings


class VariantSettings(ChoiceTableSettings):
    forms: dict[str, OneOrMore[str]] | list[str] = []
    tree: list[Any] | None = None
    exclude: OneOrMore[str] = []
    coded: str | None = None
    contexts: dict[str, OneOrMore[str]] = {}
    context: str | None = None
    items: str | None = None

    def files(self) -> list[str]:
        """Files that the settings name. Beside `table`, `items` is a column."""
        items = None if self.table or self.items == "stems" else self.items
        return [path for path in (self.table, self.coded, items) if path]
