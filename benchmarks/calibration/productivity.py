"""How often the test of productivity errs, on corpora whose truth is known. From the project's folder:

python -m benchmarks.calibration.productivity [RUNS]
"""

import sys

import numpy as np
from scipy import sparse

from wordtide.corpus.model import Documents, Periods
from wordtide.stats.scan.design import Design
from wordtide.stats.scan.productivity.reordering import productivity

DOCUMENTS, PERIODS, TYPES, RATE = 160, 16, 300, 0.005
CASES = {
    "No change; every text by another author": {"authors": "each"},
    "No change; 40 authors": {},
    "No change; 10 authors who write throughout": {"authors": "lasting"},
    "No change; later texts are a quarter as long, and more": {"authors": "each", "shrinks": 4},
    "No change; the term grows three times as frequent": {"grows": 3},
    "No change; each period has its own topics": {"authors": "each", "topics": True},
    "Rare types gain; 40 authors": {"flattens": 0.3},
    "Rare types gain; 10 authors who write throughout": {"authors": "lasting", "flattens": 0.3},
}


def corpus(random, authors="successive", shrinks=1, grows=1, topics=False, flattens=0):
    """Documents x types, and the design. Types follow Zipf's law, and every author has favourites among them."""
    odds = shrinks ** np.linspace(0, 1, PERIODS)
    period = np.sort(
        np.append(np.arange(PERIODS), random.choice(PERIODS, DOCUMENTS - PERIODS, p=odds / odds.sum()))
    )
    time, number = period / (PERIODS - 1), np.arange(DOCUMENTS)
    author = {"each": number, "successive": number // 4, "lasting": number % 10}[authors]
    tokens = (random.lognormal(8.5, 0.6, DOCUMENTS) / shrinks**time).astype(int)
    shares = (
        np.arange(1, TYPES + 1) ** (flattens * time[:, None] - 1.2)
        * random.gamma(0.7, size=(DOCUMENTS, TYPES))[author]
    )
    shares *= random.gamma(2, size=(PERIODS, TYPES))[period] if topics else 1
    uses = random.poisson((RATE * tokens * grows**time)[:, None] * shares / shares.sum(axis=1, keepdims=True))
    years = 1900 + np.arange(PERIODS)
    periods, dates = Periods(list(map(str, years)), years * 1.0, years), list(map(str, years[period]))
    metadata = {"author": [f"author {each}" for each in author]}
    documents = Documents(list(map(str, number)), dates, period, tokens, metadata, periods)
    return sparse.csr_array(uses), Design.of(documents, cluster="author", seed=int(random.integers(1000)))


def verdicts(case, runs):
    """Runs x measures, in samples of equally many hits."""
    random = np.random.default_rng(0)
    tests = (productivity(*corpus(random, **CASES[case])).tests for _ in range(runs))
    return np.array([each["verdict"][each["basis"] == "hits"] for each in tests])


if __name__ == "__main__":
    print("| Truth | Any `rise` or `fall` | Any verdict of change |\n|---|---|---|")
    for case in CASES:
        found = verdicts(case, int(sys.argv[1]) if len(sys.argv) > 1 else 100)
        trends, changes = np.isin(found, ["rise", "fall"]).any(axis=1), (found != "unclear").any(axis=1)
        print(f"| {case} | {trends.mean():.0%} | {changes.mean():.0%} |", flush=True)
