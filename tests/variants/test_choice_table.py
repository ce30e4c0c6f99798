import pytest

from wordtide.config.choices import ChoiceTableSettings
from wordtide.corpus.choices.table import read_choices
from wordtide.errors import UserError


@pytest.fixture
def read(tmp_path):
    def read(text, forms=(), columns=(), **settings):
        (tmp_path / "t.csv").write_text(text)
        table = ChoiceTableSettings(table=str(tmp_path / "t.csv"), **settings)
        return read_choices(table, list(forms), list(columns))

    return read


def test_counts_become_a_row_for_each_form_at_the_middle_of_the_span(read):
    text = "a,b,old,new,count\n1500,1550,3,1,x\n1550,1600,0,4,y\n"
    choices = read(text, columns=["count"], counts=["old", "new"], time=["a", "b"])
    assert choices.frame[["time", "form", "count"]].to_numpy().tolist() == [
        [1525, "old", 3],
        [1525, "new", 1],
        [1575, "old", 0],
        [1575, "new", 4],
    ]
    assert choices.columns["count"].tolist() == ["x", "x", "y", "y"]
    assert choices.whole


@pytest.mark.parametrize(
    "forms, counts",
    [
        (["new", "old"], [1, 3]),
        (["hath", "has"], [3, 1]),
        (["New", "Old"], [1, 3]),
        (["new", "hath"], [1, 3]),
    ],
)
def test_forms_order_or_rename_the_count_columns(read, forms, counts):
    choices = read("old,new\n3,1\n", forms, counts=["old", "new"])
    assert (choices.frame.form.tolist(), choices.frame["count"].tolist()) == (forms, counts)


def test_spellings_of_a_value_are_merged_and_noted(read):
    choices = read("form,n\nhave to,1\nHave  To,2\nhave to,3\nNA,4\n", outcome="form")
    assert choices.frame.form.tolist() == ["have to"] * 3 + ["NA"]
    assert "“Have  To” as “have to”" in choices.notes[0]


def test_one_letter_codes_and_listed_forms_keep_their_case(read):
    choices = read("form,code\nGod,T\ngod,t\n", ["God", "god"], ["code"], outcome="form")
    assert choices.frame.form.tolist() == ["God", "god"]
    assert choices.columns.code.tolist() == ["T", "t"]
    assert "T and t" in choices.notes[0]


def test_every_row_left_out_is_noted(read):
    text = "form,year\na,1\nb,NA\n,3\nc,4\nb,5\nb,99\n"
    choices = read(text, ["a", "b"], outcome="form", time="year", where={"year": {"not": "99"}})
    assert choices.frame.time.tolist() == [1, 5]
    for note, part in zip(
        choices.notes, ["5 of the table's 6", "row 4", "row 3", "“c” (row 5)"], strict=True
    ):
        assert part in note


def test_recode_can_date_named_periods(read):
    choices = read(
        "p,a,b\nE1,1,2\ne2,3,4\n", counts=["a", "b"], time="p", recode={"p": {"E1": 1535, "E2": 1605}}
    )
    assert choices.frame.time.tolist() == [1535, 1535, 1605, 1605]


def test_proportions_are_marked(read):
    assert not read("a,b\n0.25,0.75\n", counts=["a", "b"]).whole


@pytest.mark.parametrize(
    "text, settings, message",
    [
        ("old,new\n1,2\n", {"counts": ["old", "neww"]}, "Did you mean 'new'"),
        ("old,new\n1,2\n1,-2\n", {"counts": ["old", "new"]}, "row 3: the count in 'new' is negative"),
        ("old,new\n1,2\n1,\n", {"counts": ["old", "new"]}, "row 3: the count in 'new' is missing"),
        ("form,n\nhas,1\nhas,2\n", {"outcome": "form"}, "is always 'has'"),
        ("form,n\nhas,1\nhath,2\n", {"outcome": "form", "forms": ["hat", "has"]}, "Did you mean 'hath'"),
        ("form,n\nhas,1\nhath,2\n", {"outcome": "form", "recode": {"form": {"hat": "x"}}}, "never 'hat'"),
        ("form,n\n,1\n", {"outcome": "form"}, "no rows"),
    ],
)
def test_mistakes_are_named_with_their_file(read, text, settings, message):
    with pytest.raises(UserError, match=message) as error:
        read(text, **settings)
    assert "t.csv" in str(error.value)


def test_a_table_typed_in_full_width_gives_the_clean_table(read):
    clean = "form,place,year\nNP,ガス,-5\nPP,ガス,-5\nNP,T,10\nNP,t,10\n"
    typed = "form,ｐｌａｃｅ,year\nＮＰ,ｶﾞｽ,－５\nPP,ガス,-5\nＮＰ,Ｔ,１０\nNP,t,10\n"
    one, other = (read(text, columns=["place"], outcome="form", time=["year"]) for text in (clean, typed))
    assert one.frame.equals(other.frame) and one.columns.equals(other.columns)
    assert (one.forms, one.notes) == (other.forms, other.notes)


@pytest.mark.parametrize(
    "cells, forms, levels",
    [
        ("don't don’t don't not", [], ["don't", "not"]),
        ("1 1.0 1 0", [], ["0", "1"]),
        ("kʰa kha", [], ["kha", "kʰa"]),
        ("！ !", ["！", "!"], ["！", "!"]),
    ],
)
def test_slips_of_typing_merge_and_real_differences_do_not(read, cells, forms, levels):
    choices = read("form,n\n" + "".join(f"{cell},1\n" for cell in cells.split()), forms, outcome="form")
    assert choices.forms == levels and set(choices.frame.form) == set(levels)
