"""Changes to wordtide itself, made in a copy of the checkout."""

import json
import re
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from wordtide.config.declarations import Task, analyses
from wordtide.config.load import load_config
from wordtide.pipeline import versions
from wordtide.pipeline.planning import make_plan

ROOT = Path(__file__).parents[2]


@pytest.fixture
def checkout(workspace):
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(ROOT / name, workspace.folder / "checkout" / name)
    return workspace.folder / "checkout"


def test_an_analysis_is_one_folder_and_one_rule(workspace, checkout, monkeypatch):
    added = re.findall(r"```\w+\n# (\S+)\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)
    assert len(added) == 3
    workspace.write({checkout / name: code for name, code in added})
    workspace.write({checkout / "src/wordtide/analyses/lengths/__init__.py": ""})
    workspace.write({"t/1900.txt": "a b c", "t/1901.txt": "a", "t/1902.txt": "a b"})
    workspace.write({"study.yaml": "corpus: {path: t}\nlengths: {top: 2}\ndiscoveries: false"})
    monkeypatch.setenv("PYTHONPATH", str(checkout / "src"))
    workspace.command("archive", "study.yaml", "study.zip")
    assert "The longest document has 3 tokens." in Path("results/report.html").read_text()
    with zipfile.ZipFile("study.zip") as archive:
        assert archive.read("results/lengths/longest.csv").split() == [b"tokens", b"3", b"2"]
        assert b"The longest document has 3 tokens." in archive.read("results/report.html")

    def written():
        return {
            path.name: path.stat().st_mtime_ns for path in Path("results").rglob("*") if path.suffix == ".csv"
        }

    before = written()
    with (checkout / "src/wordtide/report/templates/report.css").open("a") as styles:
        styles.write("/* edited */")
    said = workspace.command("run", "study.yaml")
    assert said.splitlines()[:-1] == ["Writing the report ..."]
    assert "/* edited */" in Path("results/report.html").read_text()
    assert {name for name, _ in written().items() - before.items()} == {"findings.csv"}


@pytest.fixture
def changed_by(workspace, small_study, checkout, monkeypatch):
    """changed_by(edit) is the steps whose keys the edit changes."""

    def forget():
        for function in vars(versions).values():
            getattr(function, "cache_clear", lambda: None)()

    def keys():
        forget()
        return make_plan(load_config("study.yaml"), "study.yaml").keys.items()

    def changed(edit):
        before = keys()
        edit()
        return {task.partition("/")[0] for task, _ in keys() - before} - {"report", "provenance"}

    workspace.write({"study.yaml": json.dumps(small_study)})
    monkeypatch.setattr(versions, "PACKAGE", checkout / "src/wordtide")
    monkeypatch.setattr(versions, "JOB", checkout / "src/wordtide/job.py")
    yield changed
    forget()


def test_an_edit_reruns_the_steps_that_use_that_code(changed_by, checkout):
    def editing(name):
        with (checkout / "src/wordtide" / name).open("r+") as file:
            file.write(file.read() + "\n")

    assert changed_by(lambda: editing("cli.py")) == set()
    assert changed_by(lambda: editing("analyses/variants/fit_task.py")) == {"variants"}
    drawing = {"overview", "trends", "variants", "replacements", "usage", "phrases", "collocates"}
    assert changed_by(lambda: editing("figures/render.py")) == drawing
    assert {"read", "counts", "scan"} <= changed_by(lambda: editing("corpus/readers/pdf.py"))
    searching = changed_by(lambda: editing("corpus/queries/search.py"))
    assert {"hits", "terms"} <= searching and "read" not in searching


@pytest.mark.parametrize(
    ("library", "reads"),
    [("python_calamine", 1), ("unidic_lite", 1), ("chardet", 1), ("llvmlite", 1), ("matplotlib", 0)],
)
def test_an_upgrade_reruns_the_steps_that_use_that_library(
    workspace, changed_by, monkeypatch, library, reads
):
    workspace.write({f"site/{library}-99.dist-info/METADATA": f"Name: {library}\nVersion: 99\n"})
    changed = changed_by(lambda: monkeypatch.syspath_prepend(workspace.folder / "site"))
    assert "trends" in changed
    assert ("read" in changed) == reads


def test_a_mistyped_need_is_an_error(workspace, small_study, monkeypatch):
    mistyped = replace(analyses()["grammars"], tasks=lambda config: [Task("mine", "", needs=["count"])])
    monkeypatch.setitem(analyses(), "grammars", mistyped)
    with pytest.raises(LookupError, match="Did you mean 'counts'"):
        workspace.perform(small_study)
