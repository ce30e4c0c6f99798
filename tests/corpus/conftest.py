import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from snakemake.utils import update_config

from wordtide.config.corpus import CorpusSettings, TimeSettings
from wordtide.corpus.catalogue import catalogue
from wordtide.corpus.checks import check_settings
from wordtide.corpus.finding.sources import find_sources
from wordtide.corpus.model import DocumentColumns, Records, Skipped
from wordtide.corpus.read import ReadOptions, read_sources
from wordtide.starter.init import propose


@pytest.fixture
def write(tmp_path, monkeypatch):
    """write({"a/b.txt": "text"}) makes files under the folder `texts`, in a new working directory."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            path = tmp_path / "texts" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture
def load(write):
    """Writes files, and reads and dates them as a study with these corpus settings would."""

    def load(files, time=None, **settings):
        write(files)
        corpus, time = CorpusSettings(**{"path": "texts", **settings}), TimeSettings(**time or {})
        check_settings(corpus, time)
        inventory = find_sources(corpus, lambda path: False)
        found = list(read_sources(inventory.sources, ReadOptions.of(corpus, inventory.format)))
        blocks = [item for item in found if isinstance(item, DocumentColumns)]
        records = Records.joined([block.records for block in blocks])
        read = [content for block in blocks for content in block.contents]
        skipped = inventory.skipped + [item for item in found if isinstance(item, Skipped)]
        result = catalogue(records, skipped, corpus, time)
        documents, contents = result.documents, [read[row] for row in result.rows]
        return SimpleNamespace(
            format=inventory.format,
            documents=documents,
            dates=dict(zip(documents.id, documents.date, strict=True)),
            periods=[documents.periods.label[period] for period in documents.period],
            contents=contents,
            words=[item.split() if isinstance(item, str) else item.forms for item in contents],
            skipped=dict(result.skipped),
            notes=" ".join(result.notes),
        )

    return load


@pytest.fixture
def case(workspace):
    """case("alto", tokens={"reduce": "lemma"}) runs `init` on a folder of tests/cases, and counts its study.

    The settings are laid over those that `init` proposes. With no name, the workspace's folder `texts` is used.
    """

    def run(name=None, steps=("counts",), **settings):
        if name:
            shutil.copytree(Path(__file__).parents[1] / "cases" / name, "texts", dirs_exist_ok=True)
        proposal = propose("texts")
        assert "FILL THIS IN" not in proposal.config or settings, proposal.summary
        update_config(config := yaml.safe_load(proposal.config), settings)
        study = workspace.perform(config, *steps)
        return SimpleNamespace(
            study=study,
            proposal=proposal,
            notes=" ".join(workspace.notes),
            counts=study.frequencies.groupby("token")["count"].sum().to_dict(),
            dates=dict(zip(study.documents["id"], study.documents["date"], strict=True)),
            sizes=study.documents["tokens"].tolist(),
        )

    return run
