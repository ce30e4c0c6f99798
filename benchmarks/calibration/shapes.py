"""How often planted shapes are rightly named and dated. From the project's folder:

    python -m benchmarks.calibration.shapes RESULTS CLUSTER PER_MILLION...

RESULTS is the output folder of a finished study, and CLUSTER is its `corpus.cluster`.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.calibration import measures, scenarios
from benchmarks.calibration.__main__ import study


def dated_courses(random, years, words, times):
    """For each shape: periods x words of changes by `times`, and their years. Widths and half-lives vary."""
    span, year = np.ptp(years), years[random.integers(len(years) // 5, len(years) * 4 // 5, words)]
    away = years[:, None] - year
    width, half_life = span * np.exp(random.uniform(np.log(1 / 50), np.log(1 / 7), (2, words)))
    forms = {
        "step": (away >= 0) == (np.arange(words) % 2 == 0),
        "peak": np.exp(-0.5 * (away / width) ** 2),
        "jump": (away >= 0) * 0.5 ** (np.abs(away) / half_life),
    }
    return {name: 1 + (times - 1) * form for name, form in forms.items()}, year


def date_intervals(corpus, per_million, times, words):
    """For each shape, four figures: the share of words whose interval holds its year (one with none is missed),
    the median width, the share that are rightly named, and the share of those whose interval holds the year."""
    random, results = np.random.default_rng(0), {}
    courses, year = dated_courses(random, corpus.documents.periods.time, words, times)
    for name, course in courses.items():
        rows = measures.table(scenarios.planted(corpus, random, per_million * course))
        low, high = rows["shape_year_low"], rows["shape_year_high"]
        held, named = (low <= year) & (year <= high), rows["shape"] == name
        results[name] = held.mean(), (high - low).median(), named.mean(), held[named].mean()
    return results


def main(results, cluster, *rates):
    corpus = study(Path(results), cluster)
    print("| Base rate, change | Shape | Covered | Width | Named | Covered, of those |")
    for per_million in map(float, rates):
        for times in (5, 10):
            for name, figures in date_intervals(corpus, per_million, times, words=500).items():
                print(
                    f"| {per_million:g}, × {times} | {name}",
                    "| {:.0%} | {:g} | {:.0%} | {:.0%} |".format(*figures),
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
