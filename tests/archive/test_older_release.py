"""What wordtide 0.2.0 made of twelve short texts: results, a coded file, and an archive of each kind.

The zips were stored again without compression, so that they pack small, and one private file lost a path.
"""

import tarfile
from pathlib import Path

import pandas as pd
import pytest

import wordtide
from wordtide.archive.reproduce import reproduce

MADE = Path(__file__).parent / "made_by_0.2.0.tar.xz"


@pytest.fixture(autouse=True)
def old(workspace, undrawn):
    with tarfile.open(MADE) as made:
        made.extractall(workspace.folder, filter="data")


def test_its_results_open_and_its_config_reruns_in_their_folder(workspace):
    study = wordtide.load("results")
    before = {name: study.table(name) for name in study.tables}
    assert {"trends/trends", "variants/counted/shares", "grammars/person/weights"} <= set(before)
    assert len(study.documents) == 12

    study = workspace.perform(Path("study.yaml").read_text())
    assert not list(workspace.results.rglob("*.edited*"))
    for name, table in before.items():
        assert set(table) <= set(study.table(name)), name
    hits = study.table("variants/future/hits")
    assert hits["keep"].tolist() == pd.read_csv("coded.csv")["keep"].tolist()
    assert hits["keep"].eq("no").sum() == 18
    for name in ("variants/future/shares", "variants/counted/shares"):
        pd.testing.assert_series_equal(study.table(name)["count"], before[name]["count"])


@pytest.mark.parametrize("name", ["plain.zip", "whole.zip"])
def test_its_archives_are_recomputed(name):
    outcome = reproduce(Path(name), None)
    assert not [line for line in outcome.differences if "recomputed from" in line or "not recomputed" in line]
    for table in ("variants/future/shares.csv", "variants/counted/shares.csv"):
        then, now = (pd.read_csv(Path(folder, table)) for folder in ("archived/results", "reproduced"))
        assert now["count"].tolist() == then["count"].tolist()
    assert Path("reproduced/grammars/person/weights.csv").exists()
    said = outcome.summary()
    assert "The versions differ: the archive was made by wordtide 0.2.0" in said
    assert 'pip install "git+file://$PWD@0743074"' in said
    assert "DIFFERS  trends/trends.csv: p differs" in said
