import io
import json
import re
import shutil
import zipfile
from hashlib import sha256
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

from wordtide import UserError
from wordtide.archive.compare import differences, read_result
from wordtide.archive.pack import pack
from wordtide.archive.reproduce import reproduce

ABSTRACT = "a secret sentence of the abstract"


@pytest.fixture
def packed(workspace, small_study, drifting_texts, tmp_path_factory, monkeypatch):
    """Both kinds of archive, and the corpus, in an empty folder, with the original study gone."""
    rows = [f"{Path(name).name},{ABSTRACT} {name},{'xy'[at % 2]}" for at, name in enumerate(drifting_texts)]
    workspace.write({"texts/cover.jpg": "not a document"})
    workspace.write({"meta.csv": "\n".join(["file,abstract,genre", *rows])})
    small_study["corpus"] |= {
        "path": str(workspace.folder / "texts"),
        "metadata": str(workspace.folder / "meta.csv"),
    }
    small_study["corpus"]["id"] = "file"
    workspace.perform(small_study, "hits")
    Path("coded.csv").write_text(
        Path("results/variants/future/hits.csv").read_text().replace('"yes"', '"no"', 3)
    )
    small_study["variants"]["future"]["coded"] = "coded.csv"
    small_study["grammars"] = {"g": {"variants": "future", "perturbers": ["genre"]}}
    workspace.perform(small_study)
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    for name, include_corpus in [("plain", False), ("again", False), ("whole", True)]:
        pack("study.yaml", elsewhere / f"{name}.zip", include_corpus)
    shutil.move("texts", elsewhere / "my copy")
    monkeypatch.chdir(elsewhere)
    shutil.rmtree(workspace.folder)
    return elsewhere


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def outcome(path, corpus=None):
    for folder in ("archived", "reproduced"):
        shutil.rmtree(folder, ignore_errors=True)
    return reproduce(Path(path), corpus)


def rewritten(changes, cover_up=False):
    files = members("plain.zip") | changes
    if cover_up:
        manifest = json.loads(files["manifest.json"])
        manifest["sha256"] |= {name: sha256(data).hexdigest() for name, data in changes.items()}
        files["manifest.json"] = json.dumps(manifest).encode()
    with zipfile.ZipFile("altered.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return "altered.zip"


def test_an_archive_is_deterministic_private_and_reproduces(packed, workspace, drifting_texts, undrawn):
    # The archives were made before `undrawn` took effect, so their figures are searched too.
    assert Path("plain.zip").read_bytes() == Path("again.zip").read_bytes()
    phrases = [ABSTRACT, str(workspace.folder), "move the", "by steam to"]
    for name, data in members("plain.zip").items():
        text = (
            pd.read_parquet(io.BytesIO(data)).to_csv()
            if name.endswith(".parquet")
            else data.decode("latin-1")
        )
        assert not [phrase for phrase in phrases if phrase in text], name
    assert members("whole.zip")["corpus/texts/a_1900.txt"].decode() == drifting_texts["texts/a_1900.txt"]
    graph = json.loads(members("plain.zip")["ro-crate-metadata.json"])["@graph"]
    assert {"@id": "results/trends/trends.csv"} in graph[1]["hasPart"]
    assert (
        graph[2]["url"] == "README.md#the-software"
        and b"## The software" in members("plain.zip")["README.md"]
    )

    plain = outcome("plain.zip")
    assert plain.differences == [] and re.search(
        "needs the corpus.*variants/future/hits.csv", plain.summary()
    )
    assert outcome("whole.zip").differences == []
    Path("my copy/cover.jpg").rename("my copy/back.jpg")
    Path("my copy/a_1900.txt").write_text("We will.")
    found = outcome("plain.zip", ["my copy"]).differences
    assert "corpus files that are changed, new or missing: a_1900.txt" in found
    assert any(line.startswith("corpus/skipped.csv: id differs") for line in found)


def test_tampering_is_named(undrawn, packed):
    name = "results/counts/frequencies.parquet"
    frequencies = pd.read_parquet(io.BytesIO(members("plain.zip")[name]))
    frequencies.loc[5, "count"] += 1
    altered = {name: frequencies.to_parquet()}
    assert f"{name}: changed since the archive was made" in outcome(rewritten(altered)).differences
    [difference] = outcome(rewritten(altered, cover_up=True)).differences
    assert difference.startswith("counts/frequencies.parquet: count differs in 1 row")

    name = "results/counts/by_document.arrow"
    table = pa.ipc.open_file(members("plain.zip")[name]).read_all()
    rows = table.to_pydict()
    rows["counts"][0][0] += 1
    sink = io.BytesIO()
    with pa.ipc.new_file(sink, table.schema) as writer:
        writer.write_table(pa.table(rows, table.schema))
    assert any(
        "trends.csv: count" in d
        for d in outcome(rewritten({name: sink.getvalue()}, cover_up=True)).differences
    )

    later = json.dumps({"format": 99, "sha256": {}}).encode()
    for changes, message in [
        ({"../escaped.txt": b"x"}, "outside"),
        ({"study.yaml": b"variants: {v: {table: ../t.csv, time: y, counts: [a, b]}}"}, "outside"),
        ({"manifest.json": later}, "Upgrade wordtide"),
    ]:
        with pytest.raises(UserError, match=message):
            outcome(rewritten(changes, cover_up="study.yaml" in changes))
    assert not Path("escaped.txt").exists()


def test_a_file_that_is_not_an_archive_is_neither_replaced_nor_read(workspace):
    workspace.write({"thesis.zip": "mine"})
    with pytest.raises(UserError, match="not a wordtide archive"):
        pack("study.yaml", Path("thesis.zip"), False)
    assert "not a zip file" in workspace.command("reproduce", "thesis.zip", ok=False)


@pytest.mark.parametrize(
    ("old", "new", "agree"),
    [
        ("5.1347345600083064e+26", "5.134734560006774e+26", True),
        ("5e+26", "6e+26", False),
        ("2000000000000", "2000000000001", False),
    ],
)
def test_counts_are_compared_exactly_and_vast_estimates_are_not(tmp_path, old, new, agree):
    for name, value in (("old.csv", old), ("new.csv", new)):
        (tmp_path / name).write_text(f"token,value\nboo,{value}\n")
    assert (differences(read_result(tmp_path / "old.csv"), read_result(tmp_path / "new.csv")) == []) == agree
