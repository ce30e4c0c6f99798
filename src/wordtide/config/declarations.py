"""How an analysis declares itself. Config keys, plan, targets, chapters and archive all follow from that."""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

ANALYSES = "wordtide.analyses"


class Screened(NamedTuple):
    """A table, CSV or Parquet, that has the user's own values. An archive holds only some of its columns.

    Those are `columns` and any that the study uses. Values of over five words give way to stand-ins.
    """

    pattern: str  # for its file's name
    columns: Sequence[str]
    text: Sequence[str] = ()  # columns that are held, as they are, only beside the corpus
    matches: Sequence[
        str
    ] = ()  # columns of what a query matched, whose overlaps could spell out a longer run
    spaced: bool = False  # those have a space between any two tokens, in every script
    sorted_by: Sequence[str] = ()  # where rows in the order of the text could spell it out
    left_out: bool = False  # it lists what is not in the study, which the corpus's inclusion does not cover
    needs_corpus: bool = False  # the table is held only beside the corpus


@dataclass(frozen=True)
class Task:
    """One job of the workflow. It reruns when its code, `settings`, `files` or `needs` change."""

    id: str  # the step, or "step/name" where a step has a task for each name
    module: str  # has `run(job)`, and is imported only for that
    needs: Sequence[str] = ()  # the ids of the tasks whose files it reads
    settings: Any = ()  # all that it reads of the config, as JSON values
    files: Sequence[str] = ()  # the user's files that it reads
    reads_text: bool = False  # if so, an archive without the corpus cannot repeat it
    free_of_text: Sequence[str] = ()  # patterns for those of its files that an archive may hold
    screened: Sequence[Screened] = ()  # tables that an archive may hold in part. It holds no other file
    chapter: str = ""  # if given, `run` returns sections by folder, which the report shows under this title
    place: str = ""  # where in the config it comes from, to open its errors

    @property
    def step(self) -> str:
        """The id up to any slash."""
        return self.id.partition("/")[0]

    @property
    def name(self) -> str:
        """The id after its slash, or nothing."""
        return self.id.partition("/")[2]


@dataclass(frozen=True)
class Analysis:
    """The `ANALYSIS` of a folder's declaration.py. The folder's name is its config key and its target.

    Each function takes the whole config.
    """

    order: int  # among chapters
    settings: Any  # the type of its config key: a Settings class, or a dict of them by name
    tasks: Callable[[Any], Iterable[Task]]
    default: Any = None  # as a user would write it; if None, `{}`
    validate: Callable[[Any], None] = lambda config: None  # raises ValueError at a clash with other keys
    check: Callable[[Any], None] = lambda config: None  # raises UserError before any work; may open files
    # Given the documents too: raises UserError as soon as their dates and metadata are known, before any counting.
    check_documents: Callable[[Any, Any], None] | None = None
    # A module whose `needed_table(config, settings, path)` gives what an archive holds of a file that the settings
    # name. Without one, it holds the file's `named_columns`.
    needed: str = ""


@cache
def analyses() -> dict[str, Analysis]:
    """Every folder's declaration, by the folder's name and in order."""
    folders = [found.name for found in pkgutil.iter_modules(import_module(ANALYSES).__path__) if found.ispkg]
    declared = {name: import_module(f"{ANALYSES}.{name}.declaration").ANALYSIS for name in folders}
    return dict(sorted(declared.items(), key=lambda entry: entry[1].order))
