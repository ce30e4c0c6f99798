"""What all groups of settings share. YAML arrives as text, and the schema gives it types."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from wordtide.errors import suggest

UNSET = (None, "", "~", "null", "Null", "NULL")
T = TypeVar("T")


def _as_list(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple) else [value]


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


OneOrMore = Annotated[list[T], BeforeValidator(_as_list)]
AnyCase = Annotated[T, BeforeValidator(_lower)]


class Settings(BaseModel):
    """A group of settings. An unknown key is refused, and an empty value is unset."""

    model_config = ConfigDict(
        frozen=True,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        serialize_by_alias=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in known:
                raise ValueError(f"unknown key '{key}'. {suggest(str(key), known)}")
        return {key: value for key, value in given.items() if value not in UNSET}

    def files(self) -> list[str]:
        """The user's files that these settings name, besides the corpus itself."""
        return []

    def named_columns(self) -> list[str | None]:
        """The columns of metadata, or of coded hits, that these settings name."""
        return []


class Condition(Settings):
    """One entry of `where`. A bare value or list is `is`."""

    is_: OneOrMore[str] | None = Field(None, alias="is")
    not_: OneOrMore[str] | None = Field(None, alias="not")
    min: str | None = None
    max: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_values(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {"is": _as_list(given)}
        # As a list, the value `null` stays a word.
        return {k: _as_list(v) if k in ("is", "not") and v is not None else v for k, v in given.items()}


Where = dict[str, Condition]
