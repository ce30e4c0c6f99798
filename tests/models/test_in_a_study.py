"""Models among the other steps: on a set's hits, in the report, and in an archive."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from wordtide import UserError
from wordtide.archive.pack import pack
from wordtide.archive.reproduce import reproduce


def test_models_reach_the_report_and_an_archive_with_only_their_columns(
    workspace, small_study, tokens, undrawn
):
    workspace.write({"tokens.csv": tokens[:300].assign(remark="quagga").to_csv(index=False)})
    models = {
        "hits": {"variants": "future", "formula": "s(time) + (1 | author)"},
        "own": {"table": "tokens.csv", "outcome": "y", "formula": "year + genre"},
    }
    study = workspace.perform(small_study | {"models": models, "discoveries": False})
    findings = pd.read_csv(workspace.results / "findings.csv").query("section == 'models'")
    assert "in 2,400 tokens, with random effects for author" in findings.text.iloc[0]
    assert set(findings.name) == set(models) and study.table("models/own/random").empty
    curve = pd.read_csv(workspace.results / "models/hits/figures/time.csv").dropna(subset="fitted")
    assert curve.fitted.iloc[[0, 30, -1]].tolist() == pytest.approx([0.02, 0.5, 0.98], abs=0.06)

    pack("study.yaml", Path("study.zip"), False)
    with zipfile.ZipFile("study.zip") as archive:
        (held,) = [name for name in archive.namelist() if name.endswith("inputs/models/own/table.csv")]
        assert set(pd.read_csv(archive.open(held))) == {"y", "year", "genre"}
    assert reproduce(Path("study.zip"), None).differences == []


def test_a_faulty_formula_stops_the_study_before_any_work(workspace, small_study):
    for source, formula, fault in [
        ({"variants": "future"}, "time + (1 | author", "never closed"),
        ({"table": "table.csv", "counts": ["old", "new"]}, "yaer", "Did you mean 'year'"),
    ]:
        with pytest.raises(UserError, match=f"models.mine.formula: .*{fault}"):
            workspace.perform(small_study | {"models": {"mine": source | {"formula": formula}}})
    assert not workspace.results.exists()


def test_without_their_library_random_effects_get_its_install_command(workspace, small_study, monkeypatch):
    monkeypatch.setattr("wordtide.analyses.choice_tasks.find_spec", lambda name: None)
    for key, entry in (("models", {"formula": "(1 | author)"}), ("grammars", {"speaker": "author"})):
        with pytest.raises(UserError, match="pip install glmm"):
            workspace.perform(small_study | {key: {"mine": {"variants": "future", **entry}}})
    assert not workspace.results.exists()
