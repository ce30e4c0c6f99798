"""How often events and comparisons are wrong. From the project's folder:

python -m benchmarks.calibration.contrasts [--example RESULTS] [--ungdc RESULTS] [--runs 200] [--words N]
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
from wordtide.stats.scan.grouping import centred, codes, group_means
from wordtide.stats.scan.rows import ratio

CORRELATION, BURSTS = (
    0.5,
    0.3,
)  # of planted words: between neighbouring years, and the shape of documents' gamma rates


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
    """The `summary` of random teams."""
    side = teams(corpus, random, share)
    return summary(in_order(group_contrast, corpus, side), keyness(corpus, side))


def summary(table, textbook):
    """The share of words at p < 0.05 and whether any has q < 0.05; the same for the gap and keyness; coverage."""
    found = [table["p"], table["gap_p"], textbook]
    covered = ((table["low"] <= 0) & (table["high"] >= 0))[table["low"].notna()].mean()
    return *(
        each for p in found for each in ((p < 0.05).mean(), (benjamini_hochberg(p) < 0.05).any())
    ), covered


def at_different_dates(random):
    """Every word has a trend. One group writes mostly early and the other mostly late, and they do not differ."""
    corpus = scenarios.simulated(random, 40, noise=0.3, correlation=0.5, trends=True)
    author = codes(corpus.documents.metadata["author"])[0]
    career = np.bincount(author, years_of(corpus)) / np.bincount(author)
    side = np.where((career + random.normal(0, 3, len(career)))[author] > np.median(career), 1, -1)
    table, textbook = in_order(group_contrast, corpus, side), keyness(corpus, side)
    return summary(table, textbook)


def with_words(corpus, random, rates, noise):
    """Adds bursty words with noisy years. `rates` is documents x words, per million."""
    documents = corpus.documents
    swings = scenarios.period_noise(random, len(documents.periods.time), rates.shape[1], noise, CORRELATION)
    added = scenarios.bursty_counts(
        random, documents.tokens, rates * np.exp(swings)[documents.period] / 1e6, BURSTS
    )
    return replace(corpus, counts=sparse.hstack([sparse.csc_array(added), corpus.counts], format="csc"))


def planted_step(corpus, random, noise, words=5):
    """The shares of threefold steps from 100 per million: found, found by an oracle, and covered by the interval."""
    years, tokens = (
        corpus.documents.periods.time,
        np.bincount(corpus.documents.period, corpus.documents.tokens),
    )
    year = random.choice(years[10:-10])
    rates = np.where(years_of(corpus) >= year, 300, 100)
    corpus = with_words(corpus, random, np.tile(rates[:, None], words), noise)
    table = event(corpus, year)
    # The oracle is generalised least squares that knows the covariance of the years' log rates.
    period, means = corpus.documents.period, corpus.documents.tokens * rates / 1e6
    sampling = np.bincount(period, means + means**2 / BURSTS) / np.bincount(period, means) ** 2
    inverse = np.linalg.inv(noise**2 * CORRELATION ** np.abs(years[:, None] - years) + np.diag(sampling))
    model = np.column_stack([years >= year, years - year, np.ones(len(years))])
    covariance = np.linalg.inv(model.T @ inverse @ model)
    counts = np.array([np.bincount(period, column) for column in corpus.counts[:, :words].toarray().T])
    z = np.log((counts + 0.5) / tokens) @ (covariance @ model.T @ inverse)[0] / np.sqrt(covariance[0, 0])
    rows = table[:words]
    found = (rows["q"] < 0.05) & (rows["fold"] > 1)
    return found.mean(), found_by(z, table["p"]), ((rows["low"] <= 3) & (rows["high"] >= 3)).mean()


def planted_gap(corpus, random, noise, words=5):
    """The same for threefold gaps that close to 100 per million, and their slopes."""
    side, years, slope = teams(corpus, random), years_of(corpus), -np.log2(3) / np.ptp(years_of(corpus))
    rates = 100 * 2 ** ((side > 0) * slope * (years - years.max()))
    corpus = with_words(corpus, random, np.tile(rates[:, None], words), noise)
    table = in_order(group_contrast, corpus, side)
    # The oracle is the score test of a negative binomial regression that knows the bursts, with a level a year.
    period, means = corpus.documents.period, corpus.documents.tokens * rates / 1e6
    weights, z = means / (1 + means / BURSTS), []
    model = np.column_stack(
        [centred(column, weights, period) for column in ((side > 0) * years, (side > 0) * 1.0)]
    )
    covariance = np.linalg.inv(model.T @ (weights[:, None] * model))
    for counts in corpus.counts[:, :words].toarray().T:
        level = group_means(counts / means, weights, period)[period]
        error = covariance @ model.T @ (weights * (ratio(counts, means * level, 1) - 1))
        z.append(-(slope * np.log(2) + error[0]) / np.sqrt(covariance[0, 0]))
    rows = table[:words]
    found = (rows["gap_q"] < 0.05) & (rows["gap_slope"] < 0)
    covered = (rows["gap_low"] <= slope) & (slope <= rows["gap_high"])
    return found.mean(), found_by(np.array(z), table["gap_p"]), covered.mean()


def found_by(z, p):
    """The share of planted words with q < 0.05, were these z values in place of the first p values."""
    return (benjamini_hochberg([*(2 * special.ndtr(-z)).clip(max=1), *p[len(z) :]])[: len(z)] < 0.05).mean()


def mean_of(trial, runs):
    return np.mean([trial(np.random.default_rng(run)) for run in range(runs)], axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--example", type=Path)
    parser.add_argument("--ungdc", type=Path)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument(
        "--words", type=int, help="deal the blocs on a random sample of so many of ungdc's words"
    )
    options = parser.parse_args()
    event_says = "words at p < 0.05 {:.1%}; runs with any q < 0.05 {:.1%}; covered {:.1%}"
    teams_say = "words and runs: {:.1%}, {:.1%}; gap {:.1%}, {:.1%}; keyness {:.1%}, {:.1%}; covered {:.1%}"
    planted_says = "found {:.1%}; by the oracle {:.1%}; covered {:.1%}"
    trials = [
        (f"No event, {count} periods", partial(no_event, periods=count), event_says, 1) for count in (12, 40)
    ]
    trials.append(("Groups at different dates", at_different_dates, teams_say, 1))
    if options.example:
        presidents = study(options.example, "president_id")
        trials.append(("Presidents in teams", partial(no_difference, presidents), teams_say, 1))
    if options.ungdc:
        ungdc = study(options.ungdc, "country")
        sample = np.random.default_rng(0).permutation(ungdc.counts.shape[1])[: options.words]
        some = replace(ungdc, counts=ungdc.counts[:, sample])
        trials += [
            ("Countries in blocs", partial(no_difference, some), teams_say, 1),
            ("A twentieth of the countries", partial(no_difference, some, share=0.05), teams_say, 5),
        ]
        trials += [
            (f"Planted {name}, year noise {noise}", partial(trial, ungdc, noise=noise), planted_says, 10)
            for name, trial in (("step", planted_step), ("gap", planted_gap))
            for noise in (0.3, 0)
        ]
    for name, trial, says, fewer in trials:
        print(f"{name}: {says.format(*mean_of(trial, options.runs // fewer))}", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
