import json
import math
import os
import random
import shutil
import subprocess
import sys
import tarfile
from importlib import import_module
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

import wordtide
from wordtide import layout
from wordtide.config.load import load_config
from wordtide.files.output import read_json
from wordtide.pipeline.output_folder import sweep
from wordtide.pipeline.perform import perform
from wordtide.pipeline.planning import make_plan

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("WORDTIDE_DATA", ROOT.parent / "shared" / "data"))
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """As in a run. Idle threads spin, and would take the cores from the other tests."""
    import_module("scipy.linalg")  # it brings a BLAS of its own
    with threadpool_limits(1):
        yield


def reference(path):
    if not path.exists():
        pytest.skip(f"the reference data {path.name} is absent; set WORDTIDE_DATA to its folder")
    return path


@pytest.fixture(scope="session")
def real_table():
    """real_table("dative.csv") is that table's path."""
    return lambda name: reference(DATA / "tables" / name)


@pytest.fixture(scope="session")
def real_corpus():
    """real_corpus("embryo") is that corpus's folder, unpacked once into .cache."""

    def unpack(name):
        archive, cache = reference(DATA / "corpora" / f"{name}.tar.xz"), ROOT / ".cache" / "corpora"
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"):
            if not (cache / f"{name}.done").exists():
                with tarfile.open(archive) as tar:
                    tar.extractall(cache, filter="data")
                (cache / f"{name}.done").touch()
        return cache / name

    return unpack


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


class Workspace:
    """A folder to write a study in. Paths in its config are relative to it."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results"

    def write(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def perform(self, config, *steps):
        """Runs these steps (by default, all) and those they need in this process, without Snakemake."""
        self.write({"study.yaml": config if isinstance(config, str) else json.dumps(config)})
        plan = make_plan(load_config("study.yaml"), "study.yaml")
        sweep(plan)
        plan.save()
        self.notes = [note for task in plan.pending(steps or ["all"]) for note in perform(plan, task, 1)]
        return wordtide.load(plan.output)

    def count(self, texts, **settings):
        """Each token's count in these texts, which are given by file name or, for one text, alone."""
        texts = {"2000.txt": texts} if isinstance(texts, str | bytes) else texts
        self.write({f"texts/{name}": text for name, text in texts.items()})
        study = self.perform({"corpus": {"path": "texts"}, "tokens": settings}, "counts")
        return study.frequencies.groupby("token")["count"].sum().to_dict()

    def command(self, *arguments, program="wordtide", ok=True):
        done = subprocess.run(
            [sys.executable, "-m", program, *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        said = done.stdout + done.stderr
        assert "Traceback" not in said, said
        assert (done.returncode == 0) == ok, said
        return said


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Workspace(tmp_path)


@pytest.fixture
def said(workspace):
    """said(task) is the findings that a task saved, each with its verdict and text."""
    return lambda task: [
        finding
        for section in read_json(workspace.results / layout.sections(task))
        for finding in section["findings"]
    ]


@pytest.fixture
def undrawn(monkeypatch):
    """Runs in this process write their figures' data but blank pictures, which saves most of their time."""
    monkeypatch.setattr("wordtide.pipeline.publish.as_figure", lambda *_: None)
    monkeypatch.setattr("wordtide.pipeline.publish.as_bytes", lambda *_: b"<svg/>")


@pytest.fixture(scope="session")
def drifting_texts():
    """Forty dated texts by ten authors, in which `shall` gives way to `will` and `steam` fades."""
    draw = random.Random(0)
    nouns = [
        f"{a}{b}" for a in ("gar", "har", "mar", "wel", "tor") for b in ("den", "bor", "ket", "ton", "ly")
    ]
    texts = {}
    for step in range(40):
        sentences = []
        for _ in range(60):
            verb = "will" if draw.random() < 1 / (1 + math.exp(-(step - 20) / 5)) else "shall"
            power = "steam" if draw.random() > step / 40 else "oil"
            words = [draw.choice(["We", "They"]), verb, "move the", draw.choice(nouns), "by", power, "to the"]
            sentences.append(" ".join([*words, draw.choice(nouns)]) + ".")
        texts[f"texts/{'abcdefghij'[step % 10]}_{1900 + step}.txt"] = " ".join(sentences)
    return texts


@pytest.fixture
def small_study(workspace, drifting_texts):
    """The settings of a study with a bit of everything, whose files are in the workspace."""
    table = "year,old,new\n1900,18,2\n1910,12,8\n1920,6,14\n1930,1,19\n"
    workspace.write(drifting_texts | {"stop.txt": "the\n", "table.csv": table})
    return {
        "corpus": {"path": "texts", "fields": "{author}_{year}.txt"},
        "tokens": {"stopwords": "stop.txt"},
        "trends": {"terms": ["by steam"], "permutations": 99},
        "variants": {
            "future": {"forms": ["shall", "will"]},
            "table": {"table": "table.csv", "time": "year", "counts": ["old", "new"]},
        },
    }


@pytest.fixture
def plain_study(small_study):
    """The same without discoveries, which take half the time of an undrawn run."""
    return small_study | {"discoveries": False}


@pytest.fixture(scope="session")
def tables_in():
    """tables_in(folder) is the bytes of each result table there."""

    def read(folder):
        paths = [path for path in folder.rglob("*") if path.suffix in (".csv", ".parquet")]
        named = {path.relative_to(folder).as_posix(): path for path in paths}
        return {name: path.read_bytes() for name, path in named.items() if not name.startswith(".")}

    return read
