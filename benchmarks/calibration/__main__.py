"""Prints the tables of docs/calibration.md. Run it from the project's folder:

    python -m benchmarks.calibration [--example RESULTS] [--ungdc RESULTS] [--runs 200]

RESULTS is the output folder of a finished study: of the example, or of the UN General Debate Corpus with
`fields: "{country}_{session}_{year}.txt"`. Without them, only the simulations are run.
"""

import argparse
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.calibration import measures
from benchmarks.calibration.scenarios import (
    Corpus,
    clusters_shuffled,
    documents_dealt,
    runs_shuffled,
    simulated,
    three_times,
    years_shuffled,
)
from wordtide import layout
from wordtide.corpus.counts.store import Counts
from wordtide.parallel import forked_map

SIMULATIONS = {
    "3 periods": {"periods": 3},
    "5 periods": {"periods": 5},
    "3 periods, independent period noise": {"periods": 3, "noise": 0.3},
    "5 periods, independent period noise": {"periods": 5, "noise": 0.3},
    "8 periods, independent period noise": {"periods": 8, "noise": 0.3},
    "10 periods, independent period noise": {"periods": 10, "noise": 0.3},
    "30 periods, independent period noise": {"periods": 30, "noise": 0.3},
    "12 periods, correlation 0.5": {"periods": 12, "noise": 0.3, "correlation": 0.5},
    "30 periods, correlation 0.5": {"periods": 30, "noise": 0.3, "correlation": 0.5},
    "200 periods, correlation 0.5": {"periods": 200, "noise": 0.3, "correlation": 0.5},
    "30 periods, drifting genres, with `adjust`": {"periods": 30, "genres": True},
}
BREAKING = {
    "8 periods, correlation 0.5": {"periods": 8, "noise": 0.3, "correlation": 0.5},
    "60 periods, correlation 0.9": {"periods": 60, "noise": 0.3, "correlation": 0.9},
    "60 periods, random walk": {"periods": 60, "noise": 0.6, "correlation": 1},
}


def study(output, cluster):
    counts = Counts(output / layout.COUNTS)
    frequent = np.flatnonzero(counts.totals >= measures.MIN_COUNT)
    return Corpus.of(counts.documents, counts.by_document(frequent), cluster=cluster)


def unadjusted(random, **settings):
    return replace(simulated(random, 30, genres=True, **settings), adjust=[])


def calibrated(runs, row):
    name, scenario, with_trends = row
    words, any_trend = measures.false_alarms(scenario, runs)
    covered = measures.coverage(with_trends, max(1, runs // 10))
    return f"| {name} | {words:.1%} | {any_trend:.1%} | {covered:.1%} |"


def simulation_rows(simulations):
    return [
        (f"Simulated: {name}", partial(simulated, **settings), partial(simulated, **settings, trends=True))
        for name, settings in simulations.items()
    ]


def print_changes(name, scenario, runs):
    share = measures.false_alarms(scenario, runs, measures.change_p_values)[1]
    print(f"Runs with any `changed`, {name}: {share:.1%}")


def print_mix(runs):
    false = np.mean([measures.lasting(corpus).any() for corpus in measures.seeded(unadjusted, runs)])
    kept = measures.trends_kept(partial(simulated, periods=30, genres=True, fivefold=0.1), runs // 10)
    print(
        f"Drifting genres, no `adjust`: a rise or fall in {false:.1%} of runs; {kept:.0%} of real ones kept"
    )
    found = measures.fivefold_found(partial(simulated, periods=5, noise=0.3, fivefold=0.2), runs // 10)
    print("Fivefold changes over 5 noisy periods: {:.0%} at p < 0.05, {:.0%} at q < 0.05".format(*found))


def print_shapes(name, corpus, per_million):
    right = measures.shapes(corpus, per_million, words=500)
    print(f"Shapes in {name}, from {per_million} per million:", *(f"{k} {v:.0%}" for k, v in right.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--example", type=Path)
    parser.add_argument("--ungdc", type=Path)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--cores", type=int, default=os.cpu_count())
    options = parser.parse_args()
    example = options.example and study(options.example, "president_id")
    ungdc = options.ungdc and study(options.ungdc, "country")
    real = {}
    if example:
        real["The example, presidents in random order"] = partial(clusters_shuffled, example)
    if ungdc:
        real["UNGDC, runs of four years in random order"] = partial(runs_shuffled, ungdc)
        real["UNGDC, documents dealt to random years"] = partial(documents_dealt, ungdc)
        for years in (5, 8):
            real[f"UNGDC, {years} years in random order"] = partial(years_shuffled, ungdc, years=years)
    if example:
        real["The example at random dates, every document three times"] = partial(
            three_times, partial(documents_dealt, example)
        )
    rows = [(name, scenario, scenario) for name, scenario in real.items()]
    rows += simulation_rows(SIMULATIONS) + simulation_rows(BREAKING)

    print(
        "| Scenario | Words with p < 0.05 | Runs with any q < 0.05 | Intervals that cover |\n|---|---|---|---|"
    )
    for line in forked_map(partial(calibrated, options.runs), rows, options.cores):
        print(line, flush=True)
    print_mix(options.runs)
    if example:
        print_changes("the example at random dates", partial(documents_dealt, example), options.runs)
        for cluster in (example.cluster, None):
            p = measures.p_values(replace(example, cluster=cluster))
            print(f"The example, cluster {cluster}: {measures.trends_found(p):,} trends in {len(p):,} words")
        print_shapes("the example", example, 200)
    if ungdc:
        print_changes("UNGDC at random dates", partial(documents_dealt, ungdc), options.runs)
        windows = (measures.p_values(ungdc.within(2006 - years, 2005)) for years in range(8, 16))
        print("Trends in 8 to 15 years of UNGDC, up to 2005:", *map(measures.trends_found, windows))
        for name, shares in measures.verdicts(ungdc, 500).items():
            print(
                f"Planted in UNGDC, {name}:", *(f"{verdict} {share:.1%}" for verdict, share in shares.items())
            )
        for name, scenario in (
            row for row in real.items() if row[1].func in (runs_shuffled, documents_dealt)
        ):
            print(
                f"A tenfold rise is found in {measures.power(scenario, options.runs // 2):.0%} of runs: {name}"
            )
        for per_million in (20, 200):
            print_shapes("UNGDC", ungdc, per_million)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
