"""What is counted in each scenario."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from benchmarks.calibration import scenarios
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.scanner import scan
from wordtide.stats.scan.significance.verdict import TrendTest
from wordtide.stats.scan.table import LEVEL, trend_table
from wordtide.stats.scan.tally import Tally

MIN_COUNT = 20


def p_values(corpus):
    """The default p alone, for the words that a study would analyse."""
    design = corpus.design()
    tally = Tally.of(corpus.counts, design)
    return TrendTest(design).p(tally)[tally.total >= MIN_COUNT]


def table(corpus):
    """The trends table, in the order of the corpus's words."""
    words = [str(number) for number in range(corpus.counts.shape[1])]
    scanned = scan(words, corpus.counts, corpus.design(permutations=1))
    return trend_table(scanned["trends"]).set_index("token").loc[words]


def seeded(scenario, runs):
    return (scenario(np.random.default_rng(run)) for run in range(runs))


def false_alarms(scenario, runs):
    """The mean share of words with p < 0.05, and the share of runs with any q < 0.05."""
    outcomes = [(np.mean(p < LEVEL), trends_found(p) > 0) for p in map(p_values, seeded(scenario, runs))]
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


def shapes(corpus, per_million, words):
    """For each planted shape, the share of words that get that shape and its year."""
    random, right = np.random.default_rng(0), {}
    courses = scenarios.shaped_courses(random, corpus.documents.periods.time, words)
    for name, (course, year, leeway) in courses.items():
        rows = table(scenarios.planted(corpus, random, per_million * course))
        on_time = year is None or (rows["shape_year"] - year).abs() <= leeway
        right[name] = ((rows["shape"] == ("peak" if name == "spike" else name)) & on_time).mean()
    return right
