"""Fits curves to one variant set."""

from importlib import import_module

import pandas as pd

from wordtide import layout
from wordtide.analyses.variants.declaration import observations_file
from wordtide.analyses.variants.section import variant_section
from wordtide.analyses.variants.sources.observations import from_table
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Section


def warm() -> None:
    """Loads what pandas reads Parquet with, and the library of intervals."""
    import_module("statsmodels.stats.proportion")
    import_module("pyarrow.dataset")
    import_module("pandas.core.arrays.arrow.extension_types")


def observations_of(job: Job, name: str) -> tuple[pd.DataFrame, list[str]]:
    """A set's observations, from the user's table or from its hits, and notes on rows left out."""
    settings = job.config.variants[name]
    if settings.table:
        return from_table(settings)
    frame = pd.read_parquet(job.output / observations_file(name))
    # Parquet forgets the categories that no row has.
    return frame.astype({column: pd.CategoricalDtype(levels) for column, levels in frame.attrs.items()}), []


def run(job: Job) -> dict[str, Section]:
    name = job.task.name
    job.say(f"Fitting curves to {quoted(name)} ...")
    observations, notes = observations_of(job, name)
    for note in notes:
        job.note(f"{quoted(name)}: {note}")
    section = variant_section(name, observations, job.config.variants[name])
    return {layout.folder("variants", name): section}
