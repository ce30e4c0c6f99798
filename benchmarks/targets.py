"""Prints the table of speed targets: whole commands beside their peers, in one run. Use an idle machine.

    python benchmarks/targets.py --ungdc FOLDER --release CHECKOUT [ROW ...]

With no row named, it runs all but `billion`, which needs 15 GB of disk. `all` has that too.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from measure import heading, row
from rows import counting, studies
from rows.bench import Bench, Lacking
from synthetic import Writer

ROWS = counting.ROWS | studies.ROWS


def options():
    def path(given):
        return Path(given).resolve() if given else None

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="the start of a name: " + ", ".join(ROWS))
    parser.add_argument("--ungdc", type=path, help="the UN General Debate Corpus's folder of speeches")
    parser.add_argument("--release", type=path, help="a checkout of 0.2.0")
    inputs = Path(tempfile.gettempdir(), "wordtide-benchmarks")
    parser.add_argument("--inputs", type=path, default=inputs, help="keeps the made-up inputs (%(default)s)")
    parser.add_argument("--scale", type=float, default=1, help="shrinks those inputs, for a quick look")
    parser.add_argument("--turns", type=int, help="how often each command is timed")
    given = parser.parse_args()
    names = []
    for start in given.rows:
        found = [start] if start in ROWS else [n for n in ROWS if start == "all" or n.startswith(start)]
        names += found or parser.error(f"there is no row '{start}'")
    return given, names or [name for name in ROWS if name != "billion"]


def warm_up(bench):
    """Untimed runs, which compile the loops."""
    study = {"corpus": {"path": bench.made("warm", lambda path: Writer().files(path, 100, 2000))}}
    for of_release in {False, bool(bench.release)}:
        bench.study(study, of_release=of_release).run()


def main():
    given, names = options()
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            given.ungdc, given.release, given.inputs, Path(scratch, "row"), given.scale, given.turns
        )
        warm_up(bench)
        heading("Row", "Work", "wordtide", "Beside it", "Ratio", "Target", "")
        for name in names:
            try:
                for cells in ROWS[name](bench):
                    row(name, *cells)
            except Lacking as lack:
                row(name, f"Not measured: {lack}", *[""] * 5)
            except (Exception, SystemExit) as error:  # the other rows are still worth their minutes
                row(name, "**Failed**", *[""] * 5)
                bench.notes.append(f"{name} failed: {error!r}")
                failures += 1
            shutil.rmtree(bench.scratch, ignore_errors=True)
    print("", *bench.notes, sep="\n")
    sys.exit(failures)


if __name__ == "__main__":
    main()
