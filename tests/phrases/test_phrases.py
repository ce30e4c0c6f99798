import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.calibration.phrases import false_alarms, families
from wordtide.config.load import load_config
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.phrases import choice
from wordtide.corpus.phrases.runs import frequent_runs
from wordtide.corpus.phrases.text import BREAK, HYPHEN, sample
from wordtide.pipeline.planning import make_plan


@given(st.lists(st.sampled_from([BREAK, HYPHEN, 0, 0, 0, 1, 1, 2]), max_size=80), st.integers(1, 3))
def test_frequent_runs_are_those_that_counting_all_would_find(words, least):
    text = np.array([BREAK, *words, BREAK], np.int32)
    for length, runs in list(enumerate(frequent_runs(text, np.ones(3, bool), least, 4), 1))[1:]:
        every = Counter(tuple(words[at : at + length]) for at in range(len(words) - length + 1))
        found = {
            tuple(text[at : at + length]): count for at, count in zip(runs.place, runs.uses, strict=True)
        }
        assert found == {run: count for run, count in every.items() if count >= least and min(run) >= 0}


@pytest.mark.parametrize("most_in_sample", [choice.SAMPLE, 12_000])
def test_a_phrase_is_listed_once_and_whole(workspace, settings, speeches, monkeypatch, most_in_sample):
    monkeypatch.setattr(choice, "SAMPLE", most_in_sample)
    table = workspace.perform(settings, "phrases").table("discoveries/phrases").set_index("token")
    assert table["verdict"][["climate change", "arms race"]].tolist() == ["rise", "fall"]
    assert table["count"]["climate change"] == sum(text.count("climate change") for text in speeches.values())
    assert [token for token in table.index if re.search("climate|change|mass|weapons", token)] == [
        "climate change",
        "weapons of mass destruction",
    ]
    # Function words, the end of a sentence, a comma, and half of a hyphenated word.
    assert not {"of the", "silver spoons", "salt pepper", "saharan africa"} & set(table.index)


def test_the_sample_does_not_depend_on_dates_or_names(workspace, speeches):
    found = []
    for folder, texts in (("a", list(speeches.values())), ("b", list(speeches.values())[::-1])):
        workspace.write({f"{folder}/{1900 + at}.txt": text for at, text in enumerate(texts)})
        workspace.perform({"corpus": {"path": folder}}, "repeat_counts")
        found.append(Counter(word for word in sample(Corpus(workspace.results), 3).tolist() if word >= 0))
    assert found[0] == found[1]
    assert 0.15 < found[0].total() / Corpus(workspace.results).counts.totals.sum() < 0.55


def test_marked_sentences_part_phrases_and_collocates(workspace, undrawn):
    def sentence(*forms):
        return (
            "".join(f"{at}\t{form}\t{form}\tNOUN\t_\t_\t0\troot\t_\t_\n" for at, form in enumerate(forms, 1))
            + "\n"
        )

    for year in (1900, 1910, 1920):
        texts = (
            sentence(f"a{year}{n}", "black", "tea") + sentence("cups", f"b{year}{n}", f"c{n}")
            for n in range(9)
        )
        workspace.write({f"texts/{year}.conllu": "".join(texts)})
    study = workspace.perform(
        {"corpus": {"path": "texts"}, "trends": {"terms": ["tea"]}}, "phrases", "collocates"
    )
    assert study.table("discoveries/phrases")["token"].tolist() == ["black tea"]
    assert study.table("trends/terms/tea/collocates")["collocate"].tolist() == ["black"]


def test_copies_add_to_the_counts_but_not_to_the_evidence(workspace, settings, speeches):
    def tables():
        study = workspace.perform(settings, "phrases", "collocates")
        names = {"discoveries/phrases": "token", "trends/terms/energy/collocates": "collocate"}
        return [study.table(name).set_index(key).dropna(subset="p") for name, key in names.items()]

    once = tables()
    workspace.write({name.replace("/", "/z"): text for name, text in speeches.items()})
    for before, after, rows in zip(
        once, tables(), (["climate change", "arms race"], ["green", "coal"]), strict=True
    ):
        assert (after["count"][rows] == 2 * before["count"][rows]).all()
        assert np.log(after["p"][rows]).tolist() == pytest.approx(
            np.log(before["p"][rows]).tolist(), rel=0.01
        )


def test_random_dates_give_few_false_alarms(workspace, settings):
    workspace.perform(settings, "phrases", "collocates")
    design, tables = families(workspace.results)
    assert len(tables) == 2
    for table_under in tables.values():
        assert (table_under(design)["q"] < 0.05).any()
        assert false_alarms(design, table_under, 20)[2] <= 0.1


def test_a_changed_term_does_not_repeat_the_phrases(workspace, settings):
    workspace.perform(settings, "phrases", "collocates")
    settings["trends"]["terms"] = ["coal"]
    workspace.perform(settings, "counts")
    pending = {task.id for task in make_plan(load_config("study.yaml"), "study.yaml").pending()}
    assert "collocates" in pending
    assert not {"kinds", "phrase_counts", "phrases"} & pending


@pytest.mark.parametrize(
    ("files", "corpus", "said"),
    [
        (
            {"texts/1990.txt": "Tea is good.", "texts/1991.txt": "Tea!"},
            {},
            ["frequent enough", "No word stands near"],
        ),
        (
            {
                "texts/grams.tsv": "tea\t1990\t50\t9\ntea\t1991\t70\t9\ncup\t1991\t30\t9\n",
                "texts/totalcounts.txt": "1990,900,9,9\t1991,900,9,9",
            },
            {"format": "ngrams"},
            ["no running text"] * 2,
        ),
    ],
)
def test_too_little_text_or_none(workspace, undrawn, files, corpus, said):
    workspace.write(files)
    study = workspace.perform({"corpus": {"path": "texts", **corpus}, "trends": {"terms": ["tea", "absent"]}})
    findings = study.table("findings").groupby("name")["text"].agg(" ".join)
    assert said[0] in findings["Phrases"]
    assert said[1] in findings["tea"]
    for name, header in (
        ("discoveries/phrases", "token,count,verdict,slope,p,q"),
        ("trends/terms/tea/collocates", "collocate,count,log_dice,slope,p,q"),
        ("trends/terms/absent/collocates", "collocate,count,log_dice,slope,p,q"),
    ):
        (line,) = (workspace.results / f"{name}.csv").read_text("utf-8-sig").replace('"', "").splitlines()
        assert line.startswith(header)
