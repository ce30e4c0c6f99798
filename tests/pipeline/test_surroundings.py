"""The command, in the surroundings that people run it in."""

import os
from pathlib import Path

import matplotlib
import pandas as pd
import pytest

from wordtide import UserError
from wordtide.config.load import load_config
from wordtide.figures.render import as_bytes, as_figure
from wordtide.pipeline import launch
from wordtide.section import Chart


def test_a_run_with_no_home_and_a_notebooks_backend(workspace, monkeypatch):
    workspace.write({"home": "a file, in which no folder can be made"})
    workspace.write({"t.csv": "year,a,b\n1900,9,1\n1910,5,5\n1920,1,9\n"})
    workspace.write({"study.yaml": "variants: {v: {table: t.csv, time: year, counts: [a, b]}}"})
    for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "MPLCONFIGDIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(workspace.folder / "home"))
    monkeypatch.setenv("MPLBACKEND", "inline_of_another_python")
    said = workspace.command("run", "study.yaml", "--report-after-run", "--report=snakemake.html")
    assert "warn" not in said.lower()
    assert Path("results/report.html").exists() and Path("snakemake.html").exists()


def test_the_users_matplotlibrc_changes_no_figure():
    chart = Chart("c", "", pd.DataFrame({"x": [1]}), lambda figure: figure.subplots().set_title("a_b"))
    plain = as_bytes(as_figure(chart), "svg")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        assert as_bytes(as_figure(chart), "svg") == plain


def test_a_folder_that_cannot_be_written_to_is_named(workspace, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(UserError, match="cannot be written to"):
        launch.run_here("study.yaml", ["-n"])


@pytest.mark.parametrize("config", ["corpus: {path: t}", "corpus: {path: 't/*.txt'}"])
def test_a_corpus_beside_the_config_is_pointed_out(workspace, config):
    workspace.write({"proj/t/1900.txt": "a", "proj/study.yaml": config})
    with pytest.raises(UserError, match=r"beside the config.*cd proj"):
        load_config("proj/study.yaml")


def test_a_sites_settings_keep_the_time_limit_of_the_cluster_profile(workspace):
    given = ["--profile=slurm", "--executor", "local", "--default-resources", "slurm_account=a"]
    resources = launch._parsed("study.yaml", given)[1].default_resources
    assert (resources["runtime"].raw, resources["slurm_account"].raw) == (120, "a")
    assert launch._parsed("study.yaml", [*given, "runtime=5"])[1].default_resources["runtime"].raw == 5


def test_too_many_forms_are_refused_before_counting(workspace):
    workspace.write({"t/1900.txt": "a"})
    with pytest.raises(UserError, match="21 forms"):
        workspace.perform(
            {"corpus": {"path": "t"}, "variants": {"v": {"forms": list("abcdefghijklmnopqrstu")}}}
        )
    assert not workspace.results.exists()
