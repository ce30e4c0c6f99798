"""Events, from a config to its tables, findings and figures."""

import zipfile

import numpy as np
import pytest

from wordtide import UserError, layout
from wordtide.archive.pack import pack
from wordtide.archive.reproduce import reproduce
from wordtide.files.output import read_json

YEARS, AUTHORS = np.repeat(np.arange(1990, 2010), 24), [f"writer {n}" for n in range(24)] * 20


def test_a_step_leads_a_trend_is_no_step_and_every_figure_is_marked(debate, workspace, said):
    after = YEARS >= 2003
    rates = {
        "storm": np.where(after, 8, 1),
        "growth": 4 * 1.05 ** (YEARS - 1990),
        "shall": 8 - 6 * after,
        "will": 4,
        "red alert": 0.3 + 2 * after,
    }
    config, truth = debate(YEARS, AUTHORS, ["red", "blue"] * 240, rates)
    config["trends"]["terms"] = ["growth", "storm storm", "unheard"]
    config |= {"events": {"flood": 2003}, "variants": {"future": {"forms": ["shall", "will"]}}}
    study = workspace.perform(config | {"comparisons": {"teams": "team"}, "discoveries": True})

    words = study.table("events/flood/words")
    assert [*words][:6] == ["token", "before_per_million", "after_per_million", "p", "q", "placebo_p"]
    found = words[words["q"] < 0.05].set_index("token")
    assert (found.index[0], {*found.index[:4]}) == ("storm", {"storm", "shall", "red", "alert"})
    assert found["kind"][["storm", "shall"]].tolist() == ["content", "function"]
    assert words["before_per_million"][0] == pytest.approx(
        1e6 * truth.storm[~after].sum() / truth.tokens[~after].sum()
    )
    assert words["low"][0] < 8 < words["high"][0]
    assert set(study.table("events/flood/terms")["token"]) == {"growth", "storm storm", "unheard"}
    share = study.table("events/flood/variants").iloc[0]
    assert (share["form"], share["q"] < 0.001, share["low"] < 4 < share["high"]) == ("will", True, True)
    growth = next(each for each in said("events/flood") if "term “growth”" in each["text"])
    assert growth["verdict"] == "no change"
    assert {"events", "comparisons"} <= set(study.table("findings")["section"])

    for analysis, name in [
        ("trends", "terms/growth/trend"),
        ("variants/future", "curve"),
        ("comparisons/teams", "terms"),
    ]:
        axes = study.figures(analysis)[name].axes[0]
        assert "flood" in [text.get_text() for text in axes.texts]
        assert any(np.allclose(line.get_xdata(), 2002.5) for line in axes.lines)
    assert set(study.figures("events/flood")) == {"words", "terms", "set_1"}
    assert read_json(workspace.results / layout.EXPLORER)["periods"]["events"] == [
        ["flood", pytest.approx(2002.5)]
    ]

    phrases = study.table("events/flood/phrases").set_index("token")
    assert (phrases.index[0], phrases["q"].iloc[0] < 0.05) == ("red alert", True)
    assert "red alert" in study.table("comparisons/teams/phrases")["token"].tolist()

    pack("study.yaml", workspace.folder / "study.zip", False)
    held = zipfile.ZipFile(workspace.folder / "study.zip").namelist()
    assert [name for name in held if "events/flood" in name and "phrases" in name and "figures" in name] == []
    assert {"results/events/flood/phrases.csv", "results/comparisons/teams/words.csv"} <= set(held)
    outcome = reproduce(workspace.folder / "study.zip", None)
    assert (outcome.differences, "events/flood/phrases.csv" in outcome.summary()) == ([], True)


def test_the_split_is_at_the_date_whatever_the_bins_and_spanning_dates_are_left_out(debate, workspace, said):
    dates = [f"{year}-{1 + n % 12:02}-15" for n, year in enumerate(YEARS)]
    dates[0:480:24] = map(str, range(1990, 2010))
    after = np.array(dates) >= "2003-07"
    config, truth = debate(
        dates, AUTHORS, "a", {"storm": np.where(after, 8, 0), "shall": 3, "will": 8.0 * after}
    )
    config |= {"events": {"flood": "July 2003"}, "variants": {"future": {"forms": ["shall", "will"]}}}
    study = workspace.perform(config | {"time": {"bin": 10}}, "events")
    row = study.table("events/flood/words").set_index("token").loc["storm"]
    assert (row.before_per_million, row.q < 0.001) == (0, True)
    assert row.after_per_million == pytest.approx(1e6 * truth.storm[after].sum() / truth.tokens[after].sum())
    assert study.table("events/flood/variants")["before_share"].tolist() == [0]
    caution = next(each["text"] for each in said("events/flood") if each["verdict"] == "caution")
    assert "span 2003-07: 1 document." in caution
    assert "date the event 2003 if they all come after it, or 2004 if" in caution


def test_a_table_alone_takes_an_event_and_its_spans_are_kept(workspace, undrawn, said):
    rows = [f"{year}-{year + 9},{80 - 50 * (year > 1600) + year % 3},20" for year in range(1500, 1700, 10)]
    workspace.write({"t.csv": "\n".join(["period,old,new", *rows])})
    config = {"variants": {"v": {"table": "t.csv", "time": "period", "counts": ["old", "new"]}}}
    study = workspace.perform(config | {"events": {"act": 1605}}, "events")
    assert study.table("events/act/words").empty
    share, caution = (each["text"] for each in said("events/act"))
    assert "20% in 1570–1599 and 39% in 1610–1639" in share
    assert "span 1605: 101 of its tokens" in caution
    with pytest.raises(UserError, match=r"covers 1500–1699, is dated before 1400"):
        workspace.perform(config | {"events": {"act": 1400}})


@pytest.mark.parametrize(
    ("date", "message"),
    [
        ("1990", "nothing in the corpus, which covers 1990–1993, is dated before 1990"),
        ("2020", "is dated in or after 2020"),
        ("1993-05", "Some dates span it"),
        ("03/04/1992", "not one clear year, month or day"),
        ("1991-1992", "not one clear year, month or day"),
    ],
)
def test_a_bad_date_is_refused_before_any_work(workspace, date, message):
    workspace.write({f"texts/{year}.txt": "some words" for year in range(1990, 1994)})
    with pytest.raises(UserError, match=f"events.e: .*{message}"):
        workspace.perform({"corpus": {"path": "texts"}, "events": {"e": date}})
    assert not workspace.results.exists()


def test_dates_within_files_are_checked_before_counting_and_outrank_the_names(workspace, undrawn, said):
    rows = "".join(f"{year}-03-01,a few words of the year {year}\n" for year in (1990, 1991, 1992))
    workspace.write({"texts/export_2020.txt": f"date,text\n{rows}"})
    config = {"corpus": {"path": "texts"}}
    with pytest.raises(UserError, match="in or after 2000"):
        workspace.perform(config | {"events": {"e": 2000}})
    assert not (workspace.results / "counts").exists()
    assert workspace.perform(config | {"events": {"e": 1991}}, "events").table("events/e/words").empty
    assert said("events/e")[0]["verdict"] == "too little data"
