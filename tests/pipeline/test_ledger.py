"""Ledgers are read, as by the workbench, while a run changes them."""

from wordtide.pipeline.ledger import Ledger


def test_a_ledger_that_is_discarded_during_the_reading_is_passed_over(tmp_path):
    tasks = {"trends", "report"}
    for task in tasks:
        Ledger(task).replace_with(tmp_path, tmp_path, {}, "key", [])
    reading = Ledger.all(tmp_path)
    (other,) = tasks - {next(reading).task}
    Ledger.of(tmp_path, other).discard(tmp_path)
    assert list(reading) == []
    assert Ledger.of(tmp_path, other) == Ledger(other)
