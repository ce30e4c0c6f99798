import json
import os
import shutil
from pathlib import Path

import pytest

from wordtide.config.declarations import analyses
from wordtide.config.load import load_config
from wordtide.pipeline.ledger import Ledger

pytestmark = pytest.mark.usefixtures("undrawn")

ALWAYS = {"report", "provenance"}
TRENDS = {"scan", "trends"}
COUNTS = {"counts", "kinds", "repeat_counts", "terms", "overview", *TRENDS}
HITS = {"hits/future", "variants/future"}
DATES = {"catalogue", "repeats", *COUNTS, *HITS}
TEXTS = {"read/0", "checksums", *DATES}


def edit_keeping_the_time(path, old, new):
    status = os.stat(path)
    Path(path).write_text(Path(path).read_text().replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


CHANGES = {
    "terms": (lambda c: c["trends"].update(terms=["by oil"]), {"terms", "trends"}),
    "seed": (lambda c: c.update(seed=1), TRENDS),
    "cluster": (lambda c: c["corpus"].update(cluster="author"), TRENDS | HITS),
    "forms swapped": (lambda c: c["variants"]["future"].update(forms=["will", "shall"]), HITS),
    "bins": (lambda c: c["time"].update(bin=2), DATES),
    "filter": (lambda c: c["tokens"].update(min_length=3), COUNTS),
    "stop list": (lambda c: edit_keeping_the_time("stop.txt", "the", "oil"), {*COUNTS, "checksums"}),
    "table": (lambda c: edit_keeping_the_time("table.csv", "18", "17"), {"variants/table", "checksums"}),
    "set removed": (lambda c: c["variants"].pop("table"), {"checksums"}),
    "text edited": (lambda c: edit_keeping_the_time("texts/a_1900.txt", "steam", "water"), TEXTS),
    "text added": (lambda c: Path("texts/z_1941.txt").write_text("We will move by wind."), TEXTS),
    "text removed": (lambda c: os.remove("texts/b_1901.txt"), TEXTS),
    "tokeniser": (lambda c: c["tokens"].update(tokenizer="wordpunct"), TEXTS),
    "result deleted": (lambda c: os.remove("results/variants/future/shares.csv"), {"variants/future"}),
}
# Snakemake runs what the plan finds pending. It is started for one change of each kind that it cannot see itself.
BY_COMMAND = {"terms", "table", "set removed", "text edited", "result deleted"}


def stamp_times(workspace):
    return {
        each.task: (workspace.results / each.stamp).stat().st_mtime_ns
        for each in Ledger.all(workspace.results)
    }


def reran(workspace, config, by_command=True):
    """The tasks that this config runs again, but for the discoveries', which are held only to their tables."""
    before = stamp_times(workspace)
    if by_command:
        workspace.write({"study.yaml": json.dumps(config)})
        workspace.command("run", "study.yaml")
    else:
        workspace.perform(config)
    discoveries = {task.id for task in analyses()["discoveries"].tasks(load_config("study.yaml"))}
    return {task for task, time in stamp_times(workspace).items() if time != before.get(task)} - discoveries


@pytest.mark.parametrize("half", [0, 1])
def test_each_change_reruns_what_depends_on_it_and_matches_a_clean_run(
    workspace, small_study, tables_in, half
):
    config = small_study | {"time": {}}
    workspace.perform(config)
    shutil.rmtree(".snakemake", ignore_errors=True)
    assert reran(workspace, config) == set()
    for name in list(CHANGES)[half::2]:
        change, expected = CHANGES[name]
        change(config)
        assert reran(workspace, config, name in BY_COMMAND) == expected | ALWAYS, name
        workspace.perform(config | {"output": "clean"})
        assert tables_in(workspace.results) == tables_in(Path("clean")), name
        shutil.rmtree("clean")
    assert (workspace.results / "variants/table").exists() == ("table" in config["variants"])


def test_a_few_new_documents_leave_most_of_the_cache_alone(workspace):
    workspace.write({f"t/{number}_1900.txt": f"word{number} " * 2000 for number in range(400)})
    workspace.perform({"corpus": {"path": "t"}}, "counts")
    before = {path: path.stat().st_mtime_ns for path in workspace.results.rglob("*.batch")}
    workspace.write({"t/17a_1901.txt": "new", "t/93a_1901.txt": "newer"})
    assert len(workspace.perform({"corpus": {"path": "t"}}, "counts").documents) == 402
    kept = [path for path, time in before.items() if path.exists() and path.stat().st_mtime_ns == time]
    assert len(before) > 10
    assert len(kept) >= len(before) - 3
