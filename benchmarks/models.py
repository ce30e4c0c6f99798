"""A crossed model beside lme4, and the memory of a large one: python benchmarks/models.py [speed] [memory]

`speed` needs Rscript with lme4 (Debian's r-cran-lme4), and dative.csv in $WORDTIDE_DATA/tables. Both sides are timed
after loading their libraries. lme4 only fits; wordtide also reads the table, and refits for each of its tests.
"""

import json
import os
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
from measure import WORDTIDE, once
from threadpoolctl import threadpool_limits

import wordtide

HERE = Path(__file__).parent
DATA = Path(os.environ.get("WORDTIDE_DATA", HERE.parents[1] / "shared" / "data"))
CROSSED = "PronomOfRec * PronomOfTheme + AnimacyOfRec + LengthOfRecipient + (1 | Verb) + (1 | Speaker)"


def speed(folder):
    table = pd.read_csv(DATA / "tables" / "dative.csv").dropna(subset="Speaker")
    table.to_csv(folder / "dative.csv", index=False)
    command = ["Rscript", HERE / "peers" / "crossed.R", folder / "dative.csv", CROSSED]
    theirs, their_loglik = map(float, subprocess.check_output(command, text=True).split())

    def fit():
        return wordtide.fit_model(table, CROSSED, outcome="RealizationOfRecipient")

    loglik = fit().table("models").loglik[0]
    with threadpool_limits(1):
        ours = min(timeit.repeat(fit, number=1, repeat=3))
    print(f"lme4, one fit:            {theirs:.2f} s, log-likelihood {their_loglik:.3f}")
    print(
        f"wordtide, with its tests: {ours:.2f} s, log-likelihood {loglik:.3f}; {theirs / ours:.1f} times as fast"
    )


def memory(folder, size=100_000, speakers=1000, words=200):
    draw = np.random.default_rng(0)
    ranges = {
        "speaker": (0, speakers),
        "word": (0, words),
        "year": (1900, 2000),
        "length": (1, 12),
        "style": (0, 3),
    }
    table = pd.DataFrame({name: draw.integers(*ends, size) for name, ends in ranges.items()})
    log_odds = (table.year - 1950) / 30 + (table.length - 6) / 10 + table["style"] / 2
    log_odds += draw.normal(size=speakers)[table.speaker] + draw.normal(size=words)[table.word]
    table["form"] = np.where(draw.logistic(size=size) < log_odds, "young", "old")
    table.to_csv(folder / "tokens.csv", index=False)
    formula = "year * factor(style) + length + (1 | speaker) + (1 | word)"
    entry = {"table": "tokens.csv", "outcome": "form", "formula": formula}
    (folder / "study.yaml").write_text(json.dumps({"models": {"large": entry}}))
    cost = once([WORDTIDE, "run", "study.yaml", "--cores", "1"], folder, memory=True)
    print(
        f"{size:,} tokens, {speakers:,} speakers, {words} words: {cost.megabytes:.0f} MB, {cost.seconds:.0f} s"
    )
    print(pd.read_csv(folder / "results" / "models" / "large" / "random.csv").to_string(index=False))


if __name__ == "__main__":
    for name in sys.argv[1:] or ["speed", "memory"]:
        with tempfile.TemporaryDirectory() as scratch:
            {"speed": speed, "memory": memory}[name](Path(scratch))
