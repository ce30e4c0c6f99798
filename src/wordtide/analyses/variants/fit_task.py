"""Fits curves to one variant set."""

from importlib import import_module

from wordtide import layout
from wordtide.analyses.marks import goes_by_year, with_events
from wordtide.analyses.variants.section import variant_section
from wordtide.corpus.choices.observations import PREDICTOR, read_observations
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Section


def warm() -> None:
    """Loads what pandas reads Parquet with."""
    import_module("pyarrow.dataset")
    import_module("pandas.core.arrays.arrow.extension_types")


def run(job: Job) -> dict[str, Section]:
    """The set's section, under its folder."""
    name = job.task.name
    job.say(f"Fitting curves to {quoted(name)} ...")
    settings, saved = job.config.variants[name], job.output / layout.observations(name)
    observations, notes = read_observations(settings, job.config.time, saved)
    for note in notes:
        job.note(f"{quoted(name)}: {note}")
    section = variant_section(name, observations, settings)
    if not observations.attrs.get(PREDICTOR):
        by_year = goes_by_year(observations["period"].unique())
        section.charts = with_events(section.charts, job.config, by_year)
    return {layout.folder("variants", name): section}
