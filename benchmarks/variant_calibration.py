"""How often the verdicts on a variant set are right, on simulated data with a known answer.

Usage: python benchmarks/variant_calibration.py [RUNS]
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.special import expit

from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.fitting import fit_curve
from wordtide.stats.curves.models import LOGISTIC
from wordtide.stats.curves.rates import compare_rates
from wordtide.stats.curves.shapes import find_shape, logistic_slope

U = np.linspace(0, 1, 20)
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
    "flat at 30%": (np.full(20, 0.3), {"no change"}),
    "flat at 3%": (np.full(20, 0.03), {"no change"}),
    "rise and fall, 10% to 50% to 10%": (0.1 + 0.4 * np.sin(np.pi * U), {"rise and fall"}),
    "narrow early peak, 10% to 50%": (0.1 + 0.4 * np.exp(-(((U - 0.3) / 0.13) ** 2)), {"rise and fall"}),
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
    return np.mean(
        [find_shape(clustered(clusters, layout, 0, rng)[0]).name != "no change" for _ in range(runs)]
    )


def found_changes(clusters, layout, runs, rng):
    return np.mean(
        [find_shape(clustered(clusters, layout, 6, rng)[0]).name != "no change" for _ in range(runs)]
    )


def false_rejections(clusters, layout, runs, rng):
    return np.mean([compare_rates(clustered(clusters, layout, 3, rng, 3)[0]).p < 0.05 for _ in range(runs)])


def coverage(clusters, layout, runs, rng):
    """Of the population-averaged slope: that of the logistic fitted to the expected counts."""
    covered = []
    for _ in range(runs):
        sample, average = clustered(clusters, layout, 3, rng)
        expected = sample.counts.sum(axis=1, keepdims=True) * np.column_stack([1 - average, average])
        truth = fit_curve(replace(sample, counts=expected), LOGISTIC).theta[1] / sample.span
        slope = logistic_slope(sample)[1]
        covered.append(slope.low <= truth <= slope.high)
    return np.mean(covered)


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
    for table in (print_shapes, print_clusters):
        table(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
