import pandas as pd
import pytest

from wordtide import UserError

TEXTS = {
    "t/a_1900.txt": "We shall go. They shall stay. The will of all. We will see.",
    "t/b_1950.txt": "They will come, and you will too. He goeth and goes; she maketh, makes and sings.",
}
FUTURE = {"forms": {"shall": ["shall"], "will": ["will"]}, "exclude": ["the _"]}


def run(workspace, settings):
    corpus = {"path": "t", "fields": "{author}_{year}.txt"}
    study = workspace.perform({"corpus": corpus, "variants": {"set": settings}}, "hits")
    return study.table("variants/set/hits"), study.table("variants/set/observations")


def totals(observations, *columns):
    return observations.groupby(list(columns), observed=True)["count"].sum().to_dict()


@pytest.fixture(autouse=True)
def texts(workspace):
    workspace.write(TEXTS)


def test_a_hit_takes_the_first_context_that_fits(workspace):
    hits, observations = run(workspace, FUTURE | {"contexts": {"first": "i|we _", "pronoun": "we|they _"}})
    assert hits.iloc[1][["id", "date", "form", "left", "match", "keep"]].tolist() == [
        "a_1900.txt", "1900", "shall", "We shall go. They", "shall", "yes",
    ]  # fmt: skip
    assert totals(observations, "context") == {"first": 2, "pronoun": 2, "": 1}


def test_coding_survives_new_texts_and_edits_elsewhere(workspace):
    hits, _ = run(workspace, FUTURE)
    hits.loc[0, "keep"], hits.loc[1, "form"], hits["sense"] = "No", "will", ["", "x", "x", "y", "y"]
    hits.iloc[::-1].to_csv("mine.csv", sep=";", index=False)
    workspace.write(
        {
            "t/0_1800.txt": "I shall.",
            "t/b_1950.txt": "A. B. C. " + TEXTS["t/b_1950.txt"].replace("sings", "hums"),
        }
    )
    again, observations = run(workspace, FUTURE | {"coded": "mine.csv", "context": "sense"})
    assert again.set_index("hit").loc[hits.hit[0], "keep"] == "no"
    assert totals(observations, "context", "form") == {
        ("", "shall"): 1,
        ("x", "will"): 2,
        ("y", "will"): 2,
    }
    assert workspace.notes[-1].endswith("1 hit is not in it, and kept.")


@pytest.mark.parametrize("mark", ["x", ""])
def test_an_unclear_verdict_is_not_guessed(workspace, mark):
    hits, _ = run(workspace, FUTURE)
    hits.assign(keep=["yes", mark, "yes", "yes", "yes"]).to_csv("mine.csv", index=False)
    with pytest.raises(UserError, match=r"mine\.csv, row 3"):
        run(workspace, FUTURE | {"coded": "mine.csv"})


def test_stems_are_items_only_where_every_form_has_them(workspace):
    _, observations = run(workspace, {"forms": {"eth": ["*eth"], "s": ["*s|*es"]}, "items": "stems"})
    assert totals(observations, "item") == {"go": 2, "mak": 2}
    assert "Left out 1 hit" in workspace.notes[-1]


def test_items_from_a_table(workspace):
    pd.DataFrame({"Item": ["go", "sing"], "old": ["goeth", "singeth"], "new": ["goes", "sings"]}).to_csv(
        "verbs.csv", index=False
    )
    _, observations = run(workspace, {"forms": ["old", "new"], "items": "verbs.csv"})
    assert totals(observations, "item", "form") == {("go", "old"): 1, ("go", "new"): 1, ("sing", "new"): 1}
    assert "singeth" in workspace.notes[-1]


def test_metadata_selects_and_clusters_hits(workspace):
    _, observations = run(workspace, FUTURE | {"where": {"author": "b"}, "cluster": "author"})
    assert totals(observations, "cluster") == {"b": 2}


def test_a_set_with_no_hits_is_named_and_the_study_finishes(workspace):
    config = {"corpus": {"path": "t"}, "variants": {"none": {"forms": ["shal", "wil"]}}}
    assert workspace.perform(config).table("variants/none/hits").empty
    assert "“none”: The form “shal” has no hits. Near spellings in the corpus: shall." in workspace.notes


def test_coding_survives_a_new_row_in_a_table_of_texts(workspace):
    rows = [f"1900,We shall go to {place}." for place in ("Rome", "York", "Bath")]
    config = {"corpus": {"path": "t.csv", "text": "text"}, "variants": {"set": {"forms": ["shall", "will"]}}}
    workspace.write({"t.csv": "\n".join(["year,text", *rows])})
    workspace.perform(config, "hits").table("variants/set/hits").assign(keep=["no", "yes", "no"]).to_csv(
        "mine.csv", index=False
    )
    workspace.write({"t.csv": "\n".join(["year,text", "1900,We shall go home.", *rows])})
    config["variants"]["set"]["coded"] = "mine.csv"
    assert workspace.perform(config, "hits").table("variants/set/hits").keep.tolist() == [
        "yes",
        "no",
        "yes",
        "no",
    ]


def test_an_unedited_form_does_not_outlive_a_change_of_the_queries(workspace):
    run(workspace, FUTURE)[0].to_csv("mine.csv", index=False)
    forms = {"shall": ["shall"], "will": ["will"], "will come": ["will come"]}
    assert totals(run(workspace, FUTURE | {"forms": forms, "coded": "mine.csv"})[1], "form")["will come"] == 1


def test_a_slip_in_one_query_of_a_form_is_named(workspace):
    run(workspace, {"forms": {"shall": ["shall|shal"], "will": ["will", "'ll"]}})
    assert "no hits for “shal”. Near spellings in the corpus: shall." in workspace.notes[-2]
    assert "write *'ll" in workspace.notes[-1]


def test_a_hit_keeps_its_own_year_in_a_wide_bin(workspace):
    settings = {"corpus": {"path": "t", "fields": "{author}_{year}.txt"}, "time": {"bin": 40}}
    study = workspace.perform(settings | {"variants": {"set": FUTURE}}, "hits")
    assert set(totals(study.table("variants/set/observations"), "period", "time")) == {
        ("1880", 1900),
        ("1920", 1950),
    }
