"""What grammars and models have alike: each entry is fitted to a table of its own, or to a variant set."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

from wordtide import layout
from wordtide.config.declarations import Task
from wordtide.config.study import Config
from wordtide.errors import UserError, suggest

if TYPE_CHECKING:
    import pandas as pd

    from wordtide.job import Job


def choice_tasks(key: str, config: Config) -> Iterator[Task]:
    """A task for each entry under the config's `key`."""
    for name, entry in getattr(config, key).items():
        source = config.variants.get(entry.variants)
        yield Task(
            f"{key}/{name}",
            f"{__package__}.{key}.task",
            needs=[f"hits/{entry.variants}"] if source and not source.table else [],
            settings=(
                entry.model_dump(),
                source and source.model_dump(),
                config.seed,
                config.time.model_dump(exclude={"bin"}),
            ),
            files=entry.files() + (source.files() if source else []),
            free_of_text=["*"],
            chapter=key.title(),
            place=f"{key}.{name}",
        )


def check_sets_exist(key: str, config: Config) -> None:
    """Raises ValueError if an entry under `key` names a variant set that the config lacks."""
    for name, entry in getattr(config, key).items():
        if entry.variants and entry.variants not in config.variants:
            hint = suggest(entry.variants, config.variants)
            raise ValueError(f"{key}.{name}.variants: there is no set '{entry.variants}'. {hint}")


def check_glmm() -> None:
    """Refuses random effects on a platform where their library does not come with wordtide."""
    if find_spec("glmm") is None:
        raise UserError(
            "Random effects need the package glmm, which comes ready-made only for Apple silicon and for Linux on "
            "x86-64. To build it here, install Rust and run: pip install glmm. Or leave out the random effects, "
            "and allow for speakers or texts with `cluster`."
        )


def set_observations(job: Job, name: str | None) -> pd.DataFrame | None:
    """The observations of the variant set with this name, if one is given."""
    from wordtide.corpus.choices.observations import read_observations  # a declaration must not load pandas

    if not name:
        return None
    return read_observations(
        job.config.variants[name], job.config.time, job.output / layout.observations(name)
    )[0]
