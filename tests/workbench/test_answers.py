import csv
import json
import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pydantic_core import to_json

from wordtide.analyses.trends.declaration import SCAN
from wordtide.api.search import search
from wordtide.corpus.streams import writer
from wordtide.errors import UserError
from wordtide.files import arrow
from wordtide.workbench.answers import subjects
from wordtide.workbench.answers.company import collocates, types
from wordtide.workbench.answers.contents import contents
from wordtide.workbench.answers.lines import PAGE, all_lines, lines, passage
from wordtide.workbench.answers.rates import rates
from wordtide.workbench.answers.shares import shares
from wordtide.workbench.counted import held
from wordtide.workbench.edits.keeping import keep
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy


def rerun(workspace, *steps):
    return workspace.perform(Path("study.yaml").read_text(), *steps)


@pytest.mark.parametrize("more", ["", "  adjust: author\n"])
def test_a_typed_query_has_the_verdict_that_a_run_gives_it(workspace, opened, letters, undrawn, more):
    workspace.write({"texts/a_1935.txt": "The zeppelin will move. " + Path("texts/f_1935.txt").read_text()})
    study = opened(letters.replace("discoveries", more + "discoveries") + "  terms: [we shall, oil]\n")
    for text in ["Steam", "garden|harbor by"] if more else ["the *ket", "zeppelin", "we shall"]:
        [curve] = rates(study, Question(text=text))["curves"]
        keep(study, Question(text=text))
        results = rerun(workspace, "trends")
        row = results.trends.set_index("token").loc[text.lower()]
        assert curve["count"] == row["count"] > 0
        assert (curve["q"], curve["change_q"]) == pytest.approx((row["q"], row["change_q"]), rel=1e-9)
        assert curve["verdict"] == row["verdict"] or curve["verdict"] == "too little data"
        told = "".join(path.read_text() for path in Path("results/.wordtide/sections").iterdir())
        assert json.dumps(curve["text"])[1:-1] in told


def test_shares_collocates_and_types_are_those_of_a_run(workspace, opened, letters, undrawn):
    study = opened(letters.replace("discoveries: false\n", ""))
    choice, term = (
        Question(text="shall, will", view="shares", exclude="they _", kind="set"),
        Question(text="*ket"),
    )
    found, near, matched = shares(study, choice), collocates(study, term), types(study, term)
    keep(study, choice)
    keep(study, term)
    results = rerun(workspace, "variants", "collocates")
    table = results.table("variants/shall or will/shares").query("form == 'will'")
    [series] = found["panels"][0]["series"]
    assert series["values"].tolist() == table["share"].tolist()
    assert found["panels"][0]["model"] == "logistic"
    estimates = results.table("variants/shall or will/estimates").query("model == 'logistic'")
    midpoint = estimates.set_index("parameter")["estimate"]["midpoint"]
    assert np.interp(0.5, series["curve"], found["periods"]["time"]) == pytest.approx(midpoint, abs=0.05)
    assert [row["log_dice"] for row in near["rows"]] == results.collocates("*ket")["log_dice"].tolist()
    words = re.findall(r"\w+ket\b", " ".join(path.read_text() for path in Path("texts").iterdir()))
    assert {row["type"]: row["count"] for row in matched["rows"]} == {w: words.count(w) for w in set(words)}


def test_groups_have_their_own_text_as_denominator(opened, letters, drifting_texts):
    answer = rates(opened(letters), Question(text="by oil", by="author", groups=["c"]))
    [group] = answer["curves"][0]["groups"]
    text = drifting_texts["texts/c_1932.txt"]
    assert group["rates"][32] == pytest.approx(1e6 * text.count("by oil") / len(text.split()))
    assert np.flatnonzero(~np.isnan(group["rates"])).tolist() == [2, 12, 22, 32]


def test_each_group_has_a_verdict_from_its_own_documents(workspace, opened):
    draw, rows = np.random.default_rng(0), ["year,genre,text"]
    for year, genre, _ in product(range(1900, 1930), ["news", "verse", "law"], range(3)):
        rate = {"news": 3 + year - 1900, "verse": 33 - year + 1900, "law": 0}[genre]
        words = ["oil"] * draw.poisson(rate) + [f"w{n}" for n in draw.integers(200, size=300)]
        rows.append(f"{year},{genre},{' '.join(draw.permutation(words))}")
    workspace.write({"texts.csv": "\n".join(rows)})
    study = opened({"corpus": {"path": "texts.csv"}, "trends": {"permutations": 9, "by": "genre"}})
    [curve] = rates(study, Question(text="oil", by="genre"))["curves"]
    groups = {group["name"]: group for group in curve["groups"]}
    assert [groups[name].get("verdict") for name in ("news", "verse", "law")] == ["rise", "fall", None]
    assert curve["verdict"] in ("steady", "unclear")
    scanned = (
        arrow.load_table(Path("results", SCAN, "by_group.arrow")).to_pandas().set_index(["group", "token"])
    )
    assert groups["news"]["q"] == pytest.approx(3 * scanned["p"]["news", "oil"] * 202, rel=1e-6, abs=0)


@pytest.fixture
def monthly(workspace, opened):
    """A study of short posts, and each hit of `x` with its date, writer, and the words on either side."""
    draw, rows, hits = random.Random(1), ["date,writer,text"], []
    for _ in range(60):
        date, writer = (
            f"2020-{draw.randint(1, 9):02}-{draw.randint(10, 28)}",
            draw.choice(["Ann", "Bo", "=Cy"]),
        )
        words = draw.choices(["x", "a", "B", "é", "f"], k=12)
        rows.append(f"{date},{writer},{' '.join(words)}")
        plain = [word.lower().replace("é", "e") for word in words]
        hits += [
            {"date": date, "writer": writer, "left": plain[:at][::-1][:10], "right": plain[at + 1 :][:10]}
            for at, word in enumerate(words)
            if word == "x"
        ]
    workspace.write({"posts.csv": "\n".join(rows)})
    return opened({"corpus": {"path": "posts.csv", "text": "text"}, "time": {"bin": "quarter"}}), hits


@pytest.mark.parametrize("order", ["date", "left", "right"])
def test_pages_the_csv_and_the_command_have_the_same_lines_in_order(monthly, order):
    study, hits = monthly
    where = {"writer": ["ann", "=Cy"]}
    question = Question(text="x", first="2020-Q2", last="2020-Q3", where=where, sort=order)
    wanted = [hit for hit in hits if hit["date"] >= "2020-04" and hit["writer"] != "Bo"]
    wanted.sort(key=lambda hit: (hit[order], hit["date"]))
    pages = [lines(study, question.model_copy(update={"page": n})) for n in range(-(-len(wanted) // PAGE))]
    shown = [line for page in pages for line in page["lines"]]
    assert len(pages) > 1
    assert [line["date"] for line in shown] == [hit["date"] for hit in wanted]

    found = search(study.desk.corpus, "x", 7, "2020-04", "2020", where, order, Path("all.csv"))
    assert Path("all.csv").read_bytes() == b"".join(all_lines(study, question))
    saved = list(csv.DictReader(Path("all.csv").read_text("utf-8").splitlines()))
    assert list(saved[0])[:5] == ["id", "date", "left", "match", "right"]
    assert {row["writer"] for row in saved} == {"Ann", "'=Cy"}
    assert [(row["id"], row["right"]) for row in saved] == [(line["id"], line["right"]) for line in shown]
    assert found.lines["left"].tolist() == [line["left"] for line in shown[:7]]
    assert found.counts["period"].tolist() == ["2020-Q2", "2020-Q3"]
    assert found.counts["count"].sum() == len(wanted)


def test_the_command_takes_its_options_and_names_mistakes(workspace, monthly):
    study, hits = monthly
    options = "--from 2020-02 --to 2020-05-31 --where writer=Bo --where writer=Ann --sort left --csv x.csv"
    said = workspace.command("search", "study.yaml", "x", *options.split())
    count = sum("2020-02" <= hit["date"] < "2020-06" and hit["writer"] != "=Cy" for hit in hits)
    assert f": {count} hits" in said
    assert len(Path("x.csv").read_text().splitlines()) == count + 1
    for chosen, message in [
        ({"first": "soon"}, "not a clear date"),
        ({"first": "2021", "last": "2020"}, "later than"),
        ({"first": "2021"}, "No document"),
        ({"where": {"writter": ["Bo"]}}, "Did you mean 'writer'"),
        ({"where": {"writer": ["Anne"]}}, "Did you mean 'Ann'"),
    ]:
        with pytest.raises(UserError, match=message):
            search(study.desk.corpus, "x", 5, **chosen)


def test_an_event_in_a_quarter_begins_with_its_first_month(monthly):
    study, _ = monthly
    keep(study, Question(text="x", kind="event", first="2020-Q2"))
    assert study.config.events == {"2020-04": "2020-04"}


def test_a_passage_is_the_text_around_its_line(opened, letters, drifting_texts):
    study = opened(letters)
    line = lines(study, Question(text="by steam", page=1))["lines"][0]
    near, whole = (passage(study, Question(start=line["start"], length=2, reach=n)) for n in (10, 5000))
    assert [near[side].strip() for side in ("left", "match", "right")] == [
        line["left"],
        "by steam",
        line["right"],
    ]
    assert whole["left"] + whole["match"] + whole["right"] == drifting_texts[f"texts/{line['id']}"]
    assert (near["more_before"], whole["more_before"], whole["more_after"]) == (True, False, False)


def test_hits_too_many_to_hold_give_the_same_answers(workspace, opened, letters, drifting_texts, monkeypatch):
    monkeypatch.setattr(writer, "SHARD_BYTES", 20_000)
    workspace.write({"texts/z_1939.txt": "By oil we go. " + drifting_texts["texts/f_1935.txt"][200:1500]})
    study = opened(
        letters + "  concepts:\n    fuel: {queries: [oil, steam, gas], exclude: ['_ ~3 garden']}\n"
    )
    assert study.desk.corpus.repeats.repeated.any()
    assert len(list(study.desk.corpus.streams.parts())) > 2
    subjects_asked = [{"text": "oil"}, {"text": "*ket ~3 oil|steam"}, {"text": "by *", "exclude": "steam"}]
    choice = {"text": "we shall, will", "view": "shares"}
    readings = [{"page": 2}, {"page": 9999}, {"first": "1910", "last": "1936", "sort": "left", "page": 1}]
    readings += [{"sort": "right", "where": {"author": ["z"]}}, {"first": "1900", "where": {"author": ["z"]}}]

    def answers(study):
        curves = [
            rates(study, Question(**asked, by="author")) for asked in [*subjects_asked, {"concept": "fuel"}]
        ]
        curves.append(shares(study, Question(**choice)))
        asked = product([*subjects_asked, choice, choice | {"focus": 1}], readings)
        pages = [lines(study, Question(**subject, **reading)) for subject, reading in asked]
        matched = types(study, Question(text="by *", first="1910"))
        return to_json([curves, pages, matched], fallback=lambda from_numpy: from_numpy.tolist())

    study.desk.warm()
    expected = answers(study)
    monkeypatch.setattr(held.HeldStreams, "tokens_held", 0)
    monkeypatch.setattr(subjects, "HITS_HELD", 0)
    large = OpenStudy("study.yaml")
    assert answers(large) == expected
    monkeypatch.setattr(held.HeldStreams, "most_hits", 400)
    with pytest.raises(UserError, match="Pick some dates"):
        types(large, Question(text="oil"))


def test_a_study_of_tables_has_its_sets_but_no_text(workspace, opened, small_study):
    study = opened({"variants": {"table": small_study["variants"]["table"]}}, "counts")
    assert contents(study, Question())["corpus"] is None
    found = shares(study, Question(set="table"))
    assert found["periods"]["label"] == ["1900", "1910", "1920", "1930"]
    assert found["panels"][0]["series"][0]["values"].tolist() == [0.1, 0.4, 0.7, 0.95]
    with pytest.raises(UserError, match="no corpus"):
        rates(study, Question(text="old"))
    keep(study, Question(set="table", kind="event", first="1920"))
    assert study.config.events == {"1920": "1920"}


def test_ngrams_have_curves_and_counted_rows_but_no_collocates(workspace, opened):
    years = range(1850, 1856)
    rows = [f"run\t{year}\t{30 + 9 * (year - 1850)}\t1" for year in years]
    rows += [f"ran\t{year}\t30\t1" for year in years]
    workspace.write({"grams/1.tsv": "\n".join(rows) + "\n"})
    workspace.write({"grams/totalcounts.txt": "\t".join(f"{year},1000,1,1" for year in years)})
    study = opened({"corpus": {"path": "grams"}})
    [curve] = rates(study, Question(text="r?n"))["curves"]
    assert curve["rates"].tolist() == [1000 * (60 + 9 * step) for step in range(6)]
    found = lines(study, Question(text="r?n", first="1851"))["lines"]
    assert {line["match"]: line["about"]["count"] for line in found} == {"run": 39, "ran": 30}
    with pytest.raises(UserError, match="no running text"):
        collocates(study, Question(text="run"))


def test_counts_of_other_texts_are_not_read_by_the_old_vocabulary(workspace, opened, letters, monkeypatch):
    study = opened(letters)
    before = rates(study, Question(text="oil"))["curves"][0]["count"]
    workspace.write({"texts/a_1940.txt": "Aardvarks move by oil."})
    monkeypatch.setattr(workspace, "write", lambda files: None)  # so that the config is not touched
    rerun(workspace, "scan", "kinds")
    with pytest.raises(UserError, match="yet to be counted"):
        rates(study, Question(text="oil"))
    assert study.update()["ready"]
    assert rates(study, Question(text="oil"))["curves"][0]["count"] == before + 1
