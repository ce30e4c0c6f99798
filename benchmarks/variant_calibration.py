"""How often the verdicts on a variant set are right, on simulated data with a known answer.

Usage: python benchmarks/variant_calibration.py [RUNS]
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.fitting import fit_curve
from wordtide.stats.curves.mix import mix_to_blame
from wordtide.stats.curves.models import LOGISTIC
from wordtide.stats.curves.rates import compare_rates
from wordtide.stats.curves.shapes import find_shape, logistic_slope

U = np.linspace(0, 1, 20)
UNCHANGED = {"no change", "unclear"}
PARTIAL = {"exponential", "part of an S-curve"}
CURVES = {
    "S, 2% to 98%": (expit(8 * (U - 0.5)), {"S-curve"}),
    "S, 10% to 90%": (expit(4.4 * (U - 0.5)), {"S-curve"}),
    "S, 97% to 3%": (expit(-7 * (U - 0.5)), {"S-curve"}),
    "S, 0% to a ceiling of 45%": (0.45 * expit(10 * (U - 0.5)), {"S-curve"}),
    "S, 25% to 70%": (0.25 + 0.45 * expit(14 * (U - 0.5)), {"S-curve"}),
    "exponential, 2% to 45%": (0.02 * 22.5**U, PARTIAL),
    "exponential, 5% to 90%": (0.05 * 18**U, PARTIAL),
    "exponential, 80% to 5%": (0.8 / 16**U, PARTIAL),
    "flat at 30%": (np.full(20, 0.3), UNCHANGED),
    "flat at 3%": (np.full(20, 0.03), UNCHANGED),
    "rise and fall, 10% to 50% to 10%": (0.1 + 0.4 * np.sin(np.pi * U), {"rise and fall"}),
    "narrow early peak, 10% to 50%": (0.1 + 0.4 * np.exp(-(((U - 0.3) / 0.13) ** 2)), {"rise and fall"}),
    "fall and rise, 95% to 50% to 95%": (np.interp(U, [0, 0.4, 1], [0.95, 0.5, 0.95]), {"fall and rise"}),
    "three legs, 5% to 45% to 10% to 90%": (
        np.interp(U, [0, 0.25, 0.5, 0.85], [0.05, 0.45, 0.1, 0.9]),
        {"rise, fall and rise"},
    ),
    "late dip, 5% to 90% to 75%": (
        np.interp(U, [0, 0.65, 0.75, 0.9], [0.05, 0.9, 0.9, 0.75]),
        {"rise with a setback", "rise and fall"},
    ),
}
LAYOUTS = ["one date each", "successive", "side by side"]


def sample_of(period, share, tokens, rng, context=None, cluster=None):
    new = rng.binomial(tokens, share)
    none = np.zeros_like(period)
    context, clusterings = none if context is None else context, () if cluster is None else (cluster,)
    return FormCounts(
        1800.0 + 10 * period, period, context, none, clusterings, np.column_stack([tokens - new, new])
    )


def verdicts(curve, runs, rng):
    """On 20 periods of 200 tokens."""
    return Counter(find_shape(sample_of(np.arange(20), curve, 200, rng)).name for _ in range(runs))


def clustered(clusters, layout, slope, rng, contexts=1):
    """Clusters whose log odds have an SD of 1 and whose sizes vary tenfold; and the true average shares."""
    each = 1 if layout == "one date each" else 4
    cluster = np.repeat(np.arange(clusters), each * contexts)
    context = np.tile(np.arange(contexts), clusters * each)
    period = np.repeat(np.arange(clusters * each), contexts)
    period = period % each if layout == "side by side" else period
    tokens = np.round(40 * 10 ** rng.uniform(0, 1, clusters)).astype(int)[cluster]
    centre = slope * (period / period.max() - 0.5) - 0.3
    # Clusters also differ in how they treat each context, and in their own rate of change.
    own = rng.normal(0, 1, clusters)[cluster] + rng.normal(0, 0.5, (clusters, contexts))[cluster, context]
    drift = (period / period.max() - 0.5) * (layout == "side by side")
    own += rng.normal(0, 1, (clusters, contexts))[cluster, context] * drift
    nodes, weights = np.polynomial.hermite_e.hermegauss(30)
    average = expit(centre[:, None] + np.sqrt(1.25 + drift**2)[:, None] * nodes) @ weights / weights.sum()
    return sample_of(period, expit(centre + own), tokens, rng, context, cluster), average


def false_changes(clusters, layout, runs, rng):
    return np.mean([find_shape(clustered(clusters, layout, 0, rng)[0]).changes for _ in range(runs)])


def found_changes(clusters, layout, runs, rng):
    return np.mean([find_shape(clustered(clusters, layout, 6, rng)[0]).changes for _ in range(runs)])


def false_rejections(clusters, layout, runs, rng):
    return np.mean([compare_rates(clustered(clusters, layout, 3, rng, 3)[0]).p < 0.05 for _ in range(runs)])


def coverage(clusters, layout, runs, rng):
    """Of the population-averaged slope: that of the logistic fitted to the expected counts, with the same weights."""
    covered = []
    for _ in range(runs):
        sample, average = clustered(clusters, layout, 3, rng)
        expected = sample.counts.sum(axis=1, keepdims=True) * np.column_stack([1 - average, average])
        logistic, slope = logistic_slope(sample)
        truth = fit_curve(replace(logistic.fit.sample, counts=expected), LOGISTIC).theta[1] / sample.span
        covered.append(slope.low <= truth <= slope.high)
    return np.mean(covered)


def small_groups(tokens, slope, rng):
    """600 authors, each writing for 40 years. Later ones have lower levels, which hides the change."""
    author = np.arange(600).repeat(tokens)
    start = rng.uniform(0, 160, 600)
    year = (start[author] + rng.uniform(0, 40, len(author))).astype(int)
    new = rng.binomial(1, expit(slope * (year - 100) + (rng.normal(0, 1, 600) - 0.01 * (start - 80))[author]))
    return FormCounts(1800.0 + year, year, 0 * year, author, (author,), np.column_stack([1 - new, new]))


def slopes_in_small_groups(tokens, runs, rng):
    """The mean slope as a part of the true 0.03, and how often its interval covers that."""
    slopes = np.array([logistic_slope(small_groups(tokens, 0.03, rng))[1] for _ in range(runs)])
    return slopes[:, 0].mean() / 0.03, np.mean((slopes[:, 1] <= 0.03) & (slopes[:, 2] >= 0.03))


def uneven_sources(slope, rng):
    """80 writers who each nearly keep to one form. A few of them hold most tokens."""
    period, tokens = rng.integers(0, 12, 80), np.ceil(rng.lognormal(1, 1.6, 80)).astype(int)
    share = expit(slope * (period / 11 - 0.5) + rng.normal(0, 3, 80))
    return sample_of(period, share, tokens, rng, cluster=np.arange(80))


def documents(curve, rng):
    """Five documents of 60 tokens in each period, whose log odds have an SD of 0.5."""
    period = np.arange(len(curve)).repeat(5)
    share = expit(logit(curve)[period] + rng.normal(0, 0.5, len(period)))
    return sample_of(period, share, 60, rng, cluster=np.arange(len(period)))


def noisy_periods(curve, rng):
    """Bare counts, in periods whose log odds have an SD of 0.3."""
    return sample_of(np.arange(len(curve)), expit(logit(curve) + rng.normal(0, 0.3, len(curve))), 200, rng)


def holds_date(course, steps, period):
    first, last = course.steps.ends(steps)
    return first <= period <= last


def peak_is_dated(curve, period, rng):
    course = find_shape(documents(curve, rng)).course
    return any(holds_date(course, turn, period) for turn in course.turns())


def step_is_dated(rng):
    course = find_shape(documents(np.where(U > 0.4, 0.5, 0.2), rng)).course
    return len(course.legs) == 1 and holds_date(course, course.halfway(), 7.5)


def band_covers(rng):
    share = 0.1 + 0.4 * np.sin(np.pi * U)
    low, high = find_shape(sample_of(np.arange(20), share, 200, rng)).course.band()
    return np.mean((low <= share) & (share <= high))


def drifting_genres(slope, rng):
    """Whether a change is told, where a genre with 1.5 more log odds grows from a tenth of the documents to 90%."""
    period = np.arange(20).repeat(5)
    genre = rng.binomial(1, 0.1 + 0.8 * U[period])
    share = expit(slope * (U[period] - 0.5) + 1.5 * genre - 1 + rng.normal(0, 0.5, len(period)))
    sample = sample_of(period, share, 60, rng, cluster=np.arange(len(period)))
    shape = find_shape(sample)
    return shape.changes and not mix_to_blame(shape, sample, {"genre": replace(sample, stratum=genre)})


def said(sample, name):
    return find_shape(sample).name == name


FLAT, S, PEAK = (
    np.full(20, 0.3),
    expit(4.4 * (U - 0.5)),
    0.1 + 0.4 * np.exp(-(((np.arange(20) - 7) / 3) ** 2)),
)
DECAY = 0.1 + 0.5 * np.exp(-(np.arange(20) - 8) / 4) * (np.arange(20) >= 8)
CASES = {
    "No change said of a constant 30%, with 1,000 tokens a period": lambda rng: said(
        sample_of(np.arange(20), FLAT, 1000, rng), "no change"
    ),
    "No change said of odds that double, with 20 tokens a period": lambda rng: said(
        sample_of(np.arange(20), expit(np.log(2) * (U > 0.5) - 1), 20, rng), "no change"
    ),
    "Absent change reported, with noisy periods": lambda rng: find_shape(noisy_periods(FLAT, rng)).changes,
    "Absent change reported, with unlike documents": lambda rng: find_shape(documents(FLAT, rng)).changes,
    "Absent change reported, in groups of two tokens": lambda rng: (
        find_shape(small_groups(2, 0, rng)).changes
    ),
    "Absent change reported, with uneven writers": lambda rng: find_shape(uneven_sources(0, rng)).changes,
    "Large change found, with uneven writers": lambda rng: find_shape(uneven_sources(8, rng)).changes,
    "Absent change reported, with drifting genres on record": lambda rng: drifting_genres(0, rng),
    "A change of 1.5 log odds within those genres is kept": lambda rng: drifting_genres(1.5, rng),
    "A turn reported in an S, with noisy periods": lambda rng: find_shape(noisy_periods(S, rng)).turns,
    "A turn reported in an S, with unlike documents": lambda rng: find_shape(documents(S, rng)).turns,
    "Date of a peak covered": lambda rng: peak_is_dated(PEAK, 7, rng),
    "Date of a jump that decays covered": lambda rng: peak_is_dated(DECAY, 8, rng),
    "Date of a step covered": step_is_dated,
    "True share within the band": band_covers,
}


def rate(case, runs):
    rng = np.random.default_rng(2)
    return np.mean([CASES[case](rng) for _ in range(runs)])


def print_cases(runs):
    print("\n| Case | Rate |\n|---|---|")
    for case in CASES:
        print(f"| {case} | {rate(case, runs):.1%} |", flush=True)
    print("\n| Tokens an author | Mean slope, as a part of the truth | Slope covered |\n|---|---|---|")
    for tokens in (2, 3, 5, 10):
        part, covered = slopes_in_small_groups(tokens, runs, np.random.default_rng(3))
        print(f"| {tokens} | {part:.2f} | {covered:.1%} |", flush=True)


def print_shapes(runs):
    rng = np.random.default_rng(0)
    print("| True curve | Right verdict | Verdicts |\n|---|---|---|")
    for name, (curve, right) in CURVES.items():
        found = verdicts(curve, runs, rng)
        tally = ", ".join(f"{verdict} {count}" for verdict, count in found.most_common())
        print(f"| {name} | {sum(found[verdict] for verdict in right) / runs:.1%} | {tally} |", flush=True)


def print_clusters(runs):
    rng = np.random.default_rng(1)
    print(
        "\n| Clusters | Absent change reported | Constant rate rejected | Slope covered | Large change found |"
    )
    print("|---|---|---|---|---|")
    for clusters in (12, 40):
        for layout in LAYOUTS:
            measures = (false_changes, false_rejections, coverage, found_changes)
            rates = " | ".join(f"{measure(clusters, layout, runs, rng):.1%}" for measure in measures)
            print(f"| {clusters}, {layout} | {rates} |", flush=True)


if __name__ == "__main__":
    for table in (print_shapes, print_clusters, print_cases):
        table(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
