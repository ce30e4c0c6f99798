"""Fits one grammar."""

from wordtide.analyses.grammars.section import grammar_section
from wordtide.phrasing import quoted
from wordtide.pipeline import layout
from wordtide.pipeline.steps.job import Job
from wordtide.pipeline.steps.publish import publish
from wordtide.pipeline.steps.variants import observations_of
from wordtide.section import Section


def analyse(job: Job) -> dict[str, Section]:
    name = job.task.name
    settings = job.config.grammars[name]
    observations = observations_of(job, settings.variants)[0] if settings.variants else None
    return {layout.folder("grammars", name): grammar_section(name, settings, job.config.seed, observations)}


def run(job: Job) -> None:
    job.say(f"Fitting the grammar {quoted(job.task.name)} ...")
    publish(job, analyse(job))
