"""Fits one grammar."""

from wordtide import layout
from wordtide.analyses.grammars.section import grammar_section
from wordtide.analyses.variants.fit_task import observations_of
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    name = job.task.name
    job.say(f"Fitting the grammar {quoted(name)} ...")
    settings = job.config.grammars[name]
    observations = observations_of(job, settings.variants)[0] if settings.variants else None
    return {layout.folder("grammars", name): grammar_section(name, settings, job.config.seed, observations)}
