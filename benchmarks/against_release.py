"""Times whole commands under this checkout and an earlier release's, by turns, and prints their ratios.

    git worktree add ../earlier 0743074
    python benchmarks/against_release.py ../earlier path/to/corpus --set cluster=country

The earlier release runs in its own .venv if it has one, and otherwise with this Python's libraries.
"""

import argparse
import json
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from measure import heading, once, row, wordtide_of

HERE = Path(__file__).resolve().parents[1]


def first_run(checkout, study, target, folder):
    """The seconds that `wordtide run` takes from nothing. Discoveries are off, as not every release has them."""
    if (checkout / "src/wordtide/analyses/discoveries").is_dir():
        study = study | {"discoveries": False}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "study.yaml").write_text(json.dumps(study))
    os.sync()
    return once([*wordtide_of(checkout), "run", "study.yaml", target], folder).seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("earlier", type=Path, help="a checkout of the earlier release")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="settings under `corpus`")
    parser.add_argument("--terms", nargs="+", default=[])
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    corpus = {"path": str(options.corpus.resolve())} | dict(entry.split("=", 1) for entry in options.set)
    study = {"corpus": corpus, "trends": {"terms": options.terms}}
    checkouts = options.earlier.resolve(), HERE

    heading("Target", "Earlier, s", "Now, s", "Median ratio", "Each turn's")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "study")
        for checkout in checkouts:  # untimed, to fill the caches of the disk and of compiled code
            first_run(checkout, study, "all", folder)
        for target in ("counts", "all"):
            turns = [
                [first_run(checkout, study, target, folder) for checkout in checkouts]
                for _ in range(options.turns)
            ]
            ratios = [now / earlier for earlier, now in turns]
            medians = map(statistics.median, [*zip(*turns, strict=True), ratios])
            row(target, *medians, " ".join(f"{ratio:.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()
