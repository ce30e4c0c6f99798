"""What the page asks. One form serves every request, and each answer reads the fields that it needs."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from wordtide.corpus.queries.tokens import ESCAPED, EXPRESSION
from wordtide.errors import UserError

MOST_CURVES = 8  # as many as there are colours
_EXPRESSION = EXPRESSION.replace(r"[^\s(|!=]", r"[^\s(|!=,]").replace(r"(?=$|", r"(?=$|,|")
# A tree pattern has commas of its own, so it runs on to the next pattern.
_QUERY = re.compile(
    rf"\s*(?:tgrep|dep):.*?(?=,\s*(?:tgrep|dep):|$)|(?:{_EXPRESSION}|{ESCAPED}|\{{[^{{}}]*\}}|\[[^\[\]]*\]|[^,，])+"
)


def split(typed: str) -> list[str]:
    """The queries in a list with commas between them, each once. A comma within a query is left to it."""
    queries = (query.strip() for query in _QUERY.findall(" ".join(typed.split())))
    return list(dict.fromkeys(filter(None, queries)))


def as_typed(query: str) -> str:
    """The query as it is written in such a list."""
    return query if len(split(query)) == 1 else re.sub(r"(?<!\\)[,，]", r"\\\g<0>", query)


class Question(BaseModel):
    """Its subject is the study's `set` or `concept` of that name, or else the queries in `text`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = ""
    exclude: str = ""  # contexts, with commas between them
    view: Literal["rates", "shares"] = "rates"
    set: str = ""
    concept: str = ""
    by: str = ""  # a column to split by
    groups: list[str] = []  # its values; by default the largest

    # Which lines
    focus: int = Field(-1, ge=-1)  # one of the queries or forms. By default the first query, or every form
    first: str = ""  # periods, by their labels
    last: str = ""
    where: dict[str, list[str]] = {}
    sort: Literal["date", "left", "right"] = "date"
    page: int = Field(0, ge=0)

    # One of them
    start: int = Field(0, ge=0, lt=2**62)
    length: int = Field(1, ge=0, lt=2**31)
    reach: int = Field(80, ge=1, le=5000)  # tokens on each side
    hit: str = ""
    column: str = "keep"
    value: str = ""

    # What to keep or remove
    kind: Literal["term", "concept", "set", "event", "comparison", "replacement"] = "term"
    name: str = ""
    labels: list[str] = []  # of a set's forms, in place of their queries

    @property
    def queries(self) -> list[str]:
        """Those in `text`."""
        if not (queries := split(self.text)):
            raise UserError("Type a word or a phrase.")
        if len(queries) > MOST_CURVES:
            raise UserError(
                f"That is {len(queries)} queries, and a chart has room for {MOST_CURVES}. "
                "To count several words as one, join them with |, as in cholera|plague."
            )
        return queries

    @property
    def query(self) -> str:
        """The one in focus."""
        return self.queries[min(max(self.focus, 0), len(self.queries) - 1)]

    @property
    def has_forms(self) -> bool:
        """Whether the subject is a choice between forms."""
        return bool(self.set) or (self.view == "shares" and not self.concept)
