import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from wordtide import UserError, load
from wordtide.archive.pack import pack
from wordtide.pipeline import publish

pytestmark = pytest.mark.usefixtures("undrawn")

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("stage", "how", "kill"),
    [
        ("Reading", signal.SIGKILL, os.killpg),
        ("Counted", signal.SIGKILL, os.kill),
        ("Fitting", signal.SIGINT, os.killpg),
        ("Drawing", signal.SIGKILL, os.killpg),
    ],
)
def test_a_stopped_run_is_finished_by_the_same_command(workspace, plain_study, tables_in, stage, how, kill):
    del plain_study["variants"]["table"], plain_study["trends"]["terms"]
    workspace.perform(plain_study | {"output": "clean"})
    workspace.write({"study.yaml": json.dumps(plain_study)})
    clean = tables_in(Path("clean"))
    command = [sys.executable, "-m", "wordtide", "run", "study.yaml"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        assert any(stage in line for line in run.stderr)
        kill(run.pid, how)
        assert "Traceback" not in run.stderr.read()
    assert run.returncode != 0
    assert tables_in(workspace.results).items() <= clean.items()
    workspace.command("run", "study.yaml")
    assert tables_in(workspace.results) == clean


def test_a_full_disk_leaves_the_earlier_results_whole(workspace, plain_study, tables_in, monkeypatch):
    workspace.perform(plain_study)
    before = tables_in(workspace.results)

    def full(path, table):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    plain_study["variants"]["table"]["counts"].reverse()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(publish, "write_csv", full)
        workspace.perform(plain_study)
    assert tables_in(workspace.results) == before
    with pytest.raises(UserError, match="out of date"):
        load("study.yaml").table("variants/table/shares")
    assert workspace.perform(plain_study).table("variants/table/shares").form[0] == "new"


def test_results_inside_the_corpus_are_not_documents_and_harm_nothing(workspace, drifting_texts):
    files = drifting_texts | {"texts/trends/notes_1950.txt": "my notes"}
    workspace.write(files)
    config = {
        "output": "texts",
        "corpus": {"path": "texts"},
        "trends": {"permutations": 9},
        "discoveries": False,
    }
    workspace.perform(config)
    study = workspace.perform(config | {"seed": 1})
    assert (len(study.documents), len(study.table("corpus/skipped"))) == (41, 0)
    assert all(Path(name).read_text() == text for name, text in files.items())


@pytest.mark.parametrize("name", ["report.html", "counts/vocabulary.parquet"])
def test_a_file_of_the_users_is_never_overwritten(workspace, name):
    workspace.write({"t/1900.txt": "a", f"results/{name}": "mine", "study.yaml": "corpus: {path: t}"})
    assert f"{name} is in the way" in workspace.command("run", "study.yaml", ok=False)
    assert (workspace.results / name).read_text() == "mine"


def test_a_result_that_the_user_edited_is_kept(workspace, small_study):
    workspace.perform(small_study, "hits")
    hits = workspace.results / "variants/future/hits.csv"
    original = hits.read_text()
    hits.write_text(edited := original.replace('"yes"', '"no"', 1))
    workspace.perform(small_study, "hits")
    assert (hits.read_text(), hits.with_name("hits.edited.csv").read_text()) == (original, edited)


def test_two_studies_share_a_folder_but_not_an_output(workspace):
    workspace.write({"t/1900.txt": "a B", "one.yaml": "corpus: {path: t}"})
    workspace.write({"two.yaml": (two := "corpus: {path: t}\ntokens: {lowercase: no}\n")})
    workspace.command("run", "one.yaml", "counts")
    assert "holds the results of one.yaml" in workspace.command("run", "two.yaml", ok=False)
    workspace.write({"two.yaml": two + "output: other"})
    workspace.command("run", "two.yaml", "counts")
    assert [load(name).frequencies.token.tolist() for name in ("one.yaml", "two.yaml")] == [
        ["a", "b"],
        ["B", "a"],
    ]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("corpus: {path: t}\ntokens: {lowercas: no}", "Did you mean 'lowercase'?"),
        ("corpus: {path: t}\ntrends: {terms: ['(a']}", "trends.terms: The query '(a'"),
        ("corpus: {path: nowhere}", "no file or folder 'nowhere'"),
    ],
)
def test_a_mistake_is_named_before_any_work(workspace, config, message):
    workspace.write({"t/1900.txt": "a", "study.yaml": config})
    assert message in workspace.command("run", "study.yaml", ok=False)
    assert not workspace.results.exists()


def test_a_corpus_with_no_dates_stops_with_a_short_message(workspace):
    workspace.write({"t/a.txt": "a", "study.yaml": "corpus: {path: t}"})
    said = workspace.command("run", "study.yaml", ok=False)
    assert "no date" in said
    assert len(said.splitlines()) < 8


def test_snakemake_itself_runs_a_study_alone_on_one_core_or_two(workspace, small_study, tables_in):
    for name in ("workflow", "profiles", "config"):
        shutil.copytree(ROOT / name, name)
    shutil.copy(ROOT / "Snakefile", ".")
    config = "corpus: {path: texts}\ntrends: {min_count: 1, terms: [on, no, 007]}\n"
    config += "variants: {no: {forms: [shall, will]}}"
    workspace.write({"study.yaml": config})
    workspace.command("--configfile", "study.yaml", program="snakemake")
    workspace.command("run", "study.yaml", "--cores", "1", "--config", "output=one")
    assert tables_in(workspace.results) == tables_in(Path("one"))
    assert {"on", "no", "007"} <= set(load("results").trends.token)
    assert os.listdir("results/variants") == ["no"]


def test_the_workflow_is_a_snakemake_module(workspace):
    snakefile = """
import wordtide
module tide:
    snakefile: wordtide.snakefile()
    config: {"corpus": {"path": "t"}, "output": "tide"}
use rule * from tide as tide_*
rule mine:
    input: "tide/counts/periods.csv"
    output: "copy.csv"
    shell: "cp {input} {output}"
"""
    workspace.write({"t/1900.txt": "a b", "Snakefile": snakefile})
    workspace.command("copy.csv", "--cores", "1", program="snakemake")
    assert Path("copy.csv").read_text().split() == ["period,documents,tokens", '"1900",1,2']

    # Only a real run sets an edited result aside, and it does so before Snakemake would delete it.
    workspace.write({"tide/counts/periods.csv": "mine"})
    workspace.command("copy.csv", "--dag", program="snakemake")
    assert Path("tide/counts/periods.csv").read_text() == "mine"
    workspace.command("copy.csv", "--cores", "1", "--force-use-threads", program="snakemake")
    assert Path("tide/counts/periods.edited.csv").read_text() == "mine"
    assert Path("tide/counts/periods.csv").read_text() == Path("copy.csv").read_text()


def test_no_studys_results_or_archives_are_read_as_texts(workspace):
    workspace.write({"texts.csv": "year,text\n1900,We shall go\n1901,We will go"})
    config = {"corpus": {"path": ".", "text": "text"}, "variants": {"v": {"forms": ["shall", "will"]}}}
    workspace.perform(config)
    pack("study.yaml", Path("study.zip"), include_corpus=True)
    study = workspace.perform(config | {"output": "second"}, "counts")
    assert (len(study.documents), len(study.table("corpus/skipped"))) == (2, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("trend", "Did you mean 'trends'?"),
        ("--cores 0", "not '0'"),
        ("no/such.csv", "no/such.csv"),
        ("--config seed", "name=value"),
    ],
)
def test_a_mistyped_target_or_flag_is_named(workspace, arguments, message):
    workspace.write({"t/1900.txt": "a", "study.yaml": "corpus: {path: t}"})
    assert message in workspace.command("run", "study.yaml", *arguments.split(), ok=False)
