from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide.config.load import load_config, read_settings
from wordtide.errors import UserError
from wordtide.workbench.answers.lines import lines
from wordtide.workbench.edits.coding import code, copy_coded
from wordtide.workbench.edits.config_file import ConfigDraft
from wordtide.workbench.edits.keeping import keep, remove
from wordtide.workbench.question import Question, as_typed, split

TERMS = ("trends", "terms")
OPENING = "corpus: {path: texts}\n"
# Each layout, with « » around what keeping the term `war` adds to it.
LAYOUTS = [
    "# the end\n«\ntrends:\n  terms: [war]\n»",
    "trends:\n  min_count: 20   # why\n«  terms: [war]\n»  # terms: [a]\n\n# variants:\n",
    "trends:   # none yet\n«  terms: [war]\n»seed: 1\n",
    "trends:\n    terms:« [war]»  # none yet\n",
    "trends:\n  terms: [on,   no«, war»]   # words\n",
    "trends:\n  terms: [\n    on,  # one\n    'no'«, war»,\n  ]\n",
    "trends: {min_count: 5«, terms: [war]»}\n",
    "trends: {«terms: [war]»}\n",
    "trends:\n  terms: [«war»]\n",
    "trends:\n  terms: «[»peace«, war]»  # one\n",
    "trends:\n  terms:\n  - !not go   # a negation\n  - tgrep: /^NP/ $.. VB\n«  - war\n»  # more?\nseed: 1\n",
    'trends:\n  terms:\n    - {be} *{0,3} going\n    - tgrep: "NP < N"\n«    - war\n»',
    "trends:\n  terms: [!not go, tgrep: NP < N, /colou?r/«, war»]\n",
    "trends:\n  concepts:\n    é: >-\n      long\n      phrase\n«  terms: [war]\n»\nseed: 1\n",
    "trends:\n  concepts:\n    a: &both [x, y]\n    b: *both\n«  terms: [war]\n»",
    "trends:\t\n  terms:\xa0[a«, war»]  \t\n",
]


def edited(change):
    change(draft := ConfigDraft("study.yaml"))
    draft.save(lambda config: None)
    return Path("study.yaml").read_bytes()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")]
)
def test_a_term_is_added_and_nothing_else_changes(workspace, layout, newline, encoding):
    pieces = (OPENING + layout).replace("\n", newline).replace("»", "«").split("«")
    workspace.write({"study.yaml": "".join(pieces[::2]).encode(encoding)})
    before = load_config("study.yaml")
    assert edited(lambda draft: draft.append(TERMS, "war")) == "".join(pieces).encode(encoding)
    left = edited(lambda draft: draft.remove(TERMS, "war")).decode(encoding)
    assert load_config("study.yaml") == before
    assert left.count("#") == layout.count("#")


def test_any_query_or_name_is_read_back_as_it_was_typed(workspace):
    signs = st.sampled_from([*"aé字 !*&#:,[]{}|/\\\"'-?%@>=~_", "tgrep: ", "null", "no"])
    texts = st.lists(signs, min_size=1, max_size=6).map(lambda parts: " ".join("".join(parts).split()))

    @given(texts.filter(bool), st.sampled_from(LAYOUTS))
    def check(text, layout):
        workspace.write({"study.yaml": OPENING + "".join(layout.replace("»", "«").split("«")[::2])})
        edited(lambda draft: draft.append(TERMS, text))
        edited(lambda draft: draft.add(("variants", text), {"forms": [text, "other"]}))
        config = load_config("study.yaml")
        assert (config.trends.terms[-1], config.variants[text].forms) == (text, [text, "other"])

    check()


@pytest.mark.parametrize("value", [" oil  # fuel", " [oil, gas]  # fuel", "\n    - oil  # fuel\n    - gas"])
def test_a_short_concept_is_lengthened_to_take_its_coded_file(workspace, value):
    workspace.write({"study.yaml": f"{OPENING}trends:\n  concepts:\n    fuel:{value}\n", "c.csv": ""})
    before, keys = load_config("study.yaml").trends.concepts["fuel"], ("trends", "concepts", "fuel")
    assert b"# fuel" in edited(lambda d: (d.lengthen(keys, "queries"), d.add((*keys, "coded"), "c.csv")))
    assert load_config("study.yaml").trends.concepts["fuel"] == before.model_copy(update={"coded": "c.csv"})


def test_a_change_that_would_reach_further_is_left_to_the_user(workspace):
    text = f"{OPENING}trends:\n  terms: &mine [oil]\n  concepts: {{fuel: *mine}}\n"
    workspace.write({"study.yaml": text})
    with pytest.raises(UserError, match=r"(?s)in an editor:.*terms: \[war\]"):
        edited(lambda draft: draft.append(TERMS, "war"))
    assert Path("study.yaml").read_text() == text


def test_an_edit_made_outside_is_never_overwritten(workspace, opened, letters):
    study = opened(letters)
    workspace.write({"study.yaml": letters + "  terms: [oil]  # by hand\n"})
    keep(study, Question(text="by steam"))
    assert Path("study.yaml").read_text() == letters + "  terms: [oil, by steam]  # by hand\n"

    draft = ConfigDraft("study.yaml")
    draft.append(TERMS, "war")
    workspace.write({"study.yaml": (broken := letters + "  terms: [oil\n")})
    with pytest.raises(UserError, match="changed by another program"):
        draft.save(lambda config: None)
    with pytest.raises(UserError, match=r"study\.yaml, line"):
        keep(study, Question(text="war"))
    assert Path("study.yaml").read_text() == broken
    assert "line" in study.status()["problem"]
    assert not list(Path().glob(".*.part"))


def test_what_would_stop_a_run_is_not_kept(opened, letters):
    study = opened(letters)
    for question, message in [
        (Question(text="move_VERB"), "has no tags"),
        (Question(text="(oil"), "cannot be read"),
        (Question(text="oil", kind="set", view="shares"), "two or more forms"),
        (Question(text="oil", kind="event", first="1850"), "1850"),
        (Question(text="oil", kind="comparison", by="author", groups=["a", "nobody"]), "nobody"),
    ]:
        with pytest.raises(UserError, match=message):
            keep(study, question)
    assert Path("study.yaml").read_text() == letters
    assert not opened.runs


def test_each_kind_is_kept_once_and_can_be_removed(opened, letters):
    study = opened(letters)
    asked = [
        Question(text="oil, steam", focus=1),
        Question(text="oil", exclude="_ to"),
        Question(text="shall, will", view="shares", kind="set", by="author", groups=["a", "b"]),
        Question(text="steam", kind="event", first="1920", name="strike"),
        Question(text="steam", kind="comparison", by="author", groups=["a", "b"]),
    ]
    kept = [keep(study, question) for question in asked]
    assert [keep(study, question) for question in asked] == kept
    settings = read_settings("study.yaml")
    assert settings["trends"]["terms"] == ["steam"]
    assert settings["trends"]["concepts"] == {"oil without _ to": {"queries": ["oil"], "exclude": ["_ to"]}}
    split_set = {"forms": ["shall", "will"], "context": "author", "where": {"author": ["a", "b"]}}
    assert settings["variants"] == {"shall or will by author": split_set}
    assert settings["events"] == {"strike": "1920"}
    assert settings["comparisons"] == {"a and b": {"by": "author", "groups": ["a", "b"]}}
    for each in kept:
        remove(study, Question(**each))
    assert load_config("study.yaml") == opened(letters).config


@pytest.mark.parametrize(
    ("typed", "queries"),
    [
        ("war,  civil  rights ,,war", ["war", "civil rights"]),
        (r"{be} *{0,3} *ing,/a{1,2},?/,yes \, sir", ["{be} *{0,3} *ing", "/a{1,2},?/", r"yes \, sir"]),
        ("*_NOUN[Case=Acc,Number=Plur], 和，与", ["*_NOUN[Case=Acc,Number=Plur]", "和", "与"]),
        ("go, tgrep: NP <, N, tgrep: VB , NP", ["go", "tgrep: NP <, N", "tgrep: VB , NP"]),
    ],
)
def test_commas_part_queries_except_within_one(typed, queries):
    assert split(typed) == queries
    assert len(split(as_typed(typed))) == 1 or "tgrep" in typed


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), (",", "utf-8-sig")])
def test_a_coded_file_from_a_spreadsheet_keeps_all_else(workspace, opened, letters, separator, encoding):
    config = letters + "variants:\n  future:\n    forms: [shall, will]\n"
    first = lines(opened(config), Question(set="future"))["lines"]
    rows = [
        [f"sep={separator}"] if separator == ";" else ["My hits"],
        ["Hit", "note", "keep", "Sense"],
        [first[0]["hit"], f'"très élégant, déjà écrit à côté{separator} ""twice""\nover"', "no", "1.50"],
        [],
        [first[1]["hit"], '"quoted"', "", "007"],
    ]
    text = "\r\n".join(map(separator.join, rows))
    workspace.write({"mine.csv": text.encode(encoding)})
    study = opened(config + "    coded: mine.csv\n")

    def decide(at, column, value):
        code(study, Question(set="future", hit=first[at]["hit"], column=column, value=value))

    decide(2, "keep", "no")
    added = f"\r\n{separator.join([first[2]['hit'], '', 'no', ''])}\r\n"
    assert Path("mine.csv").read_bytes() == (text + added).encode(encoding)
    decide(0, "keep", "yes")
    decide(1, "form", "will")
    decide(3, "mood", "wish")
    if encoding == "cp1252":
        with pytest.raises(UserError, match="Save it as UTF-8"):
            decide(3, "mood", "意志")
    decide(1, "Sense", "vow")
    with pytest.raises(UserError, match="formula"):
        decide(1, "Sense", "=1+1")
    assert Path("mine.csv").read_bytes().decode(encoding).startswith(f"{rows[0][0]}\r\nHit{separator}")

    hits = (
        workspace.perform(Path("study.yaml").read_text(), "hits")
        .table("variants/future/hits")
        .set_index("hit")
    )
    found = hits.loc[[line["hit"] for line in first[:4]]]
    assert found["keep"].tolist() == ["yes", "yes", "no", "yes"]
    assert found["note"].tolist() == [
        f'très élégant, déjà écrit à côté{separator} "twice"\nover',
        "quoted",
        "",
        "",
    ]
    assert found["Sense"].tolist() == ["1.50", "vow", "", ""]
    assert (found["form"].iloc[1], found["mood"].iloc[3]) == ("will", "wish")


def test_a_decision_replaces_one_from_before_the_hit_had_its_id(workspace, opened, letters):
    study = opened(letters + "  concepts:\n    fuel: [oil]\n")
    hit = Question(concept="fuel", hit=lines(study, Question(concept="fuel"))["lines"][0]["hit"], value="no")
    path = Path(code(study, hit)["file"])
    path.write_bytes(path.read_bytes().replace(hit.hit.encode(), b"h" + b"1" * 16))
    assert not lines(study, Question(concept="fuel"))["lines"][0]["keep"]
    code(study, hit.model_copy(update={"value": "yes"}))
    assert pd.read_csv(path)["keep"].tolist() == ["yes"]
    assert load_config("study.yaml").trends.concepts["fuel"].coded == "coded/fuel.csv"


def test_a_set_and_its_forms_can_be_kept_under_other_names(opened, letters):
    study, asked = opened(letters), {"text": "we shall, we will", "view": "shares", "kind": "set"}
    with pytest.raises(UserError, match="a name of its own"):
        keep(study, Question(**asked, labels=["old", "old"]))
    assert keep(study, Question(**asked, labels=["old", ""]))["name"] == "old or we will"
    assert study.config.variants["old or we will"].forms == {"old": ["we shall"], "we will": ["we will"]}


def test_coding_goes_on_in_a_copy_of_a_workbook(opened, letters):
    config = letters + "  concepts:\n    fuel:\n      queries: [oil]\n"
    first = lines(opened(config), fuel := Question(concept="fuel"))["lines"]
    sheet = pd.DataFrame({"hit": [first[0]["hit"]], "keep": "no", "note": 'déjà, "twice"'})
    sheet.to_excel("mine.xlsx", index=False, engine="xlsxwriter")
    study, workbook = opened(config + "      coded: mine.xlsx\n"), Path("mine.xlsx").read_bytes()
    strike = Question(concept="fuel", hit=first[1]["hit"], value="no")
    assert not lines(study, fuel)["is_writable"]
    with pytest.raises(UserError, match="CSV copy"):
        code(study, strike)
    assert copy_coded(study, fuel) == code(study, strike) == {"file": "coded/fuel.csv"}
    shown = lines(study, fuel)["lines"][:3]
    assert [line["keep"] for line in shown] == [False, False, True]
    assert shown[0]["codes"]["note"] == 'déjà, "twice"'
    assert Path("mine.xlsx").read_bytes() == workbook
