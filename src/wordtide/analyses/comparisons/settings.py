"""Settings of a comparison, and the groups that they pick out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import model_validator

from wordtide.config.base import OneOrMore, Settings
from wordtide.errors import UserError, suggest
from wordtide.files.names import find_name
from wordtide.files.values import merged, shared

MOST_GROUPS = 60  # each is a test of the whole vocabulary


class ComparisonSettings(Settings):
    """One entry of `comparisons`: the column to compare `by`, and which of its values, if not all."""

    by: str
    groups: OneOrMore[str] = []

    @model_validator(mode="before")
    @classmethod
    def _bare_column(cls, given: Any) -> Any:
        return {"by": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _distinct_groups(self) -> Self:
        keys = [shared(group) for group in self.groups]
        for at, group in enumerate(self.groups):
            if not group or keys[at] in keys[:at]:
                raise ValueError(f"`groups` names '{group}' twice" if group else "`groups` has an empty name")
        return self

    def named_columns(self) -> list[str | None]:
        """The metadata columns that the documents must have."""
        return [self.by]

    def chosen(
        self, metadata: Mapping[str, Sequence[str]], notes: list[str]
    ) -> tuple[Sequence[str], list[str]]:
        """The column, with one spelling for each value; and the groups, as named or else from the largest down.

        Adds to `notes` the spellings that were merged.
        """
        column = find_name(self.by, metadata, "among the documents' metadata")
        cells = merged(column, list(metadata[column]), (), notes)
        sizes = Counter(cells)
        known = {shared(value): value for value in sorted(sizes, key=lambda v: (-sizes[v], v)) if value}
        for group in self.groups:
            if shared(group) not in known:
                raise UserError(f"no document has the {column} '{group}'. {suggest(group, known.values())}")
        groups = [known[shared(group)] for group in self.groups] or list(known.values())
        if len(sizes) < 2:
            raise UserError(f"every document has the same {column}, so there is nothing to compare.")
        if len(groups) > MOST_GROUPS:
            raise UserError(
                f"'{column}' has {len(groups):,} values, and at most {MOST_GROUPS} can be compared. "
                f"Pick some, as in `groups: [{groups[0]}, {groups[1]}]`."
            )
        return cells, groups
