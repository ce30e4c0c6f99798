"""The whole config of a study."""

from collections.abc import Callable
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from wordtide.config.base import AnyCase, OneOrMore, Settings
from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.config.grammars import GrammarSettings
from wordtide.config.tokens import TokenSettings
from wordtide.config.variants import VariantSettings
from wordtide.errors import suggest


class TrendSettings(Settings):
    min_count: int = Field(20, ge=1)
    terms: OneOrMore[str] = []
    concepts: dict[str, OneOrMore[str]] = {}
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
        for name, members in self.concepts.items():
            if name in self.terms:
                raise ValueError(f"'{name}' is both a term and a concept. Give the concept another name")
            if not members:
                raise ValueError(f"the concept '{name}' lists no queries")
        return self


class ReportSettings(Settings):
    title: str = "Language change over time"
    concordances: bool = True
    license: str | None = None
    formats: OneOrMore[AnyCase[Literal["svg", "png", "pdf"]]] = ["svg"]


class Config(Settings):
    output: str = "results"
    seed: int = Field(0, ge=0)
    corpus: CorpusSettings | None = None
    tokens: TokenSettings = Field(default_factory=TokenSettings)
    time: TimeSettings = Field(default_factory=TimeSettings)
    trends: TrendSettings = Field(default_factory=TrendSettings)
    variants: dict[str, VariantSettings] = {}
    grammars: dict[str, GrammarSettings] = {}
    report: ReportSettings = Field(default_factory=ReportSettings)

    @field_validator("output")
    @classmethod
    def _no_braces(cls, output: str) -> str:
        if "{" in output or "}" in output:
            raise ValueError("Snakemake cannot write to a folder with { or } in its name")
        return output

    @model_validator(mode="after")
    def _has_its_data(self) -> Self:
        if not (self.corpus or self.variants or self.grammars):
            raise ValueError(
                "there is nothing to analyse: give corpus.path, or a table under variants or grammars"
            )
        if not self.corpus and (self.trends.terms or self.trends.concepts):
            raise ValueError("trends needs a corpus: give corpus.path")
        for group in (self.variants, self.grammars):
            if len({name.casefold() for name in group}) < len(group):
                raise ValueError(
                    "two sets or grammars have names that differ only in case, so may share a folder"
                )
        for name, variant in self.variants.items():
            if not (self.corpus or variant.table):
                raise ValueError(f"variants.{name} needs a table, or corpus.path to search")
        for name, grammar in self.grammars.items():
            if grammar.variants and grammar.variants not in self.variants:
                hint = suggest(grammar.variants, self.variants)
                raise ValueError(f"grammars.{name}.variants: there is no set '{grammar.variants}'. {hint}")
        return self

    def files(self) -> dict[str, list[str]]:
        """The files that the settings name, besides the corpus itself, by where they are named."""
        return {
            "corpus": self.corpus.files() if self.corpus else [],
            "tokens": self.tokens.files(),
            **{f"variants.{name}": settings.files() for name, settings in self.variants.items()},
            **{f"grammars.{name}": settings.files() for name, settings in self.grammars.items()},
        }

    def columns(self) -> set[str]:
        """The columns of metadata, or of coded hits, that a setting names."""
        named: list[str | None] = list(self.trends.by or ())
        if corpus := self.corpus:
            named += [corpus.id, *corpus.join, corpus.date, corpus.cluster, *corpus.adjust, *corpus.where]
        for choice in [*self.variants.values(), *self.grammars.values()]:
            named += [choice.cluster, *choice.where, *choice.recode]
        named += [variant.context for variant in self.variants.values()]
        for grammar in self.grammars.values():
            named += [grammar.speaker, *grammar.baseline, *grammar.perturbers]
        return {name for name in named if name}

    def with_paths(self, move: Callable[[str], str]) -> "Config":
        """The same settings with `move` applied to every input path."""
        settings = self.model_dump(exclude_none=True)
        for place, paths in self.files().items():
            group, _, name = place.partition(".")
            for path in paths:
                entry = settings[group][name] if name else settings[group]
                entry.update({key: move(path) for key, value in entry.items() if value == path})
        if self.corpus:
            settings["corpus"]["path"] = [move(path) for path in self.corpus.path]
        return Config.model_validate(settings)
