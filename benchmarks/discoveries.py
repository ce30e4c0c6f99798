"""A whole study with its discoveries, beside Polars only counting 2- to 4-grams by year. Run it on an idle machine.

python benchmarks/discoveries.py UNGDC_FOLDER [REPEATS]

benchmarks/scale.py shows how the same run grows, up to a billion tokens.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from measure import PYTHON, WORDTIDE, best, heading, once, row

PEER = Path(__file__).resolve().parent / "peers" / "ngrams_polars.py"
RUN = [WORDTIDE, "run", "study.yaml"]
TIME_TARGET, MEMORY_TARGET = 1 / 2, 1 / 4  # of the peer's


def compare(measure, ours, theirs, target):
    row(measure, ours, theirs, ours / theirs, target, "met" if ours <= target * theirs else "**missed**")


def main(ungdc, folder, repeats):
    corpus = {"path": ungdc, "fields": "{country}_{session}_{year}.txt", "cluster": "country"}
    results, peer = folder / "results", [PYTHON, PEER, ungdc, "ngrams.parquet"]

    def configure(*terms):
        (folder / "study.yaml").write_text(json.dumps({"corpus": corpus, "trends": {"terms": terms}}))

    def clear():
        shutil.rmtree(results, ignore_errors=True)

    def discoveries():
        return {path: path.stat().st_mtime_ns for path in (results / "discoveries").rglob("*")}

    configure()
    once(RUN, folder)  # fills the disk cache, and compiles the loops
    heading("Measure", "wordtide", "Polars", "Ratio", "Target", "")
    compare("Seconds", best(RUN, folder, clear, repeats), best(peer, folder, repeats=repeats), TIME_TARGET)
    clear()
    ours, theirs = (round(once(command, folder, memory=True).megabytes) for command in (RUN, peer))
    compare("Peak MB", ours, theirs, MEMORY_TARGET)

    before = discoveries()
    configure("terrorism")
    seconds = once(RUN, folder).seconds
    assert before and discoveries() == before, "a new term repeated the discoveries"
    print(f"\nA new term, with its collocates, takes {seconds:.1f} s and leaves the discoveries as they are.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(os.path.abspath(sys.argv[1]), Path(scratch), int(sys.argv[2]) if sys.argv[2:] else 3)
