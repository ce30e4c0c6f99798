"""What a ledger knows of its files, also while a run changes it."""

import os

import pytest

from wordtide.files.output import quick_checksum, sha256
from wordtide.pipeline.ledger import Ledger, version_of


def test_a_ledger_that_is_discarded_during_the_reading_is_passed_over(tmp_path):
    tasks = {"trends", "report"}
    for task in tasks:
        Ledger(task).replace_with(tmp_path, tmp_path, {}, "key", [])
    reading = Ledger.all(tmp_path)
    (other,) = tasks - {next(reading).task}
    Ledger.of(tmp_path, other).discard(tmp_path)
    assert list(reading) == []
    assert Ledger.of(tmp_path, other) == Ledger(other)


@pytest.mark.parametrize("checksum", [sha256, quick_checksum])
def test_a_file_with_another_time_is_judged_by_its_content(tmp_path, checksum):
    path = tmp_path / "result"
    path.write_text("one")
    ledger = Ledger("counts", files={"result": version_of(path, checksum(path))})
    for text in ("one", "two"):
        path.write_text(text)
        os.utime(path, (0, 0))
        assert ledger.is_intact(tmp_path) == (text == "one")
