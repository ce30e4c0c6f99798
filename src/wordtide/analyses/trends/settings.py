"""Settings of the trends."""

from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from wordtide.config.base import OneOrMore, Settings


class ConceptSettings(Settings):
    """One entry under `trends.concepts`. A bare query or list is `queries`."""

    queries: OneOrMore[str] = []
    exclude: OneOrMore[str] = []
    coded: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_queries(cls, given: Any) -> Any:
        return (
            given if isinstance(given, dict) else {"queries": given if isinstance(given, list) else [given]}
        )

    @field_validator("queries")
    @classmethod
    def _each_once(cls, queries: list[str]) -> list[str]:
        return list(dict.fromkeys(queries))

    def files(self) -> list[str]:
        """The file of coded hits, if there is one."""
        return [self.coded] if self.coded else []


class TrendSettings(Settings):
    """The config's `trends`."""

    min_count: int = Field(20, ge=1)
    terms: OneOrMore[str] = []
    concepts: dict[str, ConceptSettings] = {}
    listed_hits: int = Field(20_000, ge=1)  # more than anyone reads, and quick to write
    by: dict[str, OneOrMore[str]] | None = None
    permutations: int = Field(9999, ge=1, le=1_000_000)

    @field_validator("by", mode="before")
    @classmethod
    def _one_column(cls, given: Any) -> Any:
        if isinstance(given, list | dict) and len(given) != 1:
            raise ValueError("name one column, as in `by: party` or `by: {party: [Whig, Democratic]}`")
        return given if isinstance(given, dict) else {given[0] if isinstance(given, list) else given: []}

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        for name, concept in self.concepts.items():
            if name in self.terms:
                raise ValueError(f"'{name}' is both a term and a concept. Give the concept another name")
            if not concept.queries:
                raise ValueError(f"the concept '{name}' lists no queries")
        return self

    def coded_files(self) -> list[str]:
        """Those of all the concepts."""
        return [path for concept in self.concepts.values() for path in concept.files()]

    def named_columns(self) -> list[str | None]:
        """The metadata columns that the documents must have."""
        return list(self.by or ())
