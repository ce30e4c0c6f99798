"""Fits one grammar."""

from wordtide import layout
from wordtide.analyses.choice_tasks import set_observations
from wordtide.analyses.grammars.section import grammar_section
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The grammar's section, under its folder."""
    name = job.task.name
    job.say(f"Fitting the grammar {quoted(name)} ...")
    settings = job.config.grammars[name]
    observations, time = set_observations(job, settings.variants), job.config.time
    return {
        layout.folder("grammars", name): grammar_section(name, settings, job.config.seed, observations, time)
    }
