"""How often planted shapes are rightly named and dated. From the project's folder:

    python -m benchmarks.calibration.shapes RESULTS CLUSTER PER_MILLION...

RESULTS is the output folder of a finished study, and CLUSTER is its `corpus.cluster`.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.calibration import measures, scenarios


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
    """For each shape: the share of intervals that hold its year, their median width, and the share rightly named.

    A word with no interval counts as missed.
    """
    random, results = np.random.default_rng(0), {}
    courses, year = dated_courses(random, corpus.documents.periods.time, words, times)
    for name, course in courses.items():
        rows = measures.table(scenarios.planted(corpus, random, per_million * course))
        low, high = rows["shape_year_low"], rows["shape_year_high"]
        results[name] = (
            ((low <= year) & (year <= high)).mean(),
            (high - low).median(),
            (rows["shape"] == name).mean(),
        )
    return results


def main(results, cluster, *rates):
    from benchmarks.calibration.__main__ import study

    corpus = study(Path(results), cluster)
    for per_million in map(float, rates):
        for times in (5, 10):
            found = date_intervals(corpus, per_million, times, words=500)
            cells = (
                f"{name}: {held:.0%}, {width:g} years, {named:.0%} named"
                for name, (held, width, named) in found.items()
            )
            print(f"From {per_million:g} per million, {times}-fold", *cells, sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
