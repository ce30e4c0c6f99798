"""Settings of one variant set."""

from collections.abc import Sized
from typing import Any, Self

from pydantic import ValidationError, field_validator, model_validator

from wordtide.config.base import OneOrMore
from wordtide.config.choices import ChoiceSetSettings, refuse_repeats
from wordtide.errors import UserError, suggest

# Past these, no figure can be read.
MOST_FORMS, MOST_CONTEXTS = 20, 40


def refuse_too_many(forms: Sized, contexts: Sized) -> None:
    """Raises UserError if a set has more forms or contexts than can be compared."""
    for key, names, most in (("forms", forms, MOST_FORMS), ("contexts", contexts, MOST_CONTEXTS)):
        if len(names) > most:
            raise UserError(
                f"The set has {len(names):,} {key}, and at most {most} can be compared. "
                "Merge some with `recode`, choose some with `where`, or make them `items`."
            )


class VariantSettings(ChoiceSetSettings):
    """One entry under `variants`."""

    tree: list[Any] | None = None
    exclude: OneOrMore[str] = []
    coded: str | None = None
    contexts: dict[str, OneOrMore[str]] = {}
    columns: dict[
        str, str | dict[str, OneOrMore[str]]
    ] = {}  # a measure of the tree, or a context for each value

    @field_validator("forms", mode="wrap")
    @classmethod
    def _names_or_queries(cls, given: Any, validate: Any) -> Any:
        try:
            return validate(given)
        except ValidationError:
            raise ValueError(
                "list the forms, as in `[upon, on]`, or give each its queries, "
                "as in `{must: [must], have to: [have to, has to]}`"
            ) from None

    @field_validator("tree")
    @classmethod
    def _binary_choices(cls, tree: Any) -> Any:
        if not isinstance(tree, list | tuple):
            return tree if tree is None else str(tree).strip()
        if len(tree) == 1:
            return cls._binary_choices(tree[0]) if isinstance(tree[0], list) else str(tree[0]).strip()
        if len(tree) != 2:
            raise ValueError(f"each choice has two sides, as in `[a, [b, c]]`, but one has {len(tree)}")
        return [cls._binary_choices(side) for side in tree]

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for key in ("forms", "context", "adjust"):
            refuse_repeats(key, getattr(self, key))
        if self.table:
            self._check_table()
        else:
            self._check_queries()
        if self.tree is not None:
            self._check_tree(list(self.forms) or self.counts)
        return self

    def _check_table(self) -> None:
        for key in ("exclude", "coded", "contexts", "columns"):
            if getattr(self, key):
                hint = "Name the table's column under `context`" if key == "contexts" else "Use `where`"
                raise ValueError(f"`{key}` is for searching a corpus, and this set reads a `table`. {hint}")
        if isinstance(self.forms, dict):
            raise ValueError("with a `table`, `forms` is a list of names. To merge values, use `recode`")
        if not self.time:
            raise ValueError(
                "a table needs `time`: its column of dates, or of any other number to follow change along"
            )
        if self.counts and self.forms and len(self.forms) != len(self.counts):
            raise ValueError(
                f"there are {len(self.forms)} `forms` for {len(self.counts)} columns of `counts`"
            )
        if len(self.forms) == 1:
            raise ValueError("`forms` needs two or more competing forms")
        if self.tree is not None and not (self.forms or self.counts):
            raise ValueError("a `tree` needs `forms`, listed from oldest to newest")
        named = {"context": self.context, "adjust": self.adjust, "items": [self.items or ""]}
        for key, columns in named.items():
            for column in {*self.counts, self.outcome}.intersection(filter(None, columns)):
                raise ValueError(f"the column '{column}' cannot both hold the forms and be `{key}`")

    def _check_queries(self) -> None:
        if len(self.forms) < 2:
            raise ValueError(
                "a set needs two or more competing `forms`, or a `table`. To follow one word, use `trends.terms`"
            )
        if self.context and self.contexts:
            raise ValueError(
                "give either `context` (a column) or `contexts` (patterns in the text), not both"
            )
        refuse_repeats("contexts", self.contexts)
        refuse_repeats("columns", map(str.lower, self.columns))
        if "all" in self.contexts:
            raise ValueError("the context 'all' is the whole set. Give yours another name")
        queries = self.forms if isinstance(self.forms, dict) else {}
        if queries and self.items not in (None, "stems"):
            raise ValueError(
                f"{self.items} holds the queries, so `forms` just lists its columns, as in `[ed, t]`"
            )
        for key, named in (("form", queries), ("context", self.contexts)):
            for name, ways in named.items():
                if not (ways and all(ways)):
                    raise ValueError(f"the {key} '{name}' has an empty query")
        owners: dict[str, str] = {}
        for form, ways in queries.items():
            for query in ways:
                if owners.setdefault(query, form) != form:
                    raise ValueError(f"the query '{query}' is under both '{owners[query]}' and '{form}'")

    def _check_tree(self, forms: list[str]) -> None:
        named = _leaves(self.tree)
        refuse_repeats("tree", named)
        for name in named:
            if name not in forms:
                raise ValueError(f"`tree` names '{name}', which is not a form. {suggest(name, forms)}")
        for form in forms:
            if form not in named:
                raise ValueError(f"`tree` leaves out the form '{form}'")

    def files(self) -> list[str]:
        """Files that the settings name. Beside `table`, `items` is a column."""
        items = None if self.table or self.items == "stems" else self.items
        return [path for path in (self.table, self.coded, items) if path]

    def named_columns(self) -> list[str | None]:
        """The columns of metadata that it reads."""
        return [] if self.table else [self.cluster, *self.context, *self.adjust, *self.where, *self.recode]


def _leaves(tree: Any) -> list[str]:
    return [leaf for side in tree for leaf in _leaves(side)] if isinstance(tree, list) else [tree]
