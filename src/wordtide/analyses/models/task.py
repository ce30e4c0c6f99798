"""Fits one model."""

from wordtide import layout
from wordtide.analyses.choice_tasks import set_observations
from wordtide.analyses.models.section import model_section
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The model's section, under its folder."""
    name = job.task.name
    job.say(f"Fitting the model {quoted(name)} ...")
    settings = job.config.models[name]
    section = model_section(name, settings, set_observations(job, settings.variants), job.config.time)
    return {layout.folder("models", name): section}
