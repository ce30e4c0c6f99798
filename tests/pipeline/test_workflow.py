import json
import os
import threading
from pathlib import Path

import pytest

from wordtide.parallel import forked_map

pytestmark = pytest.mark.usefixtures("undrawn")


def test_a_dry_run_names_the_sets_and_their_files_and_touches_no_result(workspace, small_study, tables_in):
    workspace.perform(small_study, "hits", "variants")
    before = tables_in(workspace.results)
    small_study["variants"]["to come"] = small_study["variants"].pop("future")
    small_study["variants"]["table"]["counts"].reverse()
    workspace.write({"study.yaml": json.dumps(small_study)})
    said = workspace.command("run", "study.yaml", "variants", "-np")
    assert "wildcards: name=to come" in said
    assert "input: results/variants/to come/observations.parquet" in said
    assert "input: table.csv" in said
    assert "output: results/variants/table/shares.csv" in said
    assert "rule tokenise" not in said
    assert r"name: to come" in workspace.command("run", "study.yaml", "--dag")
    assert tables_in(workspace.results) == before


def test_a_file_as_the_target_is_brought_up_to_date_whatever_its_clock_said(workspace):
    workspace.write({"t/1900.txt": "a bb"})
    workspace.perform({"corpus": {"path": "t"}}, "counts")
    for path in workspace.results.rglob("*"):
        os.utime(path, (4e9, 4e9) if path.parent.name in ("done", "counts", "corpus") else None)
    os.utime("results/.wordtide/done/catalogue", (1e9, 1e9))
    os.utime("results/corpus/left_out.csv", (1e9, 1e9))
    workspace.write({"study.yaml": "corpus: {path: t}\ntokens: {min_length: 2}"})
    workspace.command("run", "study.yaml", "results/counts/periods.csv")
    assert Path("results/counts/periods.csv").read_text().split()[1] == '"1900",1,1'


def test_a_set_with_punctuation_in_its_name_runs_as_a_job_of_its_own_process(workspace):
    snakefile = """
import wordtide
module tide:
    snakefile: wordtide.snakefile()
    config: {"variants": {"isn't, or ain't": {"table": "t.csv", "time": "year", "counts": ["a", "b"]}}}
use rule * from tide as tide_*
"""
    workspace.write({"t.csv": "year,a,b\n1900,9,1\n1920,1,9\n", "Snakefile": snakefile})
    workspace.command("tide_variants", "--cores", "1", program="snakemake")
    assert Path("results/variants/isn't, or ain't/shares.csv").exists()


def test_a_process_that_has_threads_is_not_forked():
    done = threading.Event()
    threading.Thread(target=done.wait).start()
    try:
        assert set(forked_map(lambda _: os.getpid(), range(4), 2)) == {os.getpid()}
    finally:
        done.set()


def test_the_workers_have_no_thread_and_so_can_read_on_every_core(workspace):
    script = """
import multiprocessing, os, sys
from wordtide.parallel import forked_map
from wordtide.pipeline import workers

def work():
    forks = os.getpid() not in forked_map(lambda _: os.getpid(), range(4), 2)
    print("forked" if forks else "alone", "matplotlib" in sys.modules, flush=True)
if __name__ == "__main__":
    steps = ["pipeline.steps.read", "pipeline.steps.counts", "analyses.trends.rank_task", "pipeline.publish"]
    workers.start((f"wordtide.{step}" for step in [*steps, "analyses.variants.fit_task"]), "results")
    for _ in range(2):
        (process := multiprocessing.get_context("forkserver").Process(target=work)).start()
        process.join()
"""
    workspace.write({"script.py": script})
    # The first task, which reads, does not wait for the other tasks' libraries.
    assert workspace.command(program="script") == "forked False\nforked True\n"


def test_small_tasks_share_a_process_until_one_fails(workspace):
    script = """
import multiprocessing, pathlib
from wordtide.pipeline import workers

if __name__ == "__main__":
    workers.start([], pathlib.Path("results"))
    for task in ["hits/a", "hits/b", "hits/trees", "hits/a"]:
        before = set(multiprocessing.active_children())
        has_succeeded = workers.run(pathlib.Path("results"), task, 1, "log")
        is_new = bool(set(multiprocessing.active_children()) - before)
        print("failed" if not has_succeeded else "new" if is_new else "same")
"""
    workspace.write({"script.py": script, "t/2000.txt": "we shall go and you will stay"})
    sets = {"a": ["shall", "will"], "b": ["go", "stay"], "trees": ["tgrep: NP", "go"]}
    variants = {name: {"forms": forms} for name, forms in sets.items()}
    study = workspace.perform({"corpus": {"path": "t"}, "variants": variants}, "repeats")
    said = workspace.command(program="script")
    assert said.startswith("new\nsame\nfailed\nnew\n") and "has no trees" in said
    assert [study.table(f"variants/{name}/hits").match.tolist() for name in "ab"] == [sets["a"], sets["b"]]
