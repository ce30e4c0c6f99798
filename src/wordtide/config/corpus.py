"""Settings for reading and dating a corpus."""

import glob
import os
from typing import Any, Literal

from pydantic import Field, field_validator

from wordtide.config.base import AnyCase, OneOrMore, Settings, Where
from wordtide.errors import UserError, placed
from wordtide.files.dates import typed_limit
from wordtide.files.spans import Day

Format = Literal[
    "text", "table", "tei", "conllu", "vrt", "penn", "tagged", "alto", "page", "zotero", "ngrams", "archived"
]


class CorpusSettings(Settings):
    """The `corpus` section: where the documents are, and how to read, describe and date them."""

    path: OneOrMore[str] = Field(min_length=1)
    format: AnyCase[Format] | None = None
    fields: str | None = None
    metadata: str | list[str] | None = None
    id: str | None = None
    join: OneOrMore[str] = []
    date: str | None = None
    date_order: AnyCase[Literal["dmy", "mdy", "ymd", "ym"]] | None = None
    earliest_year: int | None = Field(None, ge=1, le=2100)
    skip_unread_dates: bool = False
    text: OneOrMore[str] = []
    split: str | None = None
    encoding: str | None = None
    columns: OneOrMore[str] = []
    tags: AnyCase[Literal["upos", "xpos"]] = "upos"
    totals: str | None = None
    cluster: str | None = None
    adjust: OneOrMore[str] = []
    where: Where = {}
    name: str | None = None
    credit: str | None = None

    def metadata_files(self) -> list[str]:
        """The tables of metadata. A glob that matches nothing stays as it is, to be named as missing."""
        if not isinstance(self.metadata, str):
            return self.metadata or []
        path = os.path.expanduser(self.metadata)
        return ([] if os.path.exists(path) else sorted(glob.glob(path, recursive=True))) or [self.metadata]

    def files(self) -> list[str]:
        """Files that the settings name, besides the corpus itself."""
        return [path for path in (*self.metadata_files(), self.totals) if path]

    def named_columns(self) -> list[str | None]:
        """The columns of metadata that the settings name."""
        return [self.id, *self.join, self.date, self.cluster, *self.adjust, *self.where]


class TimeSettings(Settings):
    """The `time` section: how dates are gathered into periods, and which are kept."""

    bin: Literal["day", "month", "quarter"] | int = 1  # a number is so many years
    from_: str | None = Field(None, alias="from")
    to: str | None = None
    keep_strays: bool = False

    @field_validator("bin", mode="before")
    @classmethod
    def _in_years(cls, given: Any) -> Any:
        name = str(given).strip().lower()
        name = {"year": "1", "decade": "10"}.get(name, name)
        if name in ("day", "month", "quarter"):
            return name
        if name.isdecimal() and int(name) > 0:
            return int(name)
        raise ValueError(f"'{given}' is not day, month, quarter, year, decade or a whole number of years")

    def limits(self) -> tuple[Day, Day]:
        """The first and last days that `time.from` and `time.to` allow."""
        spans = {}
        for key, text in (("from", self.from_), ("to", self.to)):
            with placed(f"time.{key}"):
                spans[key] = typed_limit(text)
        if spans["from"].first > spans["to"].last:
            raise UserError(f"time.from ({self.from_}) is later than time.to ({self.to}).")
        return spans["from"].first, spans["to"].last
