"""Time and memory of a whole run as the corpus grows. Needs about 15 GB of disk.

python benchmarks/scale.py UNGDC_FOLDER
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from measure import WORDTIDE, heading, once, row
from synthetic import Writer, copies

import wordtide


def measure(name, corpus, make):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        make(folder / corpus)
        (folder / "study.yaml").write_text(json.dumps({"corpus": {"path": corpus}}))
        cost = once([WORDTIDE, "run", "study.yaml"], folder, memory=True)
        study = wordtide.load(folder / "results")
        tokens, types = study.periods.tokens.sum() / 1e6, len(study.table("counts/vocabulary"))
        report = (folder / "results/report.html").stat().st_size / 1e6
        row(
            name,
            f"{tokens:,.0f}",
            f"{types:,}",
            cost.seconds,
            100 * cost.seconds / tokens,
            f"{cost.megabytes:,.0f}",
            report,
        )


def main(ungdc):
    if shutil.disk_usage(tempfile.gettempdir()).free < 15e9:
        sys.exit("The scale benchmark needs 15 GB free in the temporary folder.")
    heading("Corpus", "Million tokens", "Types", "Seconds", "Seconds per 100 M", "Peak MB", "Report MB")
    for times in (1, 10):
        measure(f"UN speeches × {times}", "texts", lambda path, times=times: copies(ungdc, path, times))
    for documents in (20_000, 200_000):
        measure(
            f"{documents:,} made-up files", "texts", lambda path, n=documents: Writer().files(path, n, 5000)
        )
        measure("The same as one CSV", "texts.csv", lambda path, n=documents: Writer().table(path, n, 5000))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
