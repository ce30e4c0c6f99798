"""Fits one grammar."""

from wordtide import layout
from wordtide.analyses.grammars.section import grammar_section
from wordtide.corpus.choices.observations import read_observations
from wordtide.job import Job
from wordtide.phrasing import quoted
from wordtide.section import Section


def run(job: Job) -> dict[str, Section]:
    """The grammar's section, under its folder."""
    name = job.task.name
    job.say(f"Fitting the grammar {quoted(name)} ...")
    settings = job.config.grammars[name]
    observations, time = None, job.config.time
    if source := settings.variants:
        saved = job.output / layout.observations(source)
        observations = read_observations(job.config.variants[source], time, saved)[0]
    return {
        layout.folder("grammars", name): grammar_section(name, settings, job.config.seed, observations, time)
    }
