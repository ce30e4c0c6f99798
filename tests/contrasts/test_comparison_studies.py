"""Comparisons, from a config to its tables, findings and figures."""

import numpy as np
import pytest

from wordtide import UserError

YEARS, WRITER = np.repeat(np.arange(1990, 2006), 30), np.tile(np.arange(30), 16)
COLUMNS = ["group", "token", "log_ratio", "low", "high", "p", "q", "gap_slope", "gap_q"]


def texts_of(findings):
    return " ".join(each["text"] for each in findings)


def test_marks_gaps_and_eras_with_spellings_merged_and_colours_kept(debate, workspace, said):
    red = WRITER < 12
    teams = np.where(red, np.where(YEARS % 5, "Red", "red."), np.where(WRITER < 28, "Blue", ""))
    middle = (YEARS >= 1996) & (YEARS < 2000)
    rates = {
        "banner": 1 + 3 * red,
        "thaw": 2 * 5 ** (red * (2005 - YEARS) / 15),
        "rights": 6 - 5 * (red & middle),
    }
    config, _ = debate(YEARS, WRITER, teams, rates)
    config["trends"] |= {"terms": ["rights"], "by": "team"}
    study = workspace.perform(
        config | {"comparisons": {"c": {"by": "Team", "groups": ["RED", "blue"]}}}, "comparisons", "trends"
    )

    words = study.table("comparisons/c/words")
    assert [*words][:9] == COLUMNS
    ours, theirs = (words[words["group"] == group].set_index("token") for group in ("Red", "Blue"))
    assert (ours.index[0], theirs.index[-1]) == ("banner", "banner")
    assert ours.low["banner"] < 2 < ours.high["banner"] + 0.1  # Red's texts are a little longer for it
    assert (theirs.low["banner"], theirs.per_million["banner"]) == (
        -ours.high["banner"],
        ours.other_per_million["banner"],
    )
    assert ours["gap"][ours["gap"] != ""].to_dict() == {"thaw": "closes"}
    text = texts_of(said("comparisons/c"))
    assert (
        "it is lower in 1996–1999" in text
        and "The gap between groups is shown to change for 1 word (" in text
    )
    assert "Left out, with no team: 32 documents." in text
    assert any("spellings were merged" in note for note in workspace.notes)
    assert len(study.table("comparisons/c/distance")) > 8

    def colours(figure):
        legend = figure.legends[0]
        return {
            text.get_text(): each.get_color()
            for text, each in zip(legend.get_texts(), legend.legend_handles, strict=True)
        }

    here, there = (
        colours(study.figures("comparisons/c")["terms"]),
        colours(study.figures("trends")["terms/rights/groups"]),
    )
    assert len(set(here.values())) == 2
    assert here.items() <= there.items()


def test_each_against_the_rest_says_which_groups_are_too_small(debate, workspace, said):
    teams = np.array(["a"] * 12 + ["b"] * 12 + ["few"] * 5 + ["lone"])[WRITER]
    config, _ = debate(
        YEARS, WRITER, teams, {"banner": 1 + 5 * (teams == "b"), "habit": 1 + 9 * (teams == "lone")}
    )
    config["corpus"]["adjust"] = "author"
    comparisons = {
        "all": "team",
        "one": {"by": "team", "groups": "b"},
        "two": {"by": "author", "groups": [0, 29]},
    }
    study = workspace.perform(config | {"comparisons": comparisons}, "comparisons")
    words = study.table("comparisons/all/words")
    assert words.loc[(words["q"] < 0.05) & (words["log_ratio"] > 1), ["group", "token"]].values.tolist() == [
        ["b", "banner"]
    ]
    assert words.loc[words["group"] == "lone", "p"].isna().all()
    text = texts_of(said("comparisons/all"))
    assert "Nothing is tested for “lone”" in text
    assert "not adjusted for author" in text
    assert "For “few”, a side has fewer than 10 clusters" in text
    assert "in the rest" in texts_of(said("comparisons/one"))
    assert "“habit” for “29”" in (text := texts_of(said("comparisons/two")))
    assert "describe these sources alone" in text


@pytest.mark.parametrize(("turn", "words"), [(3, "take turns"), (30, "change places fewer than 3 times")])
def test_groups_that_write_at_different_dates_do_not_differ(debate, workspace, said, turn, words):
    years = np.repeat(np.arange(1900, 1960), 3)
    config, _ = debate(
        years, years // 3, np.where((years - 1900) // turn % 2, "a", "b"), {"growth": 1.05 ** (years - 1900)}
    )
    study = workspace.perform(config | {"comparisons": {"c": "team"}}, "comparisons")
    assert not (study.table("comparisons/c/words")["q"] < 0.05).any()
    assert study.table("comparisons/c/main_words").empty
    text = texts_of(said("comparisons/c"))
    assert words in text and "at the nearest dates" in text


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"by": "party", "groups": ["Whig", "Torry"]},
            "no document has the party 'Torry'. Did you mean 'Tory'",
        ),
        ({"by": "prty"}, "no column 'prty'. Did you mean 'party'"),
        ({"by": "land"}, "every document has the same land"),
        ({"by": "party", "groups": ["Whig", "whig"]}, "names 'whig' twice"),
    ],
)
def test_a_mistake_is_refused_before_any_work(workspace, settings, message):
    workspace.write({"texts/a_1900.txt": "words", "texts/b_1901.txt": "more"})
    workspace.write({"m.csv": "file,party,land\na_1900.txt,Whig,x\nb_1901.txt,Tory,x\n"})
    with pytest.raises(UserError, match=message):
        workspace.perform({"corpus": {"path": "texts", "metadata": "m.csv"}, "comparisons": {"c": settings}})
    assert not workspace.results.exists()
