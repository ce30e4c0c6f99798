"""How often events and comparisons are wrong. From the project's folder:

python -m benchmarks.calibration.contrasts [--example RESULTS] [--ungdc RESULTS] [--runs 200]
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse, special, stats
from threadpoolctl import threadpool_limits

from benchmarks.calibration import scenarios
from benchmarks.calibration.__main__ import study
from wordtide.stats.fdr import benjamini_hochberg
from wordtide.stats.scan.contrasts.groups import group_contrast, ranked_contrasts
from wordtide.stats.scan.contrasts.steps import ranked_steps, steps_of
from wordtide.stats.scan.grouping import codes


def in_order(table_of, corpus, *arguments):
    words = [str(number) for number in range(corpus.counts.shape[1])]
    ranked = ranked_steps if table_of is steps_of else ranked_contrasts
    return ranked(table_of(words, corpus.counts, corpus.design(), *arguments)).set_index("token").loc[words]


def years_of(corpus):
    return corpus.documents.periods.time[corpus.documents.period]


def event(corpus, year):
    return in_order(steps_of, corpus, years_of(corpus), np.where(years_of(corpus) >= year, 1, -1))


def teams(corpus, random, share=0.5):
    """Each document's side, with whole clusters dealt at random."""
    cluster, names = codes(corpus.documents.metadata[corpus.cluster])
    return np.where(random.permutation(len(names))[cluster] < share * len(names), 1, -1)


def keyness(corpus, side):
    """Dunning's log-likelihood test, which takes tokens to be independent."""
    observed = np.array([(side == each) * 1.0 @ corpus.counts for each in (1, -1)])
    sizes = np.array([corpus.documents.tokens @ (side == each) for each in (1, -1)])
    expected = np.outer(sizes / sizes.sum(), observed.sum(axis=0))
    return stats.chi2.sf(2 * special.xlogy(observed, observed / expected).sum(axis=0), 1)


def no_event(random, periods=40, correlation=0.5, words=1000):
    """Steady trends and correlated noise, with a date anywhere but the very start."""
    corpus = scenarios.simulated(
        random, periods, noise=0.3, correlation=correlation, trends=True, words=words
    )
    table = event(corpus, 1800 + random.integers(max(2, periods // 5), periods - 1))
    table = table[table["count"] >= scenarios.MIN_COUNT]
    often = table[table["count"] >= 100]
    return (
        (table["p"] < 0.05).mean(),
        (table["q"] < 0.05).any(),
        ((often["low"] <= 1) & (often["high"] >= 1)).mean(),
    )


def no_difference(corpus, random, share=0.5):
    """The shares of words at p < 0.05, whether any has q < 0.05, and the same for the gap and for keyness."""
    side = teams(corpus, random, share)
    table, textbook = in_order(group_contrast, corpus, side), keyness(corpus, side)
    found = [table["p"], table["gap_p"], textbook]
    covered = ((table["low"] <= 0) & (table["high"] >= 0))[table["log_ratio"].notna()].mean()
    return *(
        each for p in found for each in ((p < 0.05).mean(), (benjamini_hochberg(p) < 0.05).any())
    ), covered


def with_words(corpus, random, rates):
    """Adds bursty words with noisy years. `rates` is documents x words, per million."""
    documents = corpus.documents
    noise = scenarios.period_noise(random, len(documents.periods.time), rates.shape[1], 0.3, 0.5)
    added = scenarios.bursty_counts(random, documents.tokens, rates * np.exp(noise)[documents.period] / 1e6)
    return replace(corpus, counts=sparse.hstack([sparse.csc_array(added), corpus.counts], format="csc"))


def planted_step(corpus, random, words=5):
    """The shares of threefold steps from 100 per million that are found, and whose interval holds 3."""
    year = random.choice(corpus.documents.periods.time[10:-10])
    rates = np.tile(np.where(years_of(corpus) >= year, 300, 100)[:, None], words)
    rows = event(with_words(corpus, random, rates), year)[:words]
    return ((rows["q"] < 0.05) & (rows["fold"] > 1)).mean(), ((rows["low"] <= 3) & (rows["high"] >= 3)).mean()


def planted_gap(corpus, random, words=5):
    """The shares of threefold gaps that close to 100 per million that are found, and whose slope is covered."""
    side, years = teams(corpus, random), years_of(corpus)
    rates = np.tile(100 * 3 ** ((side > 0) * (years.max() - years) / np.ptp(years))[:, None], words)
    rows, slope = (
        in_order(group_contrast, with_words(corpus, random, rates), side)[:words],
        -np.log2(3) / np.ptp(years),
    )
    found = (rows["gap_q"] < 0.05) & (rows["gap_slope"] < 0)
    return found.mean(), ((rows["gap_low"] <= slope) & (slope <= rows["gap_high"])).mean()


def mean_of(trial, runs):
    return np.mean([trial(np.random.default_rng(run)) for run in range(runs)], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--example", type=Path)
    parser.add_argument("--ungdc", type=Path)
    parser.add_argument("--runs", type=int, default=200)
    options = parser.parse_args()
    event_says = "words at p < 0.05 {:.1%}; runs with any q < 0.05 {:.1%}; covered {:.1%}"
    teams_say = "words and runs: {:.1%}, {:.1%}; gap {:.1%}, {:.1%}; keyness {:.1%}, {:.1%}; covered {:.1%}"
    trials = [
        (f"No event, {count} periods", partial(no_event, periods=count), event_says, 1) for count in (12, 40)
    ]
    if options.example:
        trials.append(
            (
                "Presidents in teams",
                partial(no_difference, study(options.example, "president_id")),
                teams_say,
                1,
            )
        )
    if options.ungdc:
        ungdc = study(options.ungdc, "country")
        trials += [
            ("Countries in blocs", partial(no_difference, ungdc), teams_say, 1),
            ("A twentieth of the countries", partial(no_difference, ungdc, share=0.05), teams_say, 5),
            ("Planted step", partial(planted_step, ungdc), "found {:.1%}; covered {:.1%}", 5),
            ("Planted gap", partial(planted_gap, ungdc), "found {:.1%}; covered {:.1%}", 5),
        ]
    for name, trial, says, fewer in trials:
        print(f"{name}: {says.format(*mean_of(trial, options.runs // fewer))}", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
