"""How often replacements and changes of use are wrongly claimed, and how often planted ones are found.

    python -m benchmarks.calibration.discoveries RESULTS [MEASURE[:RUNS]...]

RESULTS is the output folder of a finished study that has a `corpus.cluster` and periods of a year. The measures are
swapped, shuffled_usage, shuffled_replacements, planted, planted_by_date and merged.
"""

import sys
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

from benchmarks.calibration import rewriting
from wordtide.analyses.discoveries.contexts.forms import Forms
from wordtide.analyses.discoveries.contexts.text import comparable
from wordtide.analyses.discoveries.contexts_task import scanned_verdicts
from wordtide.analyses.discoveries.replacements.find import support_for
from wordtide.analyses.discoveries.replacements.links import link
from wordtide.analyses.discoveries.replacements.pairing import ranked_pairs
from wordtide.analyses.discoveries.usage.change import FOLDS, measure_changes
from wordtide.analyses.trends.scan_task import design_of
from wordtide.job import Job
from wordtide.pipeline.plan import Plan
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.table import trend_table

AS_FREQUENT = 30  # forms next to each other in frequency, which swap their contexts
LEAST = 20


class Study:
    """A finished study's forms and verdicts."""

    def __init__(self, results):
        plan = Plan.load(results := Path(results))
        self.results, self.job = results, Job(plan.config, plan.tasks["scan"], results)
        self.corpus = self.job.open_corpus()
        self.design = design_of(self.job, self.corpus.counts, self.corpus.repeats)

    @cached_property
    def forms(self):
        return Forms(self.corpus, self.design, comparable(self.corpus, LEAST), LEAST)

    def shuffled(self, random):
        """The design with its dates dealt to the documents at random."""
        documents = self.design.documents
        order = random.permutation(len(documents.id))
        dates = np.array(documents.date, object)[order].tolist()
        return replace(self.design, documents=replace(documents, period=documents.period[order], date=dates))


def swapped(study, runs=100):
    """The share of runs with any pair at q < 0.05, when each form has the contexts of another as frequent."""
    forms, random = study.forms, np.random.default_rng(0)
    links, support = link(forms.sample, forms.era), support_for(forms, scanned_verdicts(study.job))
    ranked = support.forms[np.argsort(-support.counts.totals[support.forms], kind="stable")]
    alarms = []
    for _ in range(runs):
        heir = np.arange(len(forms.names))
        for peers in np.array_split(ranked, -(-len(ranked) // AS_FREQUENT)):
            # In a ring: a plain shuffle would now and then leave a true pair its own contexts.
            ring = random.permutation(peers)
            heir[ring] = np.roll(ring, 1)
        pairs = ranked_pairs(links._replace(old=heir[links.old], new=heir[links.new]), support, forms.names)
        alarms.append((pairs["q"] < 0.05).any())
    return {"runs with any q < 0.05": np.mean(alarms)}


def shuffled_replacements(study, runs=100):
    """The share of runs with any pair at q < 0.05, when dates are dealt at random and the words scanned afresh."""
    corpus, random, alarms = study.corpus, np.random.default_rng(0), []
    frequent = np.flatnonzero(corpus.counts.totals >= LEAST)
    names = [corpus.counts.tokens[token] for token in frequent]
    counts, repeats = corpus.counts.by_document(frequent), corpus.repeats.by_document(corpus.counts, frequent)
    for _ in range(runs):
        design = replace(study.shuffled(random), permutations=1)
        verdicts = trend_table(scan(names, counts, design, repeats=repeats)["trends"]).set_index("token")[
            "verdict"
        ]
        alarms.append(False)
        if verdicts.isin(["rise", "fall", "changed"]).any():  # without which no pair is tested
            forms = Forms(corpus, design, comparable(corpus, LEAST), LEAST)
            pairs = ranked_pairs(link(forms.sample, forms.era), support_for(forms, verdicts), forms.names)
            alarms[-1] = (pairs["q"] < 0.05).any()
    return {"runs with any q < 0.05": np.mean(alarms)}


def shuffled_usage(study, runs=100):
    """False alarms, and the score's correlation with frequency. One sample of contexts serves for all runs."""
    forms, random, found = study.forms, np.random.default_rng(0), []
    is_word, totals = np.isin(np.arange(len(forms.names)), forms.words), forms.by_era.sum(axis=1)
    last_early = study.design.documents.period[~forms.is_late].max()
    for _ in range(runs):
        design = study.shuffled(random)
        is_late = design.documents.period > last_early
        changes = measure_changes(forms.sample, forms.words, is_word, is_late, design.folds(FOLDS))
        correlation = spearmanr(changes.score, totals[changes.form]).statistic
        found.append(((benjamini_hochberg(changes.p) < 0.05).any(), abs(correlation)))
    return {
        "runs with any q < 0.05": np.mean(found, axis=0)[0],
        "largest correlation": np.max(found, axis=0)[1],
    }


def _tables(study, runs, plant, name, shuffled=False):
    for run in range(runs):
        random = np.random.default_rng(run)
        planted = plant(study.corpus, random)
        with TemporaryDirectory() as folder:
            output = rewriting.rewritten(study.results, Path(folder), planted, random, shuffled, name)
            yield planted, pd.read_csv(output / "discoveries" / f"{name}.csv", keep_default_na=False)


def planted(study, runs=5, by_date=False):
    """Of replacements planted 20 at a time, the share in the top 60, and the share with q < 0.05."""
    plant, found = partial(rewriting.replacements, how_many=20, by_date=by_date), []
    for planted, table in _tables(study, runs, plant, "replacements"):
        rows = table[table["old"].map({old: new for old, (new, _) in planted.items()}) == table["new"]]
        found.append([(rows.index < 60).sum(), (rows["q"] < 0.05).sum()])
    return dict(zip(("in the top 60", "with q < 0.05"), np.mean(found, axis=0) / 20, strict=True))


def merged(study, runs=1):
    """Of 30 merges planted after the dates were shuffled, how many are in the top 40."""
    tables = _tables(study, runs, partial(rewriting.merges, how_many=30), "usage", shuffled=True)
    found = [
        table["token"][:40].isin([host for host, _ in planted.values()]).sum() for planted, table in tables
    ]
    return {"of 30 in the top 40": np.mean(found)}


MEASURES = {each.__name__: each for each in (swapped, shuffled_usage, shuffled_replacements, planted, merged)}
MEASURES["planted_by_date"] = partial(planted, by_date=True)


def main(results, *asked):
    study = Study(results)
    with threadpool_limits(1):
        for name, *runs in (each.split(":") for each in asked or MEASURES):
            found = MEASURES[name](study, *map(int, runs))
            print(name, *(f"{what}: {value:.3g}" for what, value in found.items()), sep=" | ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
