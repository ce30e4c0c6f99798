import os
import tarfile
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("WORDTIDE_DATA", ROOT.parent / "shared" / "data"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
