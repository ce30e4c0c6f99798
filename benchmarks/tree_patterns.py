"""Times tree patterns against NLTK's tgrep, both after loading, and checks that they find as many nodes.

    python benchmarks/tree_patterns.py FOLDER [--every N]

FOLDER holds Penn files with a year in each name, such as IcePaHC's psd folder. Times are CPU seconds: one run
of NLTK, and the least of three of wordtide. `--every 10` takes each tenth file, for a quick look.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

from nltk.tgrep import tgrep_compile, tgrep_positions
from nltk.tree import ParentedTree

from wordtide.corpus.corpus import Corpus

PATTERNS = [
    "/^NP-OB1/ $.. /^VBN?$/ $,, /^(MD|HV)[PD][IS]$/",
    "/^NP-OB1/ $,, (/^VBN?$/ $,, /^(MD|HV)[PD][IS]$/)",
    "/^IP-SUB/ << (NEG . /^VB/) !< /^NP-OB/",
]


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def by_nltk(pattern, trees):
    return [len(places) for places in tgrep_positions(pattern, trees)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1)
    arguments = parser.parse_args()
    files = sorted(arguments.folder.resolve().glob("*.psd"))[:: arguments.every]
    warnings.simplefilter("ignore", DeprecationWarning)
    with tempfile.TemporaryDirectory() as output:
        config, results = Path(output, "study.yaml"), Path(output, "results")
        config.write_text(json.dumps({"corpus": {"path": list(map(str, files))}, "output": str(results)}))
        subprocess.run(
            [sys.executable, "-m", "wordtide", "run", config, "counts", "--cores", "1"], check=True
        )
        streams = Corpus(results).streams
        wholes = [ParentedTree.fromstring(f"(FILE {file.read_text('utf-8')})") for file in files]
        trees = [whole.pop() for whole in wholes for _ in range(len(whole))]
        print(f"{len(trees):,} trees\n{'nodes':>8} {'NLTK':>8} {'wordtide':>9} {'times':>6}  pattern")
        for pattern in PATTERNS:
            theirs, counts = timed(by_nltk, tgrep_compile(pattern), trees)
            runs = [timed(streams.find, [[f"tgrep: {pattern}"]]) for _ in range(3)]
            ours, found = min(seconds for seconds, _ in runs), len(runs[0][1].start)
            assert found == sum(counts), (pattern, found, sum(counts))
            print(f"{found:>8,} {theirs:>8.2f} {ours:>9.3f} {theirs / ours:>6.0f}  {pattern}")


if __name__ == "__main__":
    main()
