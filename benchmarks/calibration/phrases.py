"""False alarms among phrases and collocates, with the documents dealt to random dates. From the project's folder:

    python -m benchmarks.calibration.phrases RESULTS [RUNS]

RESULTS is the output folder of a finished study. Its terms are the ones whose collocates are tested.
"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from wordtide import layout
from wordtide.analyses.discoveries.collocates.measures import CollocateFinder
from wordtide.analyses.discoveries.phrases.task import scan_phrases
from wordtide.analyses.trends.scan_task import design_of
from wordtide.analyses.trends.terms.finding import find_terms
from wordtide.corpus.phrases.store import Phrases
from wordtide.files import arrow
from wordtide.job import Job
from wordtide.pipeline.plan import Plan


def dealt(design, random):
    """Each period keeps its number of documents."""
    documents, order = design.documents, random.permutation(len(design.documents.id))
    redated = replace(documents, period=documents.period[order], date=arrow.take(documents.date, order))
    return replace(design, documents=redated)


def families(results):
    """The study's design; and for the phrases and each term's collocates, what gives their table under a design.

    Both are chosen without regard to dates, so the choice is made once.
    """
    plan = Plan.load(results)
    job = Job(plan.config, plan.tasks["phrases"], results)
    corpus = job.open_corpus()
    design, phrases = (
        design_of(job, corpus.counts, corpus.repeats),
        Phrases.load(results / layout.PHRASES, corpus),
    )
    tables = {"Phrases": lambda design: scan_phrases(phrases, design).table}
    finder = CollocateFinder(corpus, design)
    for term in find_terms(corpus, plan.config.trends):
        if words := [corpus.counts.number[word] for word in finder.of(term.hits).changes["token"]]:
            tables[f"Collocates of *{term.name}*"] = finder.company(term.hits, np.array(words)).tested
    return design, tables


def false_alarms(design, table_under, runs):
    """How many rows are tested, the share at p < 0.05, and the shares of runs with any q, or change_q, under 0.05."""
    tables = (table_under(dealt(design, np.random.default_rng(seed))) for seed in range(runs))
    found = [
        (len(t), (t["p"] < 0.05).mean(), (t["q"] < 0.05).any(), (t["change_q"] < 0.05).any()) for t in tables
    ]
    return np.mean(found, axis=0)


def main(results, runs="100"):
    design, tables = families(Path(results))
    say = partial(print, flush=True)
    say(
        "| Family | Tested | At p < 0.05 | Runs with any q < 0.05 | Runs with any change_q < 0.05 |\n"
        + "|---" * 5
        + "|"
    )
    with threadpool_limits(1):
        for name, table_under in tables.items():
            tested, rows, any_trend, any_change = false_alarms(design, table_under, int(runs))
            say(f"| {name} | {tested:,.0f} | {rows:.1%} | {any_trend:.0%} | {any_change:.0%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
