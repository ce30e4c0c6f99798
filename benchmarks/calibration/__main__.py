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
)
from wordtide import layout
from wordtide.corpus.counts.store import Counts
from wordtide.parallel import forked_map

SIMULATIONS = {
    "3 periods": {"periods": 3},
    "5 periods": {"periods": 5},
    "10 periods, independent period noise": {"periods": 10, "noise": 0.3},
    "30 periods, independent period noise": {"periods": 30, "noise": 0.3},
    "12 periods, correlation 0.5": {"periods": 12, "noise": 0.3, "correlation": 0.5},
    "30 periods, correlation 0.5": {"periods": 30, "noise": 0.3, "correlation": 0.5},
    "200 periods, correlation 0.5": {"periods": 200, "noise": 0.3, "correlation": 0.5},
    "30 periods, drifting genres, with `adjust`": {"periods": 30, "genres": True},
}
BREAKING = {
    "5 periods with period noise": {"periods": 5, "noise": 0.3},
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
    rows = [(name, scenario, scenario) for name, scenario in real.items()]
    rows += simulation_rows(SIMULATIONS) + simulation_rows(BREAKING)
    rows.append(("Simulated: drifting genres, no `adjust`", unadjusted, partial(unadjusted, trends=True)))

    print(
        "| Scenario | Words with p < 0.05 | Runs with any q < 0.05 | Intervals that cover |\n|---|---|---|---|"
    )
    for line in forked_map(partial(calibrated, options.runs), rows, options.cores):
        print(line, flush=True)
    if example:
        for cluster in (example.cluster, None):
            p = measures.p_values(replace(example, cluster=cluster))
            print(f"The example, cluster {cluster}: {measures.trends_found(p):,} trends in {len(p):,} words")
        print_shapes("the example", example, 200)
    if ungdc:
        for name, scenario in list(real.items())[-2:]:
            print(
                f"A tenfold rise is found in {measures.power(scenario, options.runs // 2):.0%} of runs: {name}"
            )
        for per_million in (20, 200):
            print_shapes("UNGDC", ungdc, per_million)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
