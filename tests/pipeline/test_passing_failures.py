import errno
import json
import os
from pathlib import Path

import pytest

from wordtide import UserError
from wordtide.config.load import load_config
from wordtide.corpus.finding import archives
from wordtide.pipeline.perform import perform
from wordtide.pipeline.planning import make_plan

CONFIG = {"corpus": {"path": "t"}, "tokens": {"stopwords": "stop.txt"}}


@pytest.fixture
def plan(workspace):
    workspace.write({"t/a/1900.txt": "one the", "t/b/1901.txt": "two", "other/1901.txt": "another text"})
    workspace.write({"stop.txt": "the", "study.yaml": json.dumps(CONFIG)})
    plan = make_plan(load_config("study.yaml"), "study.yaml")
    plan.save()
    return plan


def count(plan):
    for task in plan.pending(["counts"]):
        perform(plan, task, 1)


def tokens(workspace):
    return workspace.perform(CONFIG, "counts").frequencies.token.tolist()


def test_a_folder_that_is_away_during_a_run_is_read_when_it_is_back(workspace, plan):
    os.rename("t/b", "away")
    with pytest.raises(UserError, match=r"1901\.txt: No such file"):
        count(plan)
    os.rename("away", "t/b")
    assert tokens(workspace) == ["one", "two"]


def test_a_folder_that_stood_in_for_another_is_not_taken_for_it(workspace, plan):
    os.rename("t/b", "away")
    os.rename("other", "t/b")
    with pytest.raises(UserError, match="changed during the run"):
        count(plan)
    os.rename("t/b", "other")
    os.rename("away", "t/b")
    assert tokens(workspace) == ["one", "two"]


@pytest.mark.parametrize("number", [errno.EIO, errno.EACCES, errno.EMFILE, errno.ESTALE])
def test_a_failure_of_the_system_is_not_taken_for_damage(workspace, plan, monkeypatch, number):
    def failing(*_, **__):
        raise OSError(number, os.strerror(number))

    with monkeypatch.context() as patch, pytest.raises(UserError, match=os.strerror(number)):
        patch.setattr(archives, "open", failing, raising=False)
        count(plan)
    assert tokens(workspace) == ["one", "two"]


def test_a_forbidden_file_is_skipped_only_while_it_is_forbidden(workspace, plan, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, _: not str(path).endswith("1901.txt"))
        assert "Permission denied" in workspace.perform(CONFIG, "counts").table("corpus/skipped").reason[0]
    assert tokens(workspace) == ["one", "two"]


def test_a_list_that_is_edited_during_a_run_and_restored_leaves_no_trace(workspace, plan):
    Path("stop.txt").write_text("one")
    with pytest.raises(UserError, match=r"stop\.txt changed during the run"):
        count(plan)
    Path("stop.txt").write_text("the")
    assert tokens(workspace) == ["one", "two"]
