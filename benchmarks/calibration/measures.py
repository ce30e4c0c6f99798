"""What is counted in each scenario."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.calibration import scenarios
from benchmarks.calibration.scenarios import MIN_COUNT
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.significance.change import ChangeTest
from wordtide.stats.scan.significance.trend import TrendTest
from wordtide.stats.scan.table import LEVEL, trend_table
from wordtide.stats.scan.tally import Tally


def p_values(corpus):
    """The default p alone, for the words that a study would analyse."""
    design, tally = _evidence(corpus)
    return TrendTest(design).p(tally)


def change_p_values(corpus):
    design, tally = _evidence(corpus)
    return ChangeTest(design).columns(tally)["change_p"]


def _evidence(corpus):
    design, counts = corpus.design(), corpus.counts
    if (totals := counts.sum(axis=0)).min() < MIN_COUNT:
        counts = counts[:, totals >= MIN_COUNT]
    if design.evidence is not design:
        counts = counts[design.says_something_new]
    return design.evidence, Tally.of(counts, design.evidence)


def table(corpus):
    """The trends table, in the order of the corpus's words."""
    words = [str(number) for number in range(corpus.counts.shape[1])]
    scanned = scan(words, corpus.counts, corpus.design(permutations=1))
    return trend_table(scanned["trends"]).set_index("token").loc[words]


def seeded(scenario, runs):
    return (scenario(np.random.default_rng(run)) for run in range(runs))


def false_alarms(scenario, runs, test=p_values):
    """The mean share of words with p < 0.05, and the share of runs with any q < 0.05."""
    outcomes = [(np.mean(p < LEVEL), trends_found(p) > 0) for p in map(test, seeded(scenario, runs))]
    return tuple(np.mean(outcomes, axis=0))


def trends_found(p):
    return int(np.sum(benjamini_hochberg(p) < LEVEL))


def coverage(scenario, runs):
    """The share of 95% intervals that hold the true slope, among words seen at least 100 times."""
    covered = []
    for corpus in seeded(scenario, runs):
        rows = table(corpus)
        inside = (rows["slope_low"] <= corpus.slopes) & (corpus.slopes <= rows["slope_high"])
        covered.append(inside[rows["count"] >= 100])
    return np.concatenate(covered).mean()


def power(scenario, runs):
    """How often one word that rises tenfold from 20 per million is found among all the corpus's words."""

    def with_a_rise(random):
        corpus = scenario(random)
        years = corpus.documents.periods.time
        course = 20 * 10 ** ((years - years[0]) / np.ptp(years))
        word = scenarios.planted(corpus, random, course[:, None]).counts
        return replace(corpus, counts=sparse.hstack([corpus.counts, word], format="csc"))

    return np.mean([benjamini_hochberg(p_values(corpus))[-1] < LEVEL for corpus in seeded(with_a_rise, runs)])


def fivefold_found(scenario, runs):
    """The share of changed words seen at least 100 times that have p < 0.05, and that have q < 0.05."""
    rows = pd.concat(table(corpus)[corpus.slopes != 0] for corpus in seeded(scenario, runs))
    return tuple((rows[rows["count"] >= 100][["p", "q"]] < LEVEL).mean())


def lasting(corpus):
    """Whether each word is said to rise or fall."""
    return table(corpus)["verdict"].isin(["rise", "fall"]).to_numpy()


def trends_kept(scenario, runs):
    """Of the changed words whose trend is found with `adjust`, the share that rise or fall without it."""
    kept = [
        lasting(replace(corpus, adjust=[]))[lasting(corpus) & (corpus.slopes != 0)]
        for corpus in seeded(scenario, runs)
    ]
    return np.concatenate(kept).mean()


def verdicts(corpus, words):
    """For each planted course, the share of its words with each verdict, when tested among the corpus's own."""
    random, years, tokens = np.random.default_rng(0), corpus.documents.periods.time, corpus.documents.tokens
    time, rate = (years - years[0])[:, None] / np.ptp(years), 5000e6 / tokens.sum()
    bell = np.exp(-0.5 * ((time - random.uniform(0.2, 0.8, words)) * 15) ** 2)
    courses = {
        "fivefold peak, from 100 per million": (100 * (1 + 4 * bell), 0.3),
        "constant, seen 5,000 times": (np.full(bell.shape, rate), 0),
        "twofold change, seen 5,000 times": (rate * 2 ** ((time - 0.5) * random.choice([-1, 1], words)), 0),
    }
    added = [scenarios.planted(corpus, random, *course).counts for course in courses.values()]
    found = table(replace(corpus, counts=sparse.hstack([*added, corpus.counts], format="csc")))["verdict"]
    return {
        name: found[at * words : (at + 1) * words].value_counts(normalize=True)
        for at, name in enumerate(courses)
    }


def shapes(corpus, per_million, words):
    """For each planted shape, the share of words that get that shape and its year."""
    random, right = np.random.default_rng(0), {}
    courses = scenarios.shaped_courses(random, corpus.documents.periods.time, words)
    for name, (course, year, leeway) in courses.items():
        rows = table(scenarios.planted(corpus, random, per_million * course))
        on_time = year is None or (rows["shape_year"] - year).abs() <= leeway
        right[name] = ((rows["shape"] == ("peak" if name == "spike" else name)) & on_time).mean()
    return right
