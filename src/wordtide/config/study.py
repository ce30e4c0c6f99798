"""The whole config of a study."""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import getitem
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field, create_model, field_validator, model_validator

from wordtide.config.base import AnyCase, OneOrMore, Settings
from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.config.declarations import analyses
from wordtide.config.tokens import TokenSettings


class ReportSettings(Settings):
    """The `report` section."""

    title: str = "Language change over time"
    concordances: bool = True
    license: str | None = None
    formats: OneOrMore[AnyCase[Literal["svg", "png", "pdf"]]] = ["svg"]


class Config(Settings):
    """A study's settings. One made by `Config.of` also has a key for each analysis."""

    output: str = "results"
    seed: int = Field(0, ge=0)
    corpus: CorpusSettings | None = None
    tokens: TokenSettings = Field(default_factory=TokenSettings)
    time: TimeSettings = Field(default_factory=TimeSettings)
    report: ReportSettings = Field(default_factory=ReportSettings)

    if TYPE_CHECKING:

        def __getattr__(self, analysis: str) -> Any: ...

    @staticmethod
    def of(settings: dict[str, Any]) -> "Config":
        """The config with these settings, or pydantic's ValidationError."""
        return _with_analyses().model_validate(settings)

    @field_validator("output")
    @classmethod
    def _no_braces(cls, output: str) -> str:
        if "{" in output or "}" in output:
            raise ValueError("Snakemake cannot write to a folder with { or } in its name")
        return output

    @model_validator(mode="after")
    def _has_its_data(self) -> Self:
        for key, analysis in analyses().items():
            analysis.validate(self)
            group = getattr(self, key)
            if isinstance(group, dict) and len({name.casefold() for name in group}) < len(group):
                raise ValueError(f"two {key} have names that differ only in case, so may share a folder")
        if not (self.corpus or any(list(analysis.tasks(self)) for analysis in analyses().values())):
            raise ValueError(
                "there is nothing to analyse: give corpus.path, or a table under variants, grammars or models"
            )
        return self

    def groups(self) -> dict[tuple[str, ...], Settings]:
        """Each group of settings by the keys that lead to it, such as ("tokens",) or ("variants", "future")."""
        return {keys: group for keys, group in _within(self, ()) if keys}

    def files_by_place(self) -> dict[str, list[str]]:
        """The files that the settings name, besides the corpus itself, by where they are named."""
        return {".".join(keys): group.files() for keys, group in self.groups().items()}

    def files(self) -> list[str]:
        """All files that the settings name, besides the corpus itself."""
        return [path for paths in self.files_by_place().values() for path in paths]

    def columns(self) -> set[str]:
        """The columns of metadata, or of coded hits, that any setting names."""
        return {name for group in self.groups().values() for name in group.named_columns() if name}

    def with_paths(self, move: Callable[[str], str]) -> "Config":
        """The same settings with `move` applied to every input path."""
        settings = self.model_dump(exclude_none=True)
        for keys, group in self.groups().items():
            for path in group.files():
                entry = reduce(getitem, keys, settings)
                entry.update({key: move(path) for key, value in entry.items() if value == path})
        if self.corpus:
            settings["corpus"]["path"] = [move(path) for path in self.corpus.path]
            if (tables := self.corpus.metadata_files()) not in ([], [self.corpus.metadata]):
                settings["corpus"]["metadata"] = list(map(move, tables))
        return Config.of(settings)


def _within(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Settings]]:
    if isinstance(value, Settings):
        yield keys, value
    for key, inner in dict(value).items() if isinstance(value, Settings | dict) else ():
        yield from _within(inner, (*keys, key))


@cache
def _with_analyses() -> type[Config]:
    keys: dict[str, Any] = {
        key: (
            analysis.settings,
            Field({} if analysis.default is None else analysis.default, validate_default=True),
        )
        for key, analysis in analyses().items()
    }
    return create_model("Config", __base__=Config, **keys)
